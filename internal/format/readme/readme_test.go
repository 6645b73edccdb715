package readme

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/limit"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func read(source string) (Title, error) { return Read("R", strings.NewReader(source)) }

var titles = []struct{ source, want string }{
	{"# Real\n", "Real"},
	{"```sh\n# install\n```\n# Real\n", "Real"},
	{"    # code\n\n# Real\n", "Real"},
	{"<!--\n# note\n<h1>no</h1>\n-->\n# Real\n", "Real"},
	{"<script>\n'<h1>no</h1>'\n</script>\n# Real\n", "Real"},
	{"---\n# note\n---\n# Real\n", "Real"},
	{"---\n# note\n...\n# Real\n", "Real"},
	{"+++\n# note\n+++\nReal\n===\n", "Real"},
	{"---\n# Real\n", "Real"},
	{"> # quoted\n\n- # listed\n\n## second\n#hash\n\n# Real\n", "Real"},
	{"Real\n====\n", "Real"},
	{"Two  \n  lines\n=\n", "Two lines"},
	{"[a]: /url\nReal\n===\n", "Real"},
	{"   # Real ##\n", "Real"},
	{"# Port to C#\n", "Port to C#"},
	{"#\t\u00a0Real\u3000\n", "Real"},
	{"# `a` [b](c) #123 &amp; \\*\n", "`a` [b](c) #123 &amp; \\*"},
	{"# gives \uFFFD\n", "gives \uFFFD"},
	{"<h1 align=\"center\">Real</h1>\n", "Real"},
	{"<div>\n <H1>\n  A &amp; <b>B</b><br>C<!-- x -->\n </H1>\n</div>\n", "A & B C"},
	{"<h1><img src=x></h1>\n\n# Real\n", "Real"},
	{"<h1>Real\n\ntext\n", "Real"},
	{"<h1>Real</h2>more\n", "Real"},
	{"<p>\n# swallowed\n\n# Real\n", "Real"},
	{"#\n# Reproduction —\n# Real\n", "Real"},
	{"# Reproduction — --force fails\n", "--force fails"},
	{"# REPRODUCTION–x\n", "x"},
	{"# reproduction - x\n", "x"},
	{"# Reproduction -- x - y\n", "x - y"},
	{"# Reproduction — Reproduction — x\n", "Reproduction — x"},
	{"<h1>Reproduction &mdash; x</h1>\n", "x"},
	{"# Reproduction --force fails\n", "Reproduction --force fails"},
	{"# Reproduction- x\n", "Reproduction- x"},
	{"# Reproduction steps for X\n", "Reproduction steps for X"},
	{"# Reproductions — x\n", "Reproductions — x"},
	{"# Reproduction\n", "Reproduction"},
}

func TestTitles(t *testing.T) {
	for _, c := range titles {
		savings := testkit.Savings(c.source)
		savings["cr"] = strings.ReplaceAll(c.source, "\n", "\r")
		for name, saved := range savings {
			if got, err := read(saved); got.Text != c.want || err != nil {
				t.Errorf("%q, saved %s: got %q, %v; want %q", c.source, name, got.Text, err, c.want)
			}
		}
	}
}

