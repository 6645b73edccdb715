//go:build unix

package site_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

func TestPin(t *testing.T) {
	w := sample.Open(t, files{
		abacus + "/a.js":                    "install('lark==1.3.1') // as lark==1.3.1.\nskylark==9",
		abacus + "/README.md":               "# lark==0.1",
		abacus + "/affected.json":           "lark==0.3",
		abacus + "/many.js":                 strings.Repeat("often==1 ", 1001),
		abacus + "/a.wasm":                  "\x00lark==0.2",
		"src/layer1_wasm/_shared/loader.js": `VERSION = "0.29.3"; other==1; other==2`,
		comma + "/.nvmrc":                   "node:26-slim",
		comma + "/.env":                     "node:1-slim",
		comma + "/verdict.json":             "node:2-slim",
		comma + "/index.html":               "node:3-slim",
	})
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)
	for _, c := range []struct{ slug, pin, want string }{
		{"abacus-42", "lark=={}", "1.3.1 map[" + abacus + "/a.js:install('lark==2.0') // as lark==2.0.\nskylark==9]"},
		{
			"abacus-42", `VERSION = "{}"`,
			`0.29.3 map[src/layer1_wasm/_shared/loader.js:VERSION = "2.0"; other==1; other==2]`,
		},
		{"abacus-locale-comma", "node:{}-slim", "26 map[" + comma + "/.nvmrc:node:2.0-slim]"},
		{"abacus-42", "other=={}", "the pin matches 1 and 2;"},
		{"abacus-42", "node:{}-slim", "matches nothing in " + abacus},
		{"abacus-42", "often=={}", "more than the limit of 1000 times"},
		{"abacus-42", "lark", "needs one {}"},
	} {
		pin, err := plan.FindPin(plan.BySlug[c.slug], c.pin)
		if err != nil {
			testkit.Contains(t, err.Error(), c.want)
		} else {
			testkit.Equal(t, c.want, fmt.Sprintf("%s %s", pin.Version, pin.Edits("2.0")))
		}
	}
}

func TestOnlyTheVersionsBytesChange(t *testing.T) {
	cases := map[string]string{
		"widget==1.0 pytest-widget==1.0 a.widget==1.0 @o/widget==1.0 ${A:-widget==1.0} /widget==1.0": "" +
			"widget==2.0 pytest-widget==1.0 a.widget==1.0 @o/widget==1.0 ${A:-widget==2.0} /widget==2.0",
		"# caf\xe9\nwidget==1.0":              "# caf\xe9\nwidget==2.0",
		"FROM widget==1.0@sha256:12ab AS one": "FROM widget==2.0 AS one",
	}
	after := testkit.Savings("é\nwidget==2.0\n")
	for way, before := range testkit.Savings("é\nwidget==1.0\n") {
		cases[before] = after[way]
	}
	for before, want := range cases {
		plan, err := site.Load(sample.Open(t, files{comma + "/a.txt": before}), nil)
		testkit.Must(t, err)
		pin, err := plan.FindPin(plan.BySlug["abacus-locale-comma"], "widget=={}")
		testkit.Must(t, err)
		testkit.Equal(t, want, string(pin.Edits("2.0")[comma+"/a.txt"]))
		testkit.Equal(t, before, string(pin.Edits("1.0")[comma+"/a.txt"]))
	}
}
