package document_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

const sampleTOML = `"é" = 0x1_0
a.b = { c = [1.0, true, 'x'], d = 2026-01-31 }

[[t]]
k = 1
[[t]]
[t.u]
k = -2
`

func TestTOML(t *testing.T) {
	for name, saved := range testkit.Savings(sampleTOML) {
		t.Run(name, func(t *testing.T) {
			f, err := document.ParseTOML("f", []byte(saved))
			testkit.Must(t, err)
			got := strings.Join(strings.Fields(string(f.Root.Append(nil, 0))), "")
			testkit.Equal(t, `{"é":16,"a":{"b":{"c":[1,true,"x"],"d":"2026-01-31"}},"t":[{"k":1},{"u":{"k":-2}}]}`, got)
			testkit.Equal(t, finding.Place{Path: "f", Line: 1, Column: 7}, f.At(f.Root.Get("é")))
			testkit.Equal(t, finding.Place{Path: "f", Line: 2, Column: 19}, f.At(f.Root.Find("a", "b", "c", "1")))
			testkit.Equal(t, finding.Place{Path: "f", Line: 8, Column: 1}, f.AtKey(f.Root.Find("t", "1", "u", "k")))
		})
	}
}

var brokenTOML = []struct{ text, want string }{
	{"a = 1\n\"é\" = ?", "f:2:7: error: not valid TOML"},
	{"a = 1\na = 2", "f:2:1: error: not valid TOML"},
	{"a = 1\n[a.b]", "f:2:"},
	{"a = \"x", "f:1:"},
	{"a = 1\rb = 2", "lines end with LF or CRLF"},
	{"# a\rb = 2", "lines end with LF or CRLF"},
	{"a\u00a0= 1", "f:1:2: error: not valid TOML: this is a no-break space"},
	{"a = “b”", "typographic quote"},
	{"a = nan", "f:1:5: error: this number is beyond"},
	{"a = 99999999999999999999", "f:1:5: error: not valid TOML"},
	{"# caf\xe9", "f:1:6: error: these bytes are not valid text"},
	{"a = " + strings.Repeat("[", 70) + strings.Repeat("]", 70), "limit of 64 levels"},
	{"a = " + strings.Repeat("[", 20000), "limit of 64 levels"},
	{strings.Repeat("a.", 20000) + "a = 1", "limit of 64 levels"},
}

func TestBrokenTOML(t *testing.T) {
	for _, c := range brokenTOML {
		_, err := document.ParseTOML("f", []byte(c.text))
		testkit.Contains(t, fmt.Sprint(err), c.want)
	}
}

// checkTOML holds the reader to the library's decoder, but for the reader's own limits.
func checkTOML(t *testing.T, text string) {
	t.Helper()
	file, err := document.ParseTOML("f", []byte(text))
	theirs := toml.Unmarshal(document.Text([]byte(text)), new(map[string]any))
	if fault, ok := errors.AsType[finding.Finding](err); ok && fault.Code != string(finding.InvalidTOML) {
		return
	}
	if (err == nil) != (theirs == nil) {
		t.Fatalf("%q: we say %v, and the decoder %v", text, err, theirs)
	}
	if err == nil {
		_, err := document.OfIndex.Parse("f", file.Root.Append(nil, 0))
		testkit.Must(t, err)
	}
}

func TestKeysAreDefinedAsTheDecoderHasIt(t *testing.T) {
	forms := []string{
		"[%s]", "[[%s]]", "%s = 1", "%s = {}", "%s = [{a = 1}]", "%s = {a.a = 1, a.b = 2}", "%s = {a = {}, a.b = 2}",
	}
	keys := []string{"a", "b", "a.a", "a.b", "b.a", "a.b.a", "a.a.b"}
	rng := rand.New(rand.NewPCG(1, 3))
	for range 20_000 {
		var b strings.Builder
		for range 2 + rng.IntN(4) {
			fmt.Fprintf(&b, forms[rng.IntN(1+rng.IntN(len(forms)))]+"\n", keys[rng.IntN(len(keys))])
		}
		checkTOML(t, b.String())
	}
}

func FuzzTOML(f *testing.F) {
	f.Add(sampleTOML)
	for _, c := range brokenTOML[:len(brokenTOML)-2] {
		f.Add(c.text)
	}
	f.Fuzz(checkTOML)
}

func TestTOML10RefusesWhatOnlyTOML11Has(t *testing.T) {
	for text, want := range map[string]string{
		"a = {\n b = 1 }": "1:6", "a = { b = 1, }": "1:12", "a = { b = 1 # }\n}": "1:16",
		`a = "\e"`: "1:5", `"\x41" = 1`: "1:1",
		"a = { b = [\n1,\n] }\n[c]\n": "", `a = { b = """{` + "\n" + `"""" }`: "",
		`a = "\\e, }" # {` + "\n": "", `a = '\x'`: "",
	} {
		_, err := document.ParseTOML("f", []byte(text))
		testkit.Must(t, err)
		got := ""
		if _, err := document.ParseTOML10("f", []byte(text)); err != nil {
			got, _, _ = strings.Cut(strings.TrimPrefix(err.Error(), "f:"), ": ")
		}
		testkit.Equal(t, text+want, text+got)
	}
}
