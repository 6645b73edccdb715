package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// TestMain puts this program on the PATH of every test, as genindex.
func TestMain(m *testing.M) {
	if !testkit.ActsAsCommand() {
		testkit.ForgetGitHub()
	}
	testscript.Main(m, map[string]func(){"genindex": main})
}

// TestScripts runs testdata/script. Each script starts in a copy of the example
// catalogue, $API is the directory of its index, and $GOOD is the original of that.
func TestScripts(t *testing.T) {
	catalogue := testkit.Repo("testdata/catalogue")
	testscript.Run(t, testscript.Params{
		Dir:                 testkit.Repo("testdata/script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Cd = filepath.Join(env.WorkDir, "tree")
			env.Setenv("API", api)
			env.Setenv("GOOD", filepath.Join(catalogue, api))
			return os.CopyFS(env.Cd, os.DirFS(catalogue))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// "exits N program args..." runs a program that must exit with N.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := strconv.Itoa(testkit.ExitCode(ts.Exec(args[1], args[2:]...))); got != args[0] {
					ts.Fatalf("exit code %s, want %s", got, args[0])
				}
			},
			// "replace file old new" edits a file.
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				before := ts.ReadFile(args[0])
				if !strings.Contains(before, args[1]) {
					ts.Fatalf("%s does not hold %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(before, args[1], args[2])), 0o666))
			},
		},
	})
}

const (
	api      = "docs/site/public/api"
	recipes  = api + "/recipes.json"
	projects = api + "/projects.json"
)

func genindex(t *testing.T, dir string, wantCode int, args ...string) testkit.Output {
	t.Helper()
	return testkit.Run(t, dir, wantCode, exec.Command("genindex", args...))
}

func example(t *testing.T) string { return testkit.Copy(t, testkit.Repo("testdata/catalogue")) }

func vivarium(t *testing.T) string { return testkit.Copy(t, testkit.Vivarium(t)) }

func edit(t *testing.T, path, old, replacement string) {
	t.Helper()
	testkit.Write(t, path, strings.ReplaceAll(testkit.Read(t, path), old, replacement))
}

func removeIndex(t *testing.T, root string) {
	t.Helper()
	testkit.Must(t, errors.Join(os.Remove(filepath.Join(root, recipes)), os.Remove(filepath.Join(root, projects))))
}

// readIndex returns the content of both outputs.
func readIndex(t *testing.T, root string) [2]string {
	t.Helper()
	return [2]string{testkit.Read(t, root, recipes), testkit.Read(t, root, projects)}
}
