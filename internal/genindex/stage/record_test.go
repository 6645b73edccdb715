//go:build unix

package stage_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/tree"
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
		"about.html":                   "",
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
		"about.html", "repro/../about.html", "repro/out/a", "repro/in/a",
		outside + "/a", "repro/../" + disk.Rel(out, outside) + "/a",
	} {
		forged += fmt.Sprintf("%q: %q,", name, empty)
	}
	record := testkit.Read(t, out, ".genindex-staged.json")
	testkit.Write(t, out+"/.genindex-staged.json", strings.Replace(record, `"files": {`, forged, 1))

	testkit.Contains(t, stageInto(t, sample.Open(t, nil), out).Summary, ", 1 removed")
	for name, want := range map[string]bool{
		"about.html":                   true,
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

// A stoppingFS lets only so many files be opened once staging has begun to write, as if the disk were then full.
type stoppingFS struct {
	tree.Disk
	site string
	left *atomic.Int32
}

func (s stoppingFS) Open(name string) (fs.File, error) {
	if journals, _ := filepath.Glob(s.site + "/.genindex-staging-*"); journals != nil && s.left.Add(-1) < 0 {
		return nil, syscall.ENOSPC
	}
	return s.Disk.Open(name)
}

func TestRunThatIsStoppedLeavesNothingForGood(t *testing.T) {
	after, once := sample.Open(t, files{torn: sample.Gone}), t.TempDir()
	stageInto(t, after, once)
	for opened := range int32(20) {
		w := sample.Open(t, files{abacus + "/data/deep/a.txt": "", abacus + "/data/b.txt": "", comma + "/new.txt": ""})
		out, left := t.TempDir(), new(atomic.Int32)
		left.Store(opened)
		w.FS = stoppingFS{tree.Disk(w.Root), out, left}
		_, err := stage.Request{Dir: out}.Run(w)
		testkit.Fails(t, err, "no space left")
		stageInto(t, after, out)
		testkit.Equal(t, contents(t, once), contents(t, out))
	}
}

func TestRunThatIsKilledInTheMiddleOfAFileLeavesNothingForGood(t *testing.T) {
	w, once := sample.Open(t, nil), t.TempDir()
	stageInto(t, w, once)
	out := files{
		".genindex-staging-1.jsonl": `{"name": "repro/gone/1/a", "sum": "0"}` + "\n" + `{"name": "repro/go`,

		"repro/gone/1/.genindex-0123456789abcdef.tmp": "half",
	}.Dir(t)
	stageInto(t, w, out)
	testkit.Equal(t, contents(t, once), contents(t, out))
}

func TestRunsMayOverlapWithLeftoversToRemove(t *testing.T) {
	before := files{abacus + "/file": "", abacus + "/dir/a": ""}
	after := files{abacus + "/file/a": "", abacus + "/dir": ""}
	for i := range 30 {
		before[fmt.Sprintf("%s/%d/old", abacus, i)] = ""
		after[fmt.Sprintf("%s/%d/new", abacus, i)] = ""
	}
	old, w, once := sample.Open(t, before), sample.Open(t, after), t.TempDir()
	stageInto(t, w, once)
	for range 20 {
		out := t.TempDir()
		stageInto(t, old, out)
		var runs sync.WaitGroup
		for range 3 {
			runs.Go(func() {
				_, err := stage.Request{Dir: out}.Run(w)
				testkit.Fails(t, err, "")
			})
		}
		runs.Wait()
		testkit.Equal(t, contents(t, once), contents(t, out))
	}
}
