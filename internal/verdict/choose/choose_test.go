package choose

import (
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/recipe"
)

func load(t *testing.T, root string) *site.Plan {
	t.Helper()
	plan, err := site.Load(sample.At(t, root), nil)
	testkit.Must(t, err)
	return plan
}

func slugsOf(recipes []*recipe.Recipe) string {
	var slugs []string
	for _, r := range recipes {
		slugs = append(slugs, r.Slug)
	}
	return strings.Join(slugs, " ")
}

func TestRecipes(t *testing.T) {
	plan := load(t, sample.Recipes("1_x/a-1", "2_x/a-2", "3_x/a-3").Dir(t))
	for _, c := range []struct {
		opts        Options
		want, cause string
	}{
		{Options{}, "a-1 a-2 a-3", ""},
		{Options{Names: []string{"a-3", plan.Root + "/src/layer1_x/a-1/index.html"}}, "a-1 a-3", ""},
		{Options{Layers: []int{1, 3}}, "a-1 a-3", ""},
		// A slug's shard may never change, or two releases in one matrix would skip a recipe.
		{Options{Shard: Shard{1, 3}}, "", ""},
		{Options{Shard: Shard{2, 3}}, "a-1 a-3", ""},
		{Options{Shard: Shard{3, 3}}, "a-2", ""},
		{Options{Names: []string{"a-11"}}, "", `the tree has no recipe "a-11"; did you mean "a-1"?`},
		{Options{Layers: []int{4}}, "", "--layer must be 1, 2 or 3"},
	} {
		chosen, err := c.opts.Recipes(plan)
		testkit.Equal(t, c.want, slugsOf(chosen))
		testkit.Fails(t, err, c.cause)
	}
}

func TestErrorThatMayHideARecipeFailsOnlyAChoiceOfAll(t *testing.T) {
	files := sample.Recipes("2_x/a-2")
	files["src/layer3_x"] = "-> nowhere"
	plan, named := load(t, files.Dir(t)), Options{Names: []string{"a-2"}}
	testkit.Fails(t, Options{}.CheckWhole(plan, 1), "a part of the tree could not be run")
	testkit.Fails(t, named.CheckWhole(plan, 1), "")
	testkit.Fails(t, named.CheckWhole(plan, 0), "no recipe was chosen")
}
