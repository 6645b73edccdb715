package markdown

import (
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	gmhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestTextReadsWellUnrendered(t *testing.T) {
	for _, text := range []string{"add it under [allow_failed] in genindex.toml", "qs@6.5.2 (a & b), 100% > 1!0.1?"} {
		testkit.Equal(t, text, Text(text))
	}
}

func TestTextAndCodeStayTextInATable(t *testing.T) {
	pieces := strings.Fields("a _ __ * ** ` | < > <b> [ ] ( ) ! & amp; #1 \\ ~ ~~ : $ é -")
	pieces = append(pieces, " a ")
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(gmhtml.WithUnsafe()))
	tags := strings.NewReplacer("<code>", "", "</code>", "")
	rng := rand.New(rand.NewPCG(41, 0))
	for range 3000 {
		text := "x"
		for range 1 + rng.IntN(7) {
			text += pieces[rng.IntN(len(pieces))]
		}
		text = strings.TrimSpace(text[rng.IntN(2):])
		for _, written := range []string{Text(text), Code(text)} {
			var page strings.Builder
			testkit.Must(t, renderer.Convert([]byte("| "+written+" |\n| - |"), &page))
			_, cell, _ := strings.Cut(page.String(), "<th>")
			cell, _, _ = strings.Cut(tags.Replace(cell), "</th>")
			if strings.Contains(cell, "<") || html.UnescapeString(cell) != text {
				t.Fatalf("%q is written as %q, and shows as %q", text, written, cell)
			}
		}
	}
}
