package index_test

import (
	"fmt"
	"log"
	"os"

	"github.com/vivarium-tools/genindex/index"
)

func ExampleGenerate() {
	root, err := os.OpenRoot("../testdata/catalogue")
	if err != nil {
		log.Fatal(err)
	}
	result, err := index.Generate(root.FS(), index.Options{Repo: "example/catalogue"})
	root.Close()
	if err != nil {
		log.Fatal(err) // the tree could not be read
	}
	for _, f := range result.Findings {
		fmt.Println(f)
	}
	if result.OK() {
		fmt.Printf("%d recipes\n%.39s\n", result.RecipeCount, result.Recipes)
	}
	// Output:
	// 4 recipes
	// {
	//   "index": "v1",
	//   "contract": "v1",
}

func ExampleDecode() {
	data, err := os.ReadFile("../testdata/catalogue/docs/site/public/api/recipes.json")
	if err != nil {
		log.Fatal(err)
	}
	catalogue, err := index.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(catalogue.Recipes[0].PageURL)

	_, err = index.Decode([]byte(`{"index": "v2"}`))
	fmt.Println(err)
	// Output:
	// https://example.github.io/catalogue/repro/abacus/42/
	// recipes.json:1:11: error: the index is of version "v2", and only "v1" can be read [bad-version]
}
