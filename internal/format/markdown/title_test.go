package markdown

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
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func read(source string) (Title, error) { return ReadTitle("R", strings.NewReader(source)) }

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

	{"# Clock skew [![ci](b.svg)](ci)\n", "Clock skew"},
	{"# Clock skew <!-- draft -->\n", "Clock skew"},
	{"# Clock ![a](b) ![c](d \"t\") skew<!-- x -->s\n", "Clock skews"},
	{
		"# Clock skew [![ci][b]][ci] ![c]\n\n" + strings.Repeat("text\n", 99) + "\n[b]: b.svg\n[ci]: ci\n[c]: c\n",
		"Clock skew",
	},
	{"# Clock skew [![ci](b.svg)][ci]\n\n[ci]: ci\n", "Clock skew"},
	{"# Clock skew &nbsp;<a href=\"ci\"> <img src=\"b\"></a><br>**![a](b)**\n", "Clock skew"},
	{"# <a name=\"top\"></a>Clock skew <picture><source srcset=\"d\"><img src=\"l\"></picture>\n", "Clock skew"},
	{"# ![logo](l.svg) Reproduction — Clock skew\n", "Clock skew"},
	{"# [![a](b) Clock](u) skew\n", "[ Clock](u) skew"},
	{"Clock skew\n[![ci](b.svg)](ci)\n===\n", "Clock skew"},
	{"# [![Clock &amp; skew](l.svg)](u)\n\n# Licence\n", "Clock & skew"},
	{"# Reproduction — <img alt=\"Clock skew\" src=\"l\">\n\n# Licence\n", "Clock skew"},
	{"<h1><img src=\"l.svg\" alt=\"Clock skew\"></h1>\n\n# Licence\n", "Clock skew"},
	{"<h1><img alt=\"logo\"><svg><title>x</title></svg> Clock skew</h1>\n", "Clock skew"},
	{"<h1>\n\n<img src=\"l\">\n\nClock skew\n</h1>\n\n# Licence\n", "Clock skew"},
	{"<h1>\n<img alt=\"Clock skew\">\n\n</h1>\n\n# Licence\n", "Clock skew"},
	{"# `Vec<T>` and Option<T> in [tickd](u)\n", "`Vec<T>` and Option<T> in [tickd](u)"},
	{
		"# vec![1, 2] in operator[]() of <img>, `![a](b)`  \\![c](d) <b></b>\n",
		"vec![1, 2] in operator[]() of <img>, `![a](b)`  \\![c](d) <b></b>",
	},
	{"# \u200B\n# &nbsp;&#x200b;\n<h1>\u3164</h1>\n\n# Real\n", "Real"},
	{"```\n<<<<<<< HEAD\n```\n<pre>\n<<<<<<< HEAD\n</pre>\n\n# Real\n<<<<<<< HEAD\n", "Real"},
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
	const limit = int(document.MaxReadme)
	lists := strings.Repeat("- ", 1<<19) + "x\n"
	for name, c := range map[string]struct{ source, want string }{
		"invalid elsewhere":   {"caf\xe9\n\n# Real\n\xff", "Real"},
		"invalid in title":    {"\n# caf\xe9\n", "R:2:1: error: the title holds bytes that are not valid text"},
		"invalid in h1":       {"<h1>caf\xe9</h1>\n", "error: the title holds bytes"},
		"UTF-16 without mark": {testkit.UTF16("# x\n", binary.LittleEndian)[2:], "R: error: the file holds NUL bytes"},
		"empty":               {"", "R: warning: no level 1 heading"},
		"swallowed": {
			"<p>\n<img>\n# Lost\n",
			"R:3:1: warning: this heading is swallowed by the HTML block above",
		},
		"in a comment": {"<!--\n# note\n-->\n", "R: warning: no level 1 heading"},
		"invisible":    {"# \u200B\n", "R: warning: no level 1 heading"},
		"conflict": {
			"<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> b\n\n# Real\n",
			"R:1:1: error: this is a merge conflict marker",
		},
		"conflict of titles": {
			"```\nx\n```\n<<<<<<< HEAD\n# Ours\n=======\n# Theirs\n>>>>>>> b\n",
			"R:4:1: error: this is a merge conflict marker",
		},
		"conflict in h1": {
			"<h1>\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> b\n</h1>\n",
			"R:2:1: error: this is a merge conflict marker",
		},
		"much markup":        {"# " + strings.Repeat("![", 1001) + "\n", "limit of 1000 brackets"},
		"far definition":     {"# Real ![a][b]\n\n[b]: c\n" + strings.Repeat("\n", limit), "Real"},
		"lists below":        {"# Real\n" + lists, "Real"},
		"lists below, later": {"text\n\nReal\n===\n" + lists, "Real"},
		"lists above":        {lists + "# Real\n", "limit of"},
		"64 levels":          {strings.Repeat("> - ", 32) + "x\n\n# Real\n", "Real"},
		"65 levels": {
			strings.Repeat("> - ", 32) + "> x\n\n# Real\n",
			"R:1:129: error: lists and quotes are nested deeper than the limit of 64",
		},
		"long rule":         {strings.Repeat("- ", 5000) + "\n# Real\n", "Real"},
		"ends at the limit": {strings.Repeat("\n", limit-6) + "# Real\nmore\n", "Real"},
		"ends past the limit": {
			strings.Repeat("\n", limit-5) + "# Real\nmore\n",
			"R: error: no title ends within the limit of 256 KiB",
		},
		"no title at limit": {strings.Repeat("\n", limit), "warning: no level 1 heading"},
		"h1 on a long line": {"<h1>Real</h1>" + strings.Repeat("x", 1<<20), "Real"},
		"long front matter": {"---\n# note\n" + strings.Repeat("a: b\n", 9000) + "---\n# Real\n", "Real"},
		"endless front matter": {
			"---\n# note\n" + strings.Repeat("a: b\n", 1<<18) + "---\n# Real\n",
			"limit of 256 KiB",
		},
		"many definitions": {strings.Repeat("[a]: b\n'title\nlines'\n", 3000) + "Real\n===\n", "Real"},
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

func TestDoubts(t *testing.T) {
	for source, want := range map[string]string{
		"<div>x</div>\n# Clock skew\n\n# Licence\n":     "Licence, doubt R:2:1",
		"<img src=x>\nClock skew\n===\n\n# Licence\n":   "Licence, doubt R:2:1",
		"\n---\n# note\na: 1\n---\n# Clock skew\n":      "note, doubt R:3:1",
		"<!-- x -->\n+++\n# note\na = 1\n+++\n# Real\n": "note, doubt R:3:1",
		"## Clock skew\n\n# Licence\n":                  "Licence, hunch R:1:1",
		"<h1><img src=x></h1>\n\n# Licence\n":           "Licence, hunch R:1:1",
		"\n---\n# Real\n\nSome text.\n\n---\n":          "Real",
		"<div><pre>\n# install\n</pre></div>\n\n# Real": "Real",
		"# Real\n\n## Steps\n":                          "Real",
	} {
		title, err := read(source)
		testkit.Must(t, err)
		got := title.Text
		for name, f := range map[string]*finding.Finding{"doubt": title.Doubt, "hunch": title.SectionWarning} {
			if f != nil {
				got += fmt.Sprintf(", %s %s:%d:%d", name, f.Path, f.Line, f.Column)
			}
		}
		testkit.Equal(t, want, got)
	}
}

func TestReadsNoFurtherThanNeeded(t *testing.T) {
	broken := iotest.ErrReader(errors.New("read too far"))
	got, err := ReadTitle("R", io.MultiReader(strings.NewReader("# Real\n"+strings.Repeat("x", 1000)), broken))
	testkit.Must(t, err)
	testkit.Equal(t, "Real", got.Text)
}

// wholeTitle takes the title from goldmark as it comes, parsing the whole text with no guard.
func wholeTitle(source string) string {
	s := search{text: document.WithLF(document.Text([]byte(source))), definitions: parser.NewContext()}
	start, _ := frontMatter(s.text)
	s.text = s.text[start:]
	s.blocks(goldmark.DefaultParser().Parse(text.NewReader(s.text), parser.WithContext(s.definitions)), -1)
	return s.title
}

// checkGuards fails if the guards or the fast path change the title.
func checkGuards(t *testing.T, source string) {
	t.Helper()
	want := wholeTitle(source)
	got, err := read(source)
	if refused := err != nil && !strings.Contains(err.Error(), "warning"); !refused && got.Text != want {
		t.Fatalf("%q: got %q, %v; a whole parse gives %q", source, got.Text, err, want)
	}
}

func TestGuardsChangeNoTitle(t *testing.T) {
	lines := []string{
		"", "", "", "\n\n\n", "text", "# T%d", "  # T%d #", "    # T%d", "## T%d", "#", "T%d",
		"===", "=== x", "---", "+++", "...", "```", "~~~",
		"- x", "-", "1. # T%d", "> T%d", ">",
		"<!--", "-->", "<div>", "</div>", "<h1>T%d", "</h1>", "<h1>T%d</h1>", "<pre>", "</pre>",
		"# T%d ![x][a]", "# ![T%d](b)", "<h1>", "<img alt=T%d>",
		"[a]: b", "[a]:", "'t", "t'", "# Reproduction —", strings.Repeat("long ", 60),
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var b strings.Builder
		for i := range rng.IntN(14) {
			b.WriteString(strings.ReplaceAll(lines[rng.IntN(len(lines))], "%d", fmt.Sprint(i)) + "\n")
		}
		checkGuards(t, b.String())
	}
}

func TestPlainTitleEqualsGoldmarks(t *testing.T) {
	pieces := []string{
		" ", " ", "\t", "\v", "\r", "#", "##", `\`, "a", "b/c#1", "`", "*", "&nbsp;", "\u00a0", "\u200b", "é", "\xff",
		"Reproduction", "—", "-", "{#x}", "<!-- -->", "![a](b)",
	}
	rng, taken := rand.New(rand.NewPCG(3, 4)), 0
	for range 20_000 {
		line := "# "
		for range rng.IntN(6) {
			line += pieces[rng.IntN(len(pieces))]
		}
		if got := plainTitle([]byte(line + "\n")); got != "" {
			taken++
			testkit.Equal(t, wholeTitle(line+"\n"), got)
		}
	}
	if taken < 5000 {
		t.Errorf("only %d lines were plain", taken)
	}
}

func FuzzTitle(f *testing.F) {
	for _, c := range titles {
		f.Add(c.source)
	}
	f.Add(testkit.UTF16("# Réal\r\n", binary.LittleEndian))
	f.Fuzz(func(t *testing.T, source string) {
		// The unguarded parser that is the reference needs seconds for more.
		checkGuards(t, source[:min(len(source), 1000)])
	})
}
