package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
)

// byItsFiles is a container that prints the files of its image.
func byItsFiles(image enginetest.Image) (engine.Result, error) {
	files := maps.Clone(image.Files)
	delete(files, layout.Snapshot)
	return enginetest.Ends(contract.Reproduced, fmt.Sprint(files)), nil
}

var slugs = []string{"a-1", "a-2", "a-3"}

// A deployed is what there is of a recipe after a deploy.
type deployed struct{ InRegistry, InSnapshot string }

func deployedRecipes(t *testing.T, root string, e *enginetest.Engine) map[string]deployed {
	t.Helper()
	all := map[string]deployed{}
	for _, slug := range slugs {
		var snapshot contract.Snapshot
		testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, root, "src/layer2_x", slug, layout.Snapshot)), &snapshot))
		latest, _ := byItsFiles(e.Registry["r.example.com/"+slug+":latest"])
		all[slug] = deployed{latest.Stdout, snapshot.Stdout}
	}
	return all
}

// changeSomething changes a recipe, or only what decides which of its files are private, or only the docs.
func changeSomething(t *testing.T, rng *rand.Rand, root string) {
	t.Helper()
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	switch pick("recipe", "recipe", "include", "ignore", "docs") {
	case "recipe":
		testkit.Write(t, root+"/src/layer2_x/"+pick(slugs...)+"/"+pick("run.sh", "lib/a"), pick("one", "two"))
	case "include":
		testkit.Write(t, root+"/genindex.toml", pick("", `include = ["data.bin"]`))
	case "ignore":
		testkit.Write(t, root+"/.gitignore", "verdict.json\ndata.bin\n"+pick("", "!a.log", "*.log"))
	case "docs":
		testkit.Write(t, root+"/README.md", pick("one", "two"))
	}
}

func TestDeployThatSucceedsGivesWhatAFreshOneWouldWhateverCameBefore(t *testing.T) {
	reused := 0
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 40))
		root := sample.Join(sample.Recipes("2_x/a-1", "2_x/a-2", "2_x/a-3"), testkit.Files{
			".gitignore": "verdict.json\ndata.bin\n*.log", "src/layer2_x/a-1/data.bin": "",
			"src/layer2_x/a-2/a.log": "",
		}).Dir(t)
		e, last := &enginetest.Engine{Behave: byItsFiles}, testkit.Commit(t, root)
		for range 12 {
			changeSomething(t, rng, root)
			opts := Options{ChangedSince: last}
			last = testkit.Commit(t, root)
			if isDropped := rng.IntN(3) == 0; isDropped {
				continue
			}
			e.Fail = func(verb, _ string) error {
				if verb == "push" && rng.IntN(8) == 0 {
					return errors.New("the connection broke")
				}
				return nil
			}
			builds := e.Count("build")
			if publishTree(t, root, opts, e).Err != nil {
				continue
			}
			reused += len(slugs) - (e.Count("build") - builds)
			got, fresh := deployedRecipes(t, root, e), &enginetest.Engine{Behave: byItsFiles}
			publishTree(t, root, Options{}, fresh)
			testkit.Equal(t, deployedRecipes(t, root, fresh), got)
		}
	}
	if reused < 20 {
		t.Errorf("only %d images were reused", reused)
	}
}
