//go:build unix

package builddir

import (
	"os"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func dirOf(t *testing.T, files testkit.Files, omit ...string) Dir {
	t.Helper()
	return Dir{Dockerfile: files.Dir(t) + "/Dockerfile", Omit: omit}
}

func TestWithheld(t *testing.T) {
	const all = "FROM a\nCOPY . /"
	for name, c := range map[string]struct {
		files testkit.Files
		want  []string
	}{
		"all are taken":  {testkit.Files{"Dockerfile": all}, []string{"a.log", "lib/a.key"}},
		"one is taken":   {testkit.Files{"Dockerfile": "FROM a\nCOPY repro.sh lib /"}, []string{"lib/a.key"}},
		"one is ignored": {testkit.Files{"Dockerfile": all, ".dockerignore": "*.log"}, []string{"lib/a.key"}},
		"only Podman ignores one": {
			testkit.Files{"Dockerfile": all, ".containerignore": "*.log"}, []string{"a.log", "lib/a.key"},
		},
		"BuildKit has other rules": {
			testkit.Files{"Dockerfile": all, ".dockerignore": "*", "Dockerfile.dockerignore": "lib"}, []string{"a.log"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, c.want, dirOf(t, c.files, ".dockerignore", "a.log", "lib/a.key").Withheld())
		})
	}
}

func TestSumChangesWithWhatTheBuildGetsAndWithNothingElse(t *testing.T) {
	files := testkit.Files{"Dockerfile": "FROM a", "run.sh": "a\n", "link": "-> run.sh", "a.key": "", "notes": ""}
	sumAfter := func(change func(d *Dir)) string {
		d := dirOf(t, files, "a.key")
		change(&d)
		sum, err := d.Sum(func(name string) bool { return name == "notes" })
		testkit.Must(t, err)
		return sum
	}
	write := func(name, content string) func(*Dir) {
		return func(d *Dir) { testkit.Write(t, d.Path()+"/"+name, content) }
	}
	before := sumAfter(func(*Dir) {})
	for name, c := range map[string]struct {
		change  func(*Dir)
		matters bool
	}{
		"a content":  {write("run.sh", "b\n"), true},
		"a new file": {write("lib/a", ""), true},
		"a name":     {func(d *Dir) { testkit.Must(t, os.Rename(d.Path()+"/link", d.Path()+"/other")) }, true},
		"a run bit":  {func(d *Dir) { testkit.Must(t, os.Chmod(d.Path()+"/run.sh", 0o755)) }, true},
		"an include": {func(d *Dir) { d.Omit = nil }, true},

		"a private file":          {write("a.key", "new"), false},
		"a file that is left out": {write("notes", "new"), false},
		"the umask":               {func(d *Dir) { testkit.Must(t, os.Chmod(d.Path()+"/run.sh", 0o600)) }, false},
		"a checkout's line ends": {func(d *Dir) {
			write("run.sh", "a\r\n")(d)
			d.ToLF = []string{"run.sh"}
		}, false},
	} {
		if got := sumAfter(c.change) != before; got != c.matters {
			t.Errorf("after %s, the sum has changed: %t", name, got)
		}
	}
}

func TestBuildIsAsFromACleanCheckout(t *testing.T) {
	const lf, crlf = "#!/bin/sh\na\n", "#!/bin/sh\r\na\r\n"
	d := dirOf(t, testkit.Files{
		"Dockerfile": "FROM a\nCOPY app /", ".gitattributes": "wanted.sh eol=crlf",
		"app/converted.sh": lf, "app/wanted.sh": lf, "app/committed": crlf, "app/fixture.txt": "a\r\n",
		"unused.sh": crlf,
	}, ".git")
	testkit.Commit(t, d.Path())
	testkit.Write(t, d.Path()+"/app/converted.sh", crlf+"edited\r\n")
	testkit.Write(t, d.Path()+"/app/wanted.sh", crlf)
	testkit.Write(t, d.Path()+"/app/new.sh", "a\r\n")

	d, scripts, err := d.AsCleanCheckout()
	testkit.Must(t, err)
	testkit.Equal(t, []string{"app/new.sh", "app/committed"}, scripts)
	built := t.TempDir() + "/built"
	testkit.Must(t, d.CopyTo(built))
	for name, want := range map[string]string{
		"converted.sh": lf + "edited\n", "wanted.sh": crlf, "fixture.txt": "a\r\n",
	} {
		testkit.Equal(t, want, testkit.Read(t, built, "app", name))
	}
}

func TestDockerfilePastItsLimitIsRefused(t *testing.T) {
	dir := testkit.Files{"Dockerfile": strings.Repeat("\n", int(document.MaxDockerfile)+1)}.Dir(t)
	_, _, err := Dir{Dockerfile: dir + "/Dockerfile"}.AsCleanCheckout()
	testkit.Fails(t, err, "limit of 256 KiB")
}
