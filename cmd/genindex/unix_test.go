//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

const abacus = "src/layer1_wasm/abacus-42"

var bothOutputs = []string{"projects.json", "recipes.json"}

func shell(t *testing.T, dir string, wantCode int, script string) testkit.Output {
	t.Helper()
	return testkit.Run(t, dir, wantCode, exec.Command("sh", "-c", script))
}

func stat(t *testing.T, path ...string) fs.FileInfo {
	t.Helper()
	info, err := os.Lstat(filepath.Join(path...))
	testkit.Must(t, err)
	return info
}

func TestHostileInputs(t *testing.T) {
	fifo := func(path string) error { return syscall.Mkfifo(path, 0o666) }
	link := func(target string) func(string) error {
		return func(path string) error { return os.Symlink(target, path) }
	}
	content := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o666) }
	}
	huge := func(path string) error { return cmp.Or(content("{")(path), os.Truncate(path, 1<<30)) }

	for _, c := range []struct {
		path    string
		create  func(string) error
		command string
		code    int
		mention string
	}{
		{abacus + "/README.md", fifo, "check", 1, "README.md is a FIFO"},
		{abacus + "/README.md", link("../../../../x"), "", 1, "leads out of the root"},
		{abacus + "/README.md", content(strings.Repeat("- ", 1<<19) + "x\n# Title\n"), "", 1, "limit of"},
		{abacus + "/recipe.json", fifo, "validate", 1, "is a FIFO"},
		{abacus + "/recipe.json", huge, "", 1, "limit of 1 MiB"},
		{abacus + "/recipe.json", link("none"), "validate", 1, "dangling"},
		{abacus + "/roundtrip.json", content(strings.Repeat("[", 10000)), "", 1, "limit of 64 levels"},
		{abacus + "/verdict.json", huge, "validate", 1, "limit of 100 MiB"},
		{"docs/site/_data/projects.json", huge, "", 1, "limit of 16 MiB"},
		{api + "/recipes.schema.json", fifo, "", 1, "is a FIFO"},
		{"genindex.toml", fifo, "", 2, "is a FIFO"},
		{recipes, fifo, "check", 2, "not a regular file"},
		{recipes, huge, "check", 1, "limit of 128 MiB"},
		{recipes, link("../../../../../x"), "", 2, "leads out of the root"},
		{recipes, link("../../../../" + abacus + "/README.md"), "", 2, "would replace an input"},
		{recipes, link("projects.json"), "", 2, "both outputs"},
	} {
		t.Run(c.path+" "+c.mention, func(t *testing.T) {
			t.Parallel()
			root := example(t)
			old := testkit.Read(t, root, projects)
			testkit.Must(t, os.RemoveAll(filepath.Join(root, c.path)))
			testkit.Must(t, c.create(filepath.Join(root, c.path)))
			out := genindex(t, root, c.code, append(strings.Fields(c.command), "--exclude=quill*")...)
			testkit.Contains(t, out.Stderr, c.mention)
			testkit.Equal(t, old, testkit.Read(t, root, projects))
		})
	}
}

func TestNamesStayText(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("on macOS, a file's name must be UTF-8")
	}
	root := example(t)
	testkit.Write(t, filepath.Join(root, "src/layer1_wasm/a\n::error::%\x1b[2J\xff/recipe.json"),
		`{"schema_version": 1, "language": "c", "title": "T", "\n::error::\u001b[2J": 1}`)
	for format, lines := range map[string]int{"text": 2, "github": 2, "json": 18} {
		out := genindex(t, root, 1, "--quiet", "--format", format)
		all := out.Stdout + out.Stderr
		if strings.Count(all, "\n") != lines || strings.ContainsAny(all, "\x1b") || !utf8.ValidString(all) {
			t.Errorf("%s: %q", format, all)
		}
	}
}

