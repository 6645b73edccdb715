package diff_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/genindex/diff"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

type files = testkit.Files

func recipe(dir, title string, names ...string) files {
	all := files{"src/" + dir + "/README.md": "# " + title}
	for _, name := range names {
		all["src/"+dir+"/"+name] = ""
	}
	return all
}

func load(t *testing.T, sets ...files) (*site.Plan, *diff.Index) {
	t.Helper()
	all := files{
		"src/layer3_x/domain.json": `{"domain": "example.com"}`, "src/layer3_x/shown-1/README.md": "# A preview",
		"src/layer3_x/shown-1/preview.json": `{"repository": "a/b", "commit": "` + strings.Repeat("a", 40) + `"}`,
	}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	w, err := settings.Open(settings.Flags{Root: all.Dir(t), PagesURL: "https://s"}, func(string) string { return "" })
	testkit.Must(t, err)
	c, err := site.Load(w, nil)
	testkit.Must(t, err)
	index, err := diff.Read("recipes.json", c.Index.Recipes)
	testkit.Must(t, err)
	return c, index
}

func TestChangesAndLostURLs(t *testing.T) {
	const page, ja, snapshot = "index.html", "i18n.ja.json", "verdict.json"
	const redirect = "[redirects]\n'a/1' = 'a-2'"
	const (
		none     = "0 recipes added, 0 removed, 0 moved, 0 changed"
		changed  = "0 recipes added, 0 removed, 0 moved, 1 changed"
		moved    = "0 recipes added, 0 removed, 1 moved, 0 changed"
		removed  = "0 recipes added, 1 removed, 0 moved, 0 changed"
		replaced = "1 recipe added, 1 removed, 0 moved, 0 changed"
	)
	one, translated := recipe("layer1_x/a-1", "T", page), recipe("layer1_x/a-1", "T", page, ja)
	boxed, traced := recipe("layer2_x/a-1", "T", page), recipe("layer3_x/a-1", "T", page, snapshot)
	for name, c := range map[string]struct {
		before, after           files
		settings, summary, lost string
		cure                    string
	}{
		"nothing": {one, one, "", none, "", ""},
		"a title": {one, recipe("layer1_x/a-1", "U", page), "", changed, "", ""},
		"removed": {
			boxed, nil, "",
			removed,
			"error /repro/a/1/ error /repro/a/1/verdict.json",
			`retired = ["a/1"]; if it has moved, add "a/1" = "SLUG"`,
		},
		"retired": {recipe("layer2_x/a-1", "T", page, ja), nil, `retired = ["/a/1/"]`, removed, "", ""},
		"moved, by its title": {
			translated, recipe("layer1_x/a-2", "T", page, ja), "",
			moved, "error /repro/a/1/ error /ja/repro/a/1/", `served; add "a/1" = "a-2"`,
		},
		"moved, by a redirect": {translated, recipe("layer1_x/a-2", "U", page, ja), redirect, moved, "", ""},
		"replaced":             {one, recipe("layer1_x/a-2", "U", page), "", replaced, "error /repro/a/1/", ""},
		"moved, untranslated": {
			translated, recipe("layer1_x/a-2", "U", page), redirect,
			moved, "error /ja/repro/a/1/", "",
		},
		"to layer 1":            {boxed, one, "", changed, "error /repro/a/1/verdict.json", `retired = ["a/1"]`},
		"no translation":        {translated, one, "", changed, "error /ja/repro/a/1/", `retired = ["ja/a/1"]`},
		"translation retired":   {translated, one, `retired = ["ja/a/1"]`, changed, "", ""},
		"no page":               {one, recipe("layer1_x/a-1", "T"), "", none, "error /repro/a/1/", "no index.html"},
		"no page in layer 2":    {boxed, recipe("layer2_x/a-1", "T"), "", none, "error /repro/a/1/", "no index.html"},
		"no page, as is known":  {one, recipe("layer1_x/a-1", "T"), "[ignore]\na-1 = ['dead-url']", none, "", ""},
		"a page still to build": {one, recipe("layer1_x/a-1", "T", "page.en.html"), "", none, "", ""},
		"no page in layer 3":    {traced, recipe("layer3_x/a-1", "T", snapshot), "", none, "warning /repro/a/1/", ""},
		"no snapshot in layer 3": {
			traced, recipe("layer3_x/a-1", "T", page), "",
			none, "error /repro/a/1/verdict.json", "",
		},
		"no snapshot in layer 2": {recipe("layer2_x/a-1", "T", page, snapshot), boxed, "", none, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, base := load(t, c.before)
			after, now := load(t, c.after, files{"genindex.toml": c.settings})
			changes := diff.Compare(base, now, after.Redirects)
			testkit.Equal(t, c.summary, diff.Summary(changes))
			findings := diff.Lost(base, changes, after)
			var lost []string
			for _, f := range findings {
				lost = append(lost, string(f.Severity), strings.TrimPrefix(strings.Fields(f.Message)[0], "https://s"))
			}
			testkit.Equal(t, c.lost, strings.Join(lost, " "))
			testkit.Contains(t, fmt.Sprint(findings), c.cure)
		})
	}
}

func TestTableCutsWhatIsTooLong(t *testing.T) {
	table := diff.Table([]diff.Change{{New: &diff.Entry{Slug: "a-1", Title: strings.Repeat("x", 301)}}})
	testkit.Contains(t, table, "1 recipe added", "| `a-1` | added |  | `"+strings.Repeat("x", 299)+"…` |\n")
}
