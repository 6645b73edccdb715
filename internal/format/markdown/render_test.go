package markdown

import (
	"net/url"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

var section = Section{ID: "a-1", Resolve: func(u *url.URL) (string, bool) {
	if u.Path == "own.png" {
		return "1/own.png", true
	}
	return "https://example.com/src/" + u.String(), false
}}

func TestRender(t *testing.T) {
	for _, c := range []struct{ readme, want string }{
		{"---\na: b\n---\n# Title\ntext", "<p>text</p>"},
		{"<h1>Title</h1>\n\n# Next", `<h3 id="a-1/next">Next</h3>`},
		{
			"## A b!\n## A b\n[up](#a-b-1)",
			`<h3 id="a-1/a-b">A b!</h3><h3 id="a-1/a-b-1">A b</h3><p><a href="#a-1/a-b-1">up</a></p>`,
		},
		{"<script>alert(1)</script>", "<pre><code>&lt;script&gt;alert(1)&lt;/script&gt;</code></pre>"},
		{"a <img src=x onerror=f()> b", "<p>a &lt;img src=x onerror=f()&gt; b</p>"},
		{"<!-- secret -->\na<!-- b -->", "<p>a</p>"},
		{"[a](javascript:f()) <data:a,b>", "<p>a data:a,b</p>"},
		{"[a](java&#115;cript:f())", "<p>a</p>"},
		{"[a](<b c.py#L2>)", `<p><a href="https://example.com/src/b%20c.py#L2">a</a></p>`},
		{"https://example.com/1", `<p><a href="https://example.com/1">https://example.com/1</a></p>`},
		{
			"(at https://a.example/b_c_d). e",
			`<p>(at <a href="https://a.example/b_c_d">https://a.example/b_c_d</a>). e</p>`,
		},
		{
			"[https://a.example](https://b.example) http: a://b",
			`<p><a href="https://b.example">https://a.example</a> http: a://b</p>`,
		},
		{"_https://a.example_", `<p><em><a href="https://a.example">https://a.example</a></em></p>`},
		{"<!-- a --> b <!-- c -->", "<pre><code>&lt;!-- a --&gt; b &lt;!-- c --&gt;</code></pre>"},
		{"> # In\n\n# Title", `<blockquote><h3 id="a-1/in">In</h3></blockquote>`},
		{"## A [b](#c)", `<h3 id="a-1/a-b">A <a href="#a-1/c">b</a></h3>`},
		{"![a](own.png)", `<p><img src="1/own.png" alt="a" loading="lazy"></p>`},
		{"![](https://example.com/a.png)", `<p><a href="https://example.com/a.png">image</a></p>`},
		{"[![ci](//example.com/b)](https://example.com/)", `<p><a href="https://example.com/">ci</a></p>`},
		{
			"a|b\n-|-:\n~~c~~|`d\\|`",
			`<table><thead><tr><th>a</th><th align="right">b</th></tr></thead>` +
				`<tbody><tr><td><del>c</del></td><td align="right"><code>d|</code></td></tr></tbody></table>`,
		},
	} {
		got, err := section.Render([]byte(c.readme))
		testkit.Must(t, err)
		testkit.Equal(t, c.want, strings.ReplaceAll(got, "\n", ""))
	}
}

func TestRenderTitle(t *testing.T) {
	for title, want := range map[string]string{
		`o/r#1 "é"`:                       "o/r#1 &#34;é&#34;",
		"`a<b>` & [c](https://d.example)": "<code>a&lt;b&gt;</code> &amp; c",
		"1. <b>*a*</b> in C#":             "1. &lt;b&gt;<em>a</em>&lt;/b&gt; in C#",
	} {
		testkit.Equal(t, want, RenderTitle(title))
	}
}

func TestRenderRefusesWhatItCannotShow(t *testing.T) {
	for readme, want := range map[string]string{
		"caf\xe9":                      "not valid text",
		strings.Repeat("> ", 70) + "a": "nested deeper",
		"[a]: " + strings.Repeat("b", 100_000) + "\n\n" + strings.Repeat("[a]\n\n", 20): "links are longer",
	} {
		_, err := section.Render([]byte(readme))
		testkit.Fails(t, err, want)
	}
}

func TestMarkupPastItsLimitStaysText(t *testing.T) {
	got, err := section.Render([]byte(strings.Repeat("`a` ", maxMarkup+1) + "\n\n`b`"))
	testkit.Must(t, err)
	testkit.Contains(t, got, "<code>a</code> `a`</p>\n<p><code>b</code>")

	wide := strings.Repeat("|a", 200) + "\n" + strings.Repeat("|-", 200) + strings.Repeat("\nb", 200)
	got, err = section.Render([]byte(wide))
	testkit.Must(t, err)
	testkit.Equal(t, false, strings.Contains(got, "<table>"))
}

func TestCodeKeepsItsBlankLines(t *testing.T) {
	got, err := section.Render([]byte("```\na\n\n\n\n\nb\n```"))
	testkit.Must(t, err)
	testkit.Contains(t, got, "a\n\n\n\n\nb")
}