func TestModesAndLinks(t *testing.T) {
	root := example(t)
	removeIndex(t, root)
	shell(t, root, 0, "umask 022; genindex")
	first := stat(t, root, recipes)
	testkit.Equal(t, 0o644, first.Mode())

	testkit.Write(t, filepath.Join(root, api, ".genindex-killed.tmp"), "half")
	genindex(t, root, 0)
	if again := stat(t, root, recipes); !os.SameFile(first, again) || !first.ModTime().Equal(again.ModTime()) {
		t.Error("a current file was touched")
	}
	testkit.Equal(t, bothOutputs, testkit.Names(t, filepath.Join(root, api)))

	shell(t, root, 0, "cd "+api+" && chmod 660 recipes.json && "+
		"mv projects.json ../p.json && ln -s ../p.json projects.json && umask 077 && genindex --repo a/b")
	testkit.Equal(t, 0o660, stat(t, root, recipes).Mode())
	testkit.Equal(t, fs.ModeSymlink, stat(t, root, projects).Mode().Type())
	testkit.Contains(t, testkit.Read(t, root, api, "../p.json"), "https://a.github.io/b/")
}

func TestFullDiskLeavesTheOldPair(t *testing.T) {
	root := example(t)
	old := readIndex(t, root)
	// The limit lets the first file through, and stops the second.
	edit(t, filepath.Join(root, "docs/site/_data/projects.json"), "Decimal", strings.Repeat("long ", 50_000))
	out := shell(t, root, 2, "ulimit -f 64; genindex --repo a/b")
	testkit.Contains(t, out.Stderr, "cannot write", "projects.json: file too large")
	testkit.Equal(t, old, readIndex(t, root))
	testkit.Equal(t, bothOutputs, testkit.Names(t, filepath.Join(root, api)))
}

// slowToWrite returns a tree that spends much of its run on writing, and its
// index for each of two repositories.
func slowToWrite(t *testing.T) (root string, versions [2][2]string) {
	t.Helper()
	root = example(t)
	edit(t, filepath.Join(root, abacus, "roundtrip.json"), "Shows", strings.Repeat("x", 900_000))
	for i := range versions {
		genindex(t, root, 0, "--repo", fmt.Sprint("a/", i))
		versions[i] = readIndex(t, root)
	}
	return root, versions
}

func TestKillLeavesEachFileWhole(t *testing.T) {
	root, versions := slowToWrite(t)
	start := time.Now()
	genindex(t, root, 0, "--repo", "a/0")
	run := time.Since(start)
	for i := range 60 {
		cmd := exec.Command("genindex", "--root", root, "--repo", fmt.Sprint("a/", i%2))
		testkit.Must(t, cmd.Start())
		time.Sleep(run * time.Duration(i) / 50)
		_ = cmd.Process.Kill() // it may have finished
		_ = cmd.Wait()
		for file, got := range readIndex(t, root) {
			if got != versions[0][file] && got != versions[1][file] {
				t.Fatalf("kill %d has damaged file %d", i, file)
			}
		}
	}
	genindex(t, root, 0)
	testkit.Equal(t, bothOutputs, testkit.Names(t, filepath.Join(root, api)))
}

func TestRunsAtOnceAllSucceed(t *testing.T) {
	root, versions := slowToWrite(t)
	for round := range 8 {
		var waits []func(int) testkit.Output
		for range 4 {
			waits = append(waits, testkit.Start(t, root, exec.Command("genindex", "--repo", fmt.Sprint("a/", round%2))))
		}
		for _, wait := range waits {
			wait(0)
		}
		if readIndex(t, root) != versions[round%2] {
			t.Fatal("the index is damaged")
		}
		testkit.Equal(t, bothOutputs, testkit.Names(t, filepath.Join(root, api)))
	}
}

func TestValidateGoesOnPastWhatItCannotRead(t *testing.T) {
	root := example(t)
	edit(t, filepath.Join(root, abacus, "recipe.json"), "{", "{,")
	// No path this long can be opened, even by root.
	dir, err := os.OpenRoot(root)
	testkit.Must(t, err)
	defer dir.Close()
	testkit.Must(t, dir.MkdirAll(strings.Repeat(strings.Repeat("d", 200)+"/", 22), 0o777))
	out := genindex(t, root, 2, "validate")
	testkit.Contains(t, out.Stderr, "recipe.json:1:2: error: ")
	testkit.Equal(t, true, strings.HasSuffix(out.Stderr, "file name too long\n"))
}
