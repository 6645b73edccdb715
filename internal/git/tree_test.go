//go:build unix

package git

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// ignored returns the rule for each of the files that Git ignores.
func ignored(t *testing.T, root string, names ...string) (map[string]string, error) {
	t.Helper()
	tree, err := Open(root)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	rules := map[string]string{}
	for _, name := range names {
		rule, err := tree.Ignores(name, false)
		if err != nil {
			return nil, err
		}
		if rule != "" {
			rules[name] = rule
		}
	}
	return rules, nil
}

func wantIgnored(t *testing.T, root string, public []string, want map[string]string) {
	t.Helper()
	got, err := ignored(t, root, slices.Concat(public, slices.Sorted(maps.Keys(want)))...)
	testkit.Must(t, err)
	testkit.Equal(t, want, got)
}

func TestEverySourceOfRulesCountsAndATrackedFileIsNeverIgnored(t *testing.T) {
	home := testkit.Files{"git/ignore": "own.txt"}.Dir(t)
	t.Setenv("XDG_CONFIG_HOME", home)
	root := testkit.Files{
		".gitignore": "*.log\n!kept.log", "a/in.log": "", "a/out.log": "", "a/kept.log": "", "a/OUT2.LOG": "",
		"a/own.txt": "", "a/local.txt": "", "a/:(top)é*.txt": "",
	}.Dir(t)
	testkit.Git(t, root, "init")
	testkit.Git(t, root, "config", "core.ignorecase", "true")
	testkit.Git(t, root, "add", "--force", "a/in.log")
	testkit.Write(t, root+"/.git/info/exclude", "local.txt")
	// A hook passes these on.
	t.Setenv("GIT_DIR", t.TempDir())
	t.Setenv("GIT_INDEX_FILE", t.TempDir()+"/index")

	wantIgnored(t, root, []string{"a/in.log", "a/kept.log", "a/:(top)é*.txt"}, map[string]string{
		"a/out.log":   `.gitignore:1 ignores "*.log"`,
		"a/OUT2.LOG":  `.gitignore:1 ignores "*.log"`,
		"a/local.txt": `.git/info/exclude:1 ignores "local.txt"`,
		"a/own.txt":   home + `/git/ignore:1 ignores "own.txt"`,
	})
}

func TestCloneOrSubmoduleIsAskedForItself(t *testing.T) {
	files := testkit.Files{".gitignore": "*.txt\nhidden", "a.txt": ""}
	for _, dir := range []string{"module", "clone", "hidden"} {
		maps.Copy(files, testkit.Files{dir + "/.gitignore": "*.key", dir + "/a.key": "", dir + "/a.txt": ""})
	}
	root := files.Dir(t)
	for _, dir := range []string{"module", "clone", "hidden"} {
		testkit.Commit(t, root+"/"+dir)
	}
	testkit.Git(t, root, "init")
	testkit.Git(t, root, "add", "module")
	wantIgnored(t, root, []string{"module/a.txt", "clone/a.txt"}, map[string]string{
		"module/a.key": `module/.gitignore:1 ignores "*.key"`,
		"clone/a.key":  `clone/.gitignore:1 ignores "*.key"`,
		"hidden/a.txt": `.gitignore:2 ignores "hidden"`,
	})
}

func TestRulesStartAtTheTopOfTheCheckout(t *testing.T) {
	own := map[string]string{"b.key": `.gitignore:1 ignores "b.key"`}
	both := map[string]string{"b.key": own["b.key"], "a.key": `../.gitignore:1 ignores "/tree/a.key"`}
	for name, c := range map[string]struct {
		outerRule, checkout string
		want                map[string]string
	}{
		"below the top":      {"/tree/a.key", "git", both},
		"under Sapling":      {"/tree/a.key", "sapling", both},
		"in no checkout":     {"/tree/a.key", "", own},
		"ignored as a whole": {"*", "git", own},
	} {
		t.Run(name, func(t *testing.T) {
			top := testkit.Files{
				".gitignore": c.outerRule, "tree/.gitignore": "b.key", "tree/a.key": "", "tree/b.key": "",
			}.Dir(t)
			switch c.checkout {
			case "git":
				testkit.Git(t, top, "init")
			case "sapling":
				testkit.Write(t, top+"/.sl/store", "")
			}
			temporary := t.TempDir()
			t.Setenv("TMPDIR", temporary)
			wantIgnored(t, top+"/tree", []string{"a.key"}, c.want)
			testkit.Equal(t, nil, testkit.Names(t, temporary))
		})
	}
}

func TestNoAnswerIsAnError(t *testing.T) {
	for said, files := range map[string]testkit.Files{
		"unable to access 'a/.gitignore'": {"a/.gitignore": "-> rules", "a/rules": "*.key", "a/a.key": ""},
		"not a git repository":            {".git": "gitdir: nowhere", "a/a.key": ""},
	} {
		_, err := ignored(t, files.Dir(t), "a/a.key")
		testkit.Fails(t, err, "cannot ask Git")
		testkit.Contains(t, strings.Join(finding.FailureOf(err).Evidence, "\n"), said)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := ignored(t, t.TempDir(), "a.key")
	testkit.Fails(t, err, "git is not on PATH; install Git")
}

func TestCRLFFiles(t *testing.T) {
	const lf, crlf = "a\n", "a\r\n"
	top := testkit.Files{
		".gitattributes": "*.bat eol=crlf", "a/converted": lf, "a/committed": crlf, "a/clean": lf, "a/wanted.bat": lf,
		"a/module/converted": lf, "other": crlf,
	}.Dir(t)
	testkit.Commit(t, top+"/a/module")
	testkit.Commit(t, top)
	for _, name := range []string{"converted", "wanted.bat", "new", "module/converted"} {
		testkit.Write(t, top+"/a/"+name, crlf)
	}
	tree, err := Open(top)
	testkit.Must(t, err)
	defer tree.Close()
	files, err := tree.CRLFFiles("a")
	testkit.Must(t, err)
	testkit.Equal(t, []CRLFFile{
		{"new", false}, {"committed", false}, {"converted", true}, {"module/converted", true},
	}, files)
}
