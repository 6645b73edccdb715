package document_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func parse(text string) (*document.File, error) {
	return document.ParseJSON("f", []byte(text))
}

var brokenJSON = []struct{ text, want string }{
	{"", "f: error: the file is empty"},
	{" \n", "f: error: the file is empty"},
	{"{\n  \"a\": 1,\n}", "f:2:9: error: JSON has no trailing commas"},
	{"[1,\r\n]", "f:1:3: error: JSON has no trailing commas"},
	{"{},", "f:1:3: error: JSON has no trailing commas"},
	{"// x\n{}", "f:1:1: error: JSON has no comments"},
	{"{\"é日\": 1 /* x */}", "f:1:10: error: JSON has no comments"},
	{"{\"a\": 1, // x\n\"b\": 2}", "f:1:10: error: JSON has no comments"},
	{"{}\n# x", "f:2:1: error: JSON has no comments"},
	{"{\"a\": 1,\r \"\\u0061\": 2}", `f:2:2: error: duplicate key "a"`},
	{"{'a': 1}", "f:1:2: error: JSON strings take double quotes"},
	{"{\"a\": “b”}", "f:1:7: error: this is a typographic quote"},
	{"```json\n{}\n```", "f:1:1: error: this is a Markdown code fence"},
	{"{\u00a0\"a\": 1}", "f:1:2: error: this is a no-break space"},
	{"{\n<<<<<<< HEAD\n}", "f:2:1: error: this is a merge conflict marker"},
	{"{\"a\": 1\n \"b\": 2}", "is a comma missing?"},
	{"{\"a\": [1", "error: the file ends too early"},
	{"{} {}", "f:1:4: error: not valid JSON: more text follows"},
	{"{1: 2}", "f:1:2: error: not valid JSON"},
	{"[}", "f:1:2: error: not valid JSON"},
	{"{\"a\": \"caf\xe9\"}", "f:1:11: error: these bytes are not valid text"},
	{"{\x00}\x00", "f: error: the file holds NUL bytes"},
	{"[1e9999999]", "f:1:2: error: this number is beyond"},
	{strings.Repeat("[", 10000), "f:1:65: error: nested deeper than the limit of 64 levels"},
	{"[" + strings.Repeat("\"é\",\n", 3000) + "\"é\" x]", "f:3001:5: error"},
}

func TestBrokenJSON(t *testing.T) {
	for _, c := range brokenJSON {
		_, err := parse(c.text)
		testkit.Contains(t, fmt.Sprint(err), c.want)
	}
}

func TestDeepestJSON(t *testing.T) {
	_, err := parse(strings.Repeat("[", 64) + strings.Repeat("]", 64))
	testkit.Must(t, err)
}

// The wanted text is what JSON.stringify(JSON.parse(text), null, 2) gives.
func TestAppendMatchesJavaScript(t *testing.T) {
	const text = `{"z":[],"a":{},"n":[1.0,-0,1e21,1e20,0.0000001,1.5E3,1e-9999999],` + "\n" +
		`"s":"<&>\u2028\/\u00e9\ud83d\ude00\u001b\b\f\u007f\uFFFD","o":[{"k":null},true]}`
	want := `{
  "z": [],
  "a": {},
  "n": [
    1,
    0,
    1e+21,
    100000000000000000000,
    1e-7,
    1500,
    0
  ],
  "s": "<&>` + "\u2028" + `/é😀\u001b\b\f` + "\x7f\uFFFD" + `",
  "o": [
    {
      "k": null
    },
    true
  ]
}`
	for name, saved := range testkit.Savings(text) {
		t.Run(name, func(t *testing.T) {
			f, err := parse(saved)
			testkit.Must(t, err)
			testkit.Equal(t, want, string(f.Root.Append(nil, 0)))
		})
	}
}

func TestRounded(t *testing.T) {
	for number, want := range map[string]bool{
		"1": false, "1.0": false, "100e-2": false, "0.1": false, "-0.0": false, "9007199254740992": false,
		"9007199254740993": true, "1e-999": true, "0.10000000000000000001": true,
	} {
		f, err := parse(number)
		testkit.Must(t, err)
		if got := f.Rounded(&f.Root); got != want {
			t.Errorf("Rounded(%s) = %v", number, got)
		}
	}
}

func TestShapeBoundsATree(t *testing.T) {
	shape := document.Shape{Depth: 2, Values: 6, Items: 3}
	for text, want := range map[string]string{
		"[[0,0],[0]]": "", "[0,0,0]": "",
		"[[0,0],[0,0]]": "limit of 6 values", "[0,0,0,0]": "limit of 3 items", "[[[]]]": "limit of 2 levels",
	} {
		_, err := shape.Parse("f", []byte(text))
		testkit.Fails(t, err, want)
	}
}

// FuzzJSON holds the reader to encoding/json, which accepts more but never reads differently.
func FuzzJSON(f *testing.F) {
	for _, c := range brokenJSON[:len(brokenJSON)-2] {
		f.Add(c.text)
	}
	for _, saved := range testkit.Savings("{\"a\": [1.0, \"é\\n\", null, {\"\": false}]}\n") {
		f.Add(saved)
	}
	f.Add(`{"a": [1, {"b": [2, {}]}, "c" , null], "b": [1e999]}`)
	f.Fuzz(func(t *testing.T, data string) {
		file, err := parse(data)
		text := document.Text([]byte(data))
		if err != nil {
			fault, ok := errors.AsType[finding.Finding](err)
			if !ok {
				t.Fatalf("not a finding: %v", err)
			}
			// A lone surrogate is the one piece of syntax that only we refuse.
			isSurrogate := strings.Contains(fault.Message, "surrogate")
			if fault.Code == string(finding.InvalidJSON) && json.Valid(text) && !isSurrogate {
				t.Fatalf("valid JSON refused: %v", err)
			}
			return
		}
		var want, got any
		testkit.Must(t, json.Unmarshal(text, &want))
		testkit.Must(t, json.Unmarshal(file.Root.Append(nil, 0), &got))
		testkit.Equal(t, want, got)
		file.Root.Walk(func(v *document.Value) {
			file.Rounded(v)
			if file.At(v).Column < 1 {
				t.Fatal("a value has no place")
			}
		})
	})
}
