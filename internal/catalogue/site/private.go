package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// This file has the one rule for what stays private: what Git ignores, unless it is a build's product.

var (
	productExtensions = []string{".html", ".js", ".mjs", ".css", ".map", ".wasm", ".whl"}
	productDirs       = []string{"wheels", "guests", "_formicarium", "dist"}
)

// isProduct reports whether a build makes the file or directory with the given base name.
func isProduct(name string, isDir bool) bool {
	if isDir {
		return slices.Contains(productDirs, name)
	}
	return name == layout.Snapshot || slices.Contains(productExtensions, path.Ext(name))
}

// A privacy says why files of a tree stay private. It is safe for concurrent use.
type privacy struct {
	fsys     fs.FS
	root     string   // from the top of the checkout
	patterns []string // of include
	include  *gitignore.Matcher
	byName   func(name string) string // says why a path is private whatever Git does, or gives ""

	mu   sync.Mutex
	dirs map[string]*directory
	log  finding.Log // of the rules that could not be read
}

// A directory has what is needed to judge its entries.
type directory struct {
	path string
	why  string // it is private, or ""
	// own, in and below a directory of products, is the recipe's own directory, by whose rules a file is judged there.
	own *directory

	ignoreFiles []ignoreFile // those in force, the outermost first
	ignored     *gitignore.Matcher
}

type ignoreFile struct {
	dir     string // from the top of the checkout
	name    string // from the root
	content []byte
}

func newPrivacy(w *settings.Workspace, byName func(string) string) *privacy {
	lines := strings.Join(w.Include, "\n")
	// Given a directory, the library would start git, and read the user's own settings.
	p := &privacy{fsys: w.FS, include: gitignore.New(""), byName: byName, patterns: strings.Split(lines, "\n")}
	p.include.AddPatterns([]byte(lines), "")
	for _, fault := range p.include.Errors() {
		p.log.OK(fmt.Errorf("%s: in include, %w", layout.Settings, fault))
	}

	top := cmp.Or(disk.Checkout(w.Root), w.Root)
	p.root = disk.RelSlash(top, w.Root)
	root := &directory{path: ".", ignored: gitignore.New("")}
	for _, above := range slices.Backward(slices.Collect(disk.Upward(w.Root))) {
		if disk.Within(top, above) {
			p.readIgnoreFile(root, tree.Disk(above), ".", disk.RelSlash(w.Root, above))
		}
	}
	if p.root != "." {
		root.why = whyIgnored(p.match(root, ".", true))
	}
	p.dirs = map[string]*directory{".": root}
	return p
}

// readIgnoreFile puts in force for d the rules of a directory, which is at fromRoot, and in fsys at dir.
func (p *privacy) readIgnoreFile(d *directory, fsys fs.FS, dir, fromRoot string) {
	const name = ".gitignore"
	data, err := tree.ReadFile(fsys, path.Join(dir, name), document.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return
	} else if !p.log.OK(err) {
		d.why = "a .gitignore cannot be read"
	}
	scope, text := strings.TrimPrefix(path.Join("/", p.root, fromRoot), "/"), document.Text(data)
	if !bytes.Contains(text, []byte("\n")) { // Git would take lines that end in CR for one, and ignore nothing
		text = document.WithLF(text)
	}
	d.ignoreFiles = append(slices.Clip(d.ignoreFiles), ignoreFile{scope, path.Join(fromRoot, name), text})
	d.ignored = gitignore.New("")
	for _, f := range d.ignoreFiles {
		d.ignored.AddPatternsWithSource(f.content, f.dir, f.name)
	}
}

// why returns why the file or directory at a path from the root is private, or "". It need not exist.
func (p *privacy) why(name string, isDir bool) string {
	p.mu.Lock()
	parent := p.load(path.Dir(name))
	p.mu.Unlock()
	return p.judge(parent, name, isDir)
}

func (p *privacy) load(dir string) *directory {
	if d := p.dirs[dir]; d != nil {
		return d
	}
	parent := p.load(path.Dir(dir))
	d := *parent
	d.path = dir
	d.why = p.judge(parent, dir, true)
	if d.own == nil && isProduct(path.Base(dir), true) {
		const recipeDepth = 3
		parts := strings.Split(parent.path, "/")
		d.own = p.load(path.Join(parts[:min(len(parts), recipeDepth)]...))
	}
	if d.why == "" {
		p.readIgnoreFile(&d, p.fsys, dir, dir)
	}
	p.dirs[dir] = &d
	return &d
}

func (p *privacy) judge(parent *directory, name string, isDir bool) string {
	base, whyByName := path.Base(name), p.byName(name)
	// To include a directory is not to include its .env.
	isNamed := whyByName == "" || p.include.MatchPath(base, isDir) || p.includeMentions(base)
	if p.include.MatchPath(name, isDir) && isNamed && base != ".git" {
		return ""
	} else if why := cmp.Or(parent.why, whyByName); why != "" || isProduct(base, isDir) {
		return why
	}
	m := p.match(parent, base, isDir)
	if parent.own != nil &&
		(!m.Ignored || strings.Trim(path.Base(m.Pattern), "*") == "" || p.match(parent, ".", true).Ignored) {
		m = p.match(parent.own, base, isDir) // no rule singles it out among the products
	}
	return whyIgnored(m)
}

// match returns what Git makes of an entry of d.
func (p *privacy) match(d *directory, entry string, isDir bool) gitignore.MatchResult {
	name := path.Join(p.root, d.path, entry)
	if isDir {
		name += "/"
	}
	return d.ignored.MatchDetail(name)
}

func whyIgnored(m gitignore.MatchResult) string {
	if !m.Ignored {
		return ""
	}
	return fmt.Sprintf("%s:%d ignores %s", m.Source, m.Line, finding.Quote(m.Pattern))
}

// IncludeCure says how to bring in the file at a path from the root.
func IncludeCure(name string) string {
	pattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	return fmt.Sprintf("if it may be public, add include = [%q] to %s", pattern, layout.Settings)
}

// leadsToIncluded reports whether a pattern names a directory on its way to a file, so that it must be entered.
func (p *privacy) leadsToIncluded(e fs.DirEntry) bool {
	return e.IsDir() && p.includeMentions("/"+e.Name()+"/")
}

// includeMentions reports whether a pattern of include has the text. Its start counts as a slash.
func (p *privacy) includeMentions(text string) bool {
	return slices.ContainsFunc(p.patterns, func(pattern string) bool { return strings.Contains("/"+pattern, text) })
}
