package schema_test

import (
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

var samples = map[*schema.Kind]string{
	schema.Snapshot: `{
"contract": "v1",
"verdict": "reproduced",
"exit_code": 0,
"image_tag": "i", "image_digest": "", "stdout": "é", "stderr_tail": "",
"captured_at": "2026-01-31T12:00:00Z"
}
`,
	schema.Manifest: `manifest = "v1"
slug = "a-1"
layer = 1
[bug]
project = "é"
issue = 1
upstream_url = "https://example.com/1"
[layer1]
page_url = "https://example.com/"
`,
	schema.Index: `{"index": "v1", "contract": "v1", "recipes": [
{"slug": "a", "layer": 1, "project": "a", "issue": 0, "title": "A", "page_url": "x:a", "source_url": "x:s"},
{"slug": "b", "layer": 2, "project": "b", "issue": 0, "title": "B", "page_url": "x:b", "source_url": "x:s", ` +
		`"verdict_url": "x:v"},
{"slug": "c", "layer": 3, "project": "c", "issue": 0, "title": "C", "preview_url": "x:c", "source_url": "x:s"}
]}
`,
	schema.Recipe: `{"schema_version": 1, "language": "c", "title": "T", "path_a": true, "$schema": "s", ` +
		`"upstream": {}, "upstream_pr": "u", "fix_candidate": {}, "guests": [{}]}`,
	schema.Preview: `{"repository": "o/n", "commit": "0123456789abcdef0123456789abcdef01234567", "theirs": 1}`,
}

func check(t *testing.T, k *schema.Kind, text string) string {
	t.Helper()
	var log finding.Log
	if f, err := k.Parse("f", []byte(text)); log.OK(err) {
		k.Check(f, k.Builtin(), &log)
	}
	testkit.Must(t, log.Err)
	var lines []string
	for _, f := range finding.Sort(log.Findings) {
		lines = append(lines, strings.Replace(f.Error(), " error:", "", 1))
	}
	return strings.Join(lines, "\n")
}

func TestValidHoweverSaved(t *testing.T) {
	for k, text := range samples {
		for name, saved := range testkit.Savings(text) {
			if got := check(t, k, saved); got != "" {
				t.Errorf("%s saved %s: %s", k.Name, name, got)
			}
		}
	}
}

func TestOnePlainSentence(t *testing.T) {
	snapshot, manifest, index := schema.Snapshot, schema.Manifest, schema.Index
	for _, c := range []struct {
		of             *schema.Kind
		old, new, want string
	}{
		{
			manifest, `"é"`, `"\e"`,
			`f:5:11: this is TOML 1.1, and the file must be 1.0; write \e and \x as \u with four digits [invalid-toml]`,
		},
		{
			snapshot, `"reproduced"`, `"pass"`,
			`f:3:12: in "verdict", "pass" is an old name: ` +
				`write "reproduced" (and "unreproduced" for "fail") [old-verdict]`,
		},
		{
			snapshot, `"reproduced"`, `"pending"`,
			`f:3:12: "verdict" must be "reproduced" or "unreproduced", found "pending" [bad-value]`,
		},
		{
			snapshot, `"stdout"`, `"stdot": 1, "stdout"`,
			`f:5:39: unknown key "stdot"; did you mean "stdout"? [unknown-key]`,
		},
		{
			snapshot, ` "stderr_tail": "",`, ``,
			`f:1:1: "stderr_tail" is missing from the document; add it [missing-key]`,
		},
		{
			snapshot, `2026-01-31T12:00:00Z`, `yesterday`,
			`f:6:16: "captured_at" must be a date and time such as "2026-01-31T12:00:00Z", ` +
				`found "yesterday" [bad-value]`,
		},
		{snapshot, `: 0`, `: "0"`, `f:4:14: "exit_code" must be an integer, found a string [wrong-type]`},

		{
			manifest, `layer = 1`, `layer = 2`,
			`f:8:2: layer = 2 needs a [layer2] table, found [layer1]; change the layer or the table [layer-table]`,
		},
		{
			manifest, `[layer1]`, "[layer2]\nimage = 'i'\n[layer1]",
			`f:8:2: layer = 1 takes only the [layer1] table; remove [layer2] [layer-table]`,
		},
		{manifest, "[layer1]\npage_url", "#", `f:3:9: layer = 1 needs a [layer1] table; add it [layer-table]`},
		{manifest, `layer = 1`, `layer = 4`, `f:3:9: "layer" must be 1, 2 or 3, found 4 [bad-value]`},
		{
			manifest, "[bug]\nproject = \"é\"\nissue = 1\nupstream_url", `#`,
			`f:1:1: "bug" is missing from the document; add it [missing-key]`,
		},
		{
			manifest, `layer = 1`, "layer = 1\ntitle = 2024-02-03",
			`f:4:9: "title" must be a string, found a date or time [wrong-type]`,
		},
		{manifest, `issue = 1`, `issue = -1`, `f:6:9: "issue" must be 0 or more, found -1 [bad-value]`},
		{
			manifest, `[layer1]`, "[layer1]\nexpected_verdict = 'fail'",
			`f:9:20: in "expected_verdict", "fail" is an old name: ` +
				`write "unreproduced" (and "reproduced" for "pass") [old-verdict]`,
		},

		{
			index, `"slug": "b"`, `"slug": "a"`,
			`f:3:10: the slug "a" is also on line 2; keep one entry [duplicate-slug]`,
		},
		{index, `, "verdict_url": "x:v"`, ``, `f:3:1: a layer 2 entry needs "verdict_url"; add it [verdict-url]`},
		{index, `"preview_url"`, `"page_url"`, `f:4:1: a layer 3 entry needs "verdict_url"; add it [verdict-url]`},
		{
			index, `"layer": 2`, `"layer": 1`,
			`f:3:109: a layer 1 entry has no snapshot; remove "verdict_url" [verdict-url]`,
		},
		{index, `"index": "v1"`, `"index": "v2"`, `f:1:11: "index" must be "v1", found "v2" [bad-value]`},
		{index, `"page_url": "x:a", `, ``, `f:2:1: "page_url" is missing from the entry; add it [missing-key]`},
		{
			index, `"preview_url"`, `"page_url": "x:c", "preview_url"`,
			`f:4:81: "page_url" is not allowed here [schema-rejects]`,
		},

		{schema.Recipe, `"T"`, `""`, `f:1:49: "title" must not be empty [bad-value]`},
		{schema.Preview, `"o/n"`, `5`, `f:1:16: "repository" must be a string, found 5 [wrong-type]`},
	} {
		testkit.Equal(t, c.want, check(t, c.of, strings.Replace(samples[c.of], c.old, c.new, 1)))
	}
}
