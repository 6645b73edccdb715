package testkit

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

// Snapshot is a valid verdict.json.
const Snapshot = `{"contract": "v1", "verdict": "reproduced", "exit_code": 0, "image_tag": "example/image:1",
"image_digest": "", "captured_at": "2026-01-31T12:00:00Z", "stdout": "", "stderr_tail": ""}`

// FixedSnapshot is one that says "unreproduced".
var FixedSnapshot = strings.NewReplacer(`"reproduced"`, `"unreproduced"`, ": 0", ": 1").Replace(Snapshot)

// Hostile is output that must stay text in every form.
const Hostile = "<script>x</script> | `a` \x1b[2J\n::error::no\n"

// MetaTag is the least that lint takes for a page.
const MetaTag = `<meta name="vivarium-contract" content="v1">`

// RandomTree returns a small catalogue with up to the given number of faults, and its slugs.
func RandomTree(rng *rand.Rand, faults int) (files Files, slugs []string) {
	files = Files{"docs/site/_data/projects.json": `{"projects": {"a": {}, "b": {}}}`, "genindex.toml": "[redirects]\n",
		".env": "secret"}
	var dirs []string
	for i := range 2 + rng.IntN(4) {
		slug := fmt.Sprintf("%c-%d", 'a'+i%2, i+1)
		dir := fmt.Sprintf("src/layer%d_x/%s/", 1+rng.IntN(3), slug)
		slugs = append(slugs, slug)
		dirs = append(dirs, dir)
		for name, content := range map[string]string{
			"README.md": "# " + slug, "recipe.json": `{"schema_version": 1, "language": "python"}`,
			"index.html": MetaTag + slug,
			"Dockerfile": "FROM a:1\nCMD x", "trace.url": "https://example.com/", "verdict.json": Snapshot,
		} {
			files[dir+name] = content
		}
		for _, extra := range []string{"i18n.ja.json", "index.ja.html", "coi-serviceworker.js", "_formicarium/a.js",
			"pkg/a b.wasm", "pkg/index.html", "target/x", ".hidden", "../_shared/a.js", "../_assets/b.js"} {
			if rng.IntN(3) == 0 {
				files[filepath.ToSlash(filepath.Clean(dir+extra))] = filepath.Base(extra)
			}
		}
	}
	for i := range rng.IntN(faults + 1) {
		n := rng.IntN(len(dirs))
		dir, slug := dirs[n], slugs[n]
		redirect := func(from, to string) Files {
			if strings.Contains(files["genindex.toml"], from) {
				return nil
			}
			return Files{"genindex.toml": files["genindex.toml"] + fmt.Sprintf("%q = %q\n", from, to)}
		}
		choices := []Files{
			{dir + "data": "-> /etc"}, {dir + "data": "-> nowhere"}, {dir + "data": "-> ."},
			{dir + "data": "-> ../../../.env"}, {dir + "data": "-> README.md"},
			{dir + "recipe.json": "{"}, {dir + "recipe.json": `{"schema_version": 1, "language": "pyton"}`},
			{dir + "README.md": "# The same"},
			{dir + "README.md": "# TODO: x"}, {dir + "verdict.json": strings.Replace(Snapshot, ": 0", ": 1", 1)},
			{dir + "preview.json": "{}"},
			{"src/layer1_x/_shared/link": "-> nowhere"}, {"src/layer2_x/_shared/a.js": "another"}, {
				"docs/site/_data/projects.json": `{"projects": {"a": {}}}`,
			},
			redirect(fmt.Sprint("old/", i), slug), redirect("a/index.html", slug), redirect("a/1", slug),
			redirect("old/x", "nothing"),
		}
		maps.Copy(files, choices[rng.IntN(len(choices))])
	}
	return files, slugs
}

// Dir writes the files into a new directory, and returns that.
func (files Files) Dir(t testing.TB) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			Symlink(t, target, path)
		} else {
			Write(t, path, content)
		}
	}
	return root
}

// Unreadable returns fsys with one file or directory that cannot be opened, which
// no mode brings about for root.
func Unreadable(fsys fs.FS, name string) fs.FS { return unreadable{fsys.(fs.ReadLinkFS), name} }

type unreadable struct {
	fs.ReadLinkFS
	name string
}

func (u unreadable) Open(name string) (fs.File, error) {
	if name == u.name {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return u.ReadLinkFS.Open(name)
}

// Guest returns a valid guest with a role. One that is not accepted leaves its recipe pending.
func Guest(role string, isAccepted bool) string {
	commit, sum := `"`+strings.Repeat("a", 40)+`"`, `"`+strings.Repeat("b", 64)+`"`
	guest := `{"role": "` + role +
		`", "tool": "t", "repository": "https://github.com/o/t", "fixture": "f", "commit": ` + commit
	if isAccepted {
		guest += fmt.Sprintf(
			`, "accepted": {"commit": %s, "versionOrName": "1", "buildKey": %s, "elfSha256": `+
				`%[2]s, "buildInfoSha256": %[2]s}`, commit, sum)
	}
	return guest + "}"
}
