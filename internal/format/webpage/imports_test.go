package webpage_test

import (
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestImports(t *testing.T) {
	for source, want := range map[string][]string{
		`import "./a.js"; import b, { c } from '../b.js'; export * from "/c.js"; import d from "mapped"`: {
			"./a.js", "../b.js", "/c.js",
		},
		`import/* c */"./a.js" with { type: "css" }`:                       {"./a.js"},
		`await using a = open(); @mark class B {}; import "./a.js"`:        {"./a.js"},
		"// import './a.js'\n/* import './b.js' */ `import './c.js' ${1}`": nil,
		`f("import './a.js'"); import("./b.js"); Array.from("./c.js")`:     nil,
		"const r = /[\"`]|import '.\\/a'/; import './b.js'":                {"./b.js"},
		`a = b / 2, c = d.return / 2, e = f() / 2; import "./a.js"`:        {"./a.js"},
		"\\ \x00 \xff #\nimport './a.js'\n'open":                           {"./a.js"},
	} {
		var got []string
		for _, ref := range webpage.Imports(document.TextFile("m.js", []byte(source))) {
			got = append(got, ref.Written)
		}
		testkit.Equal(t, want, got)
	}
}
