package recipe_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/vivarium-tools/genindex/recipe"
)

func ExampleLoad() {
	recipes, _, err := recipe.Load(os.DirFS("../testdata/catalogue"), recipe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range recipes {
		fmt.Println(r.Layer, r.Slug, "|", r.Title)
	}
	// Output:
	// 1 abacus-42 | `round(2.5)` & `round(-2.5)` disagree
	// 1 quill-core-7 | Wrapping splits é from its accent
	// 2 abacus-locale-comma | 1,5 is read as 15 in a German locale
	// 3 torn-counter | a 64-bit counter tears on 32-bit ARM
}

func ExampleFinding() {
	const metadata = `{"schema_version": 1, "language": "c", "tags": "a,b"}`
	tree := fstest.MapFS{
		"src/layer1_wasm/qs-1/README.md":   {Data: []byte("# Keys are lost")},
		"src/layer1_wasm/qs-1/recipe.json": {Data: []byte(metadata)},
	}
	_, findings, err := recipe.Load(tree, recipe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Code, f.Severity == recipe.Error)
		fmt.Println(f)
	}
	// Output:
	// wrong-type true
	// src/layer1_wasm/qs-1/recipe.json:1:48: error: "tags" must be an array of strings, found a string [wrong-type]
}