func TestLongAndOdd(t *testing.T) {
	const limit = int(limit.Readme)
	lists := strings.Repeat("- ", 1<<19) + "x\n"
	for name, c := range map[string]struct{ source, want string }{
		"invalid elsewhere":    {"caf\xe9\n\n# Real\n\xff", "Real"},
		"invalid in title":     {"\n# caf\xe9\n", "R:2:1: error: the title holds bytes that are not valid text"},
		"invalid in h1":        {"<h1>caf\xe9</h1>\n", "error: the title holds bytes"},
		"broken surrogate":     {strings.Replace(testkit.UTF16("# x\n", binary.BigEndian), "\x00x", "\xd8\x00", 1), "error: the title holds bytes"},
		"UTF-16 without mark":  {testkit.UTF16("# x\n", binary.LittleEndian)[2:], "R: error: the file holds NUL bytes"},
		"empty":                {"", "R: warning: no level 1 heading"},
		"swallowed":            {"<p>\n<img>\n# Lost\n", "R:3:1: warning: this heading is swallowed by the HTML block above"},
		"in a comment":         {"<!--\n# note\n-->\n", "R: warning: no level 1 heading"},
		"lists below":          {"# Real\n" + lists, "Real"},
		"lists below, later":   {"text\n\nReal\n===\n" + lists, "Real"},
		"lists above":          {lists + "# Real\n", "limit of"},
		"64 levels":            {strings.Repeat("> - ", 32) + "x\n\n# Real\n", "Real"},
		"65 levels":            {strings.Repeat("> - ", 32) + "> x\n\n# Real\n", "R:1:129: error: lists and quotes are nested deeper than the limit of 64"},
		"long rule":            {strings.Repeat("- ", 5000) + "\n# Real\n", "Real"},
		"ends at the limit":    {strings.Repeat("\n", limit-6) + "# Real\nmore\n", "Real"},
		"ends past the limit":  {strings.Repeat("\n", limit-5) + "# Real\nmore\n", "R: error: no title ends within the limit of 256 KiB"},
		"no title at limit":    {strings.Repeat("\n", limit), "warning: no level 1 heading"},
		"h1 on a long line":    {"<h1>Real</h1>" + strings.Repeat("x", 1<<20), "Real"},
		"long front matter":    {"---\n# note\n" + strings.Repeat("a: b\n", 9000) + "---\n# Real\n", "Real"},
		"endless front matter": {"---\n# note\n" + strings.Repeat("a: b\n", 1<<18) + "---\n# Real\n", "limit of 256 KiB"},
		"many definitions":     {strings.Repeat("[a]: b\n'title\nlines'\n", 3000) + "Real\n===\n", "Real"},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := read(c.source); err != nil && c.want != "Real" {
				testkit.Contains(t, err.Error(), c.want)
			} else {
				testkit.Must(t, err)
				testkit.Equal(t, c.want, got.Text)
			}
		})
	}
}

func TestReadsNoFurtherThanNeeded(t *testing.T) {
	broken := iotest.ErrReader(errors.New("read too far"))
	got, err := Read("R", io.MultiReader(strings.NewReader("# Real\n"+strings.Repeat("x", 1000)), broken))
	testkit.Must(t, err)
	testkit.Equal(t, "Real", got.Text)
}

// wholeTitle takes the title from goldmark as it comes, parsing the whole text with no guard.
func wholeTitle(source string) string {
	s := search{text: withLF(document.Text([]byte(source))), whole: true}
	start, _ := frontMatter(s.text, true)
	s.text = s.text[start:]
	for n := goldmark.DefaultParser().Parse(text.NewReader(s.text)).FirstChild(); n != nil && s.title == ""; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			s.heading(n)
		case *ast.HTMLBlock:
			s.html(n)
		}
	}
	return s.title
}

// checkPrefixes fails if the text, cut anywhere, gives a title that the whole does not.
func checkPrefixes(t *testing.T, source string) {
	t.Helper()
	want := wholeTitle(source)
	got, err := read(source)
	if refused := err != nil && !strings.Contains(err.Error(), "warning"); !refused && got.Text != want {
		t.Fatalf("%q: got %q, %v; a whole parse gives %q", source, got.Text, err, want)
	}
	for cut := range min(len(source), 300) {
		if s := scan(withLF(document.Text([]byte(source[:cut]))), false); s.title != "" && s.title != want {
			t.Fatalf("%q cut at %d gives %q; a whole parse gives %q", source, cut, s.title, want)
		}
	}
}

func TestShortParseEqualsWholeParse(t *testing.T) {
	lines := []string{
		"", "", "", "\n\n\n", "text", "# T%d", "  # T%d #", "    # T%d", "## T%d", "#", "T%d", "===", "=== x", "---", "+++", "...", "```", "~~~",
		"- x", "-", "1. # T%d", "> T%d", ">", "<!--", "-->", "<div>", "</div>", "<h1>T%d", "</h1>", "<h1>T%d</h1>", "<pre>", "</pre>",
		"[a]: b", "[a]:", "'t", "t'", "# Reproduction —", strings.Repeat("long ", 60),
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var b strings.Builder
		for i := range rng.IntN(14) {
			b.WriteString(strings.ReplaceAll(lines[rng.IntN(len(lines))], "%d", fmt.Sprint(i)) + "\n")
		}
		checkPrefixes(t, b.String())
	}
}

func FuzzTitle(f *testing.F) {
	for _, c := range titles {
		f.Add(c.source)
	}
	f.Add(testkit.UTF16("# Réal\r\n", binary.LittleEndian))
	f.Fuzz(func(t *testing.T, source string) {
		// The unguarded parser that is the reference needs seconds for more.
		checkPrefixes(t, source[:min(len(source), 1000)])
	})
}
