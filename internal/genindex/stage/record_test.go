//go:build unix

package stage_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

// contents returns the files below dir, and its directories with a slash.
func contents(t *testing.T, dir string) files {
	t.Helper()
	all := files{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			all[name+"/"] = ""
		} else if err == nil {
			all[name] = testkit.Read(t, dir, name)
		}
		return err
	}))
	return all
}

func TestStagingAgainGivesWhatStagingOnceWould(t *testing.T) {
	trees := []files{
		nil,
		{
			abacus + "/data/deep/a.txt": "",
			comma + "/i18n.ja.json":     "{}",
			"genindex.toml":             "[redirects]\n'abacus/1' = 'abacus-locale-comma'",
		},
		{abacus + "/data": "now a file", comma + "/i18n.ja.json": "{}", comma + "/index.ja.html": "translated"},
		sample.Join(sample.Another("abacus-1", `"language": "c"`), files{torn: sample.Gone}),
	}
	for _, after := range trees {
		w, once := sample.Open(t, after), t.TempDir()
		stageInto(t, w, once)
		for _, before := range trees {
			twice := t.TempDir()
			stageInto(t, sample.Open(t, before), twice)
			stageInto(t, w, twice)
			testkit.Equal(t, contents(t, once), contents(t, twice))
		}
	}
}

func TestStageRemovesNothingOfAnothers(t *testing.T) {
	outside := files{"a": ""}.Dir(t)
	out := files{
		"index.html":                   "",
		"own/a":                        "",
		"repro/abacus/42/verdict.json": "",
		"repro/out":                    "-> " + outside,
		"repro/in":                     "-> ../own",
	}.Dir(t)
	stageInto(t, sample.Open(t, files{abacus + "/changed.txt": "", abacus + "/gone.txt": ""}), out)
	testkit.Write(t, out+"/repro/abacus/42/changed.txt", "by another")
	const empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	forged := `"files": {`
	for _, name := range []string{
		"index.html", "repro/../index.html", "repro/out/a", "repro/in/a",
		outside + "/a", "repro/../" + disk.Rel(out, outside) + "/a",
	} {
		forged += fmt.Sprintf("%q: %q,", name, empty)
	}
	record := testkit.Read(t, out, ".genindex-staged.json")
	testkit.Write(t, out+"/.genindex-staged.json", strings.Replace(record, `"files": {`, forged, 1))

	testkit.Contains(t, stageInto(t, sample.Open(t, nil), out).Summary, ", 1 removed")
	for name, want := range map[string]bool{
		"index.html":                   true,
		"own/a":                        true,
		"repro/out/a":                  true,
		"repro/abacus/42/verdict.json": true,
		"repro/abacus/42/changed.txt":  true,
		"repro/abacus/42/gone.txt":     false,
	} {
		testkit.Equal(t, fmt.Sprint(name, want), fmt.Sprint(name, disk.Exists(out, name)))
	}
}

func TestRecordThatCannotBeReadIsRefused(t *testing.T) {
	for _, content := range []string{"", "{", `{"version": 2}`} {
		out := files{".genindex-staged.json": content}.Dir(t)
		_, err := stage.Request{Dir: out}.Run(sample.Open(t, nil))
		testkit.Contains(t, fmt.Sprint(err), "build the site afresh")
		testkit.Equal(t, 1, len(testkit.Names(t, out)))
	}
}
