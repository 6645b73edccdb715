package markdown

import (
	"strings"
	"testing"
)

// BenchmarkRead times the usual README, and the slowest shapes that fit the limits.
func BenchmarkRead(b *testing.B) {
	fill := func(unit string) string { return strings.Repeat(unit, 255<<10/len(unit)) }
	deep := strings.Repeat("- ", maxNesting) + "x\n"
	for _, c := range []struct{ name, text string }{
		{"usual", "# Reproduction — a title\n\n" + strings.Repeat("Some text.\n", 500)},
		{"dashes", fill("- ") + "x\n"},
		{"quotes", fill(">") + "x\n"},
		{"deep-lines", fill(deep)},
		{"deep-then-blank", deep + fill("\n")},
		{"quoted-then-blank", "> " + deep[2:] + fill(">\n")},
		{"deep-then-lazy", deep + fill("x\n")},
		{"items", fill("-\n")},
		{"definitions", fill("[a]:b\n")},
		{"definitions-underlined", fill("[a]:b\n") + "Title\n===\n"},
		{"open-label", "[" + fill("a\n") + "]:b\n"},
		{"open-titles", fill("[a]:b\n(\n")},
		{"long-title", "[a]:b '" + fill("a\n") + "'\n"},
		{"empty-headings", fill("#\n")},
		{"open-images", "# " + strings.Repeat("![a](", 500) + fill("a")[4096:] + "\n"},
		{"empty-images", fill("# " + strings.Repeat("[![](b)](c)", 200) + "\n")},
		{
			"nested-tags",
			"# " + strings.Repeat("<b>", 490) + "<!---->" + fill(" ")[4096:] + strings.Repeat("</b>", 490) + "\n",
		},
		{"open-h1", "<h1>\n" + fill("<p>&nbsp;\n\n")},
		{"html", fill("<p>\n\n")},
		{"attributes", "<a" + fill(" a=b") + "\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = ReadTitle("R", strings.NewReader(c.text))
			}
		})
	}
}
