package git

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Tree asks Git about the files in and below one directory. Its paths start there, and have no links.
// It is safe for concurrent use. It must be closed after each batch of questions.
type Tree struct {
	root string

	mu     sync.Mutex
	owners map[string]*owner // by the path of a directory
	listed map[string]bool   // the paths at and below which Git has listed what is not ignored
	public map[string]bool   // what it has listed, and the directories above that
}

// An owner is the repository that answers for a directory. That may be a submodule, or a clone within the tree.
type owner struct {
	repository
	rules *ruleFinder // nil while it is not running
}

// Open returns the tree at an absolute, link-free path.
//
// One that is in no Git checkout is judged as if it were one, and so is one that its checkout ignores as a whole.
func Open(root string) (*Tree, error) {
	top := cmp.Or(disk.Checkout(root), root)
	r := repository{dir: top, isStandalone: !disk.Exists(top, ".git")}
	if top != root {
		_, said, err := r.run("check-ignore", "--quiet", "--", "./"+disk.RelSlash(top, root))
		exit, hasExited := errors.AsType[*exec.ExitError](err)
		if err == nil {
			r = repository{dir: root, isStandalone: true}
		} else if !hasExited || exit.ExitCode() != 1 { // 1 says that it is not ignored
			return nil, errNoAnswer(err, said)
		}
	}
	owners := map[string]*owner{".": {repository: r}}
	return &Tree{root: root, owners: owners, listed: map[string]bool{}, public: map[string]bool{".": true}}, nil
}

// IsInCheckout reports whether the tree has a Git checkout that answers for it.
func (t *Tree) IsInCheckout() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.owners["."].isStandalone
}

// Close ends the programs that are running for the tree.
func (t *Tree) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, o := range t.owners {
		if o.rules != nil {
			o.rules.close()
			o.rules = nil
		}
	}
}

// Ignores returns the rule by which Git ignores a file or a directory, or "". What is tracked, or holds
// something that is, is never ignored. The first question about a directory is the quickest way to all below it.
func (t *Tree) Ignores(name string, isDir bool) (rule string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.public[name] {
		return "", nil
	}
	o, err := t.ownerOf(path.Dir(name))
	if err != nil {
		return "", err
	}
	if err := t.list(o, name); err != nil || t.public[name] {
		return "", err
	}
	return t.ask(o, name, isDir)
}

// RuleFor is [Tree.Ignores] by the rules alone, whatever is tracked. The path need not exist.
func (t *Tree) RuleFor(name string, isDir bool) (rule string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	o, err := t.ownerOf(path.Dir(name))
	if err != nil {
		return "", err
	}
	return t.ask(o, name, isDir)
}

// ownerOf returns the repository that answers for the entries of a directory.
// A clone that is ignored is not asked, since all of it is private.
func (t *Tree) ownerOf(dir string) (*owner, error) {
	if o := t.owners[dir]; o != nil {
		return o, nil
	}
	o, err := t.ownerOf(path.Dir(dir))
	if err != nil {
		return nil, err
	}
	if disk.Exists(t.root, dir+"/.git") {
		if o, err = t.enter(o, dir); err != nil {
			return nil, err
		}
	}
	t.owners[dir] = o
	return o, nil
}

// enter returns the owner of a directory that has a .git of its own.
func (t *Tree) enter(outer *owner, dir string) (*owner, error) {
	if err := t.list(outer, dir); err != nil || !t.public[dir] {
		return outer, err
	}
	inner := &owner{repository: repository{dir: filepath.Join(t.root, dir)}}
	return inner, t.add(inner, dir)
}

// list has Git list what is at and below a path, unless it has done so.
func (t *Tree) list(o *owner, name string) error {
	for above := name; above != "."; above = path.Dir(above) {
		if t.listed[above] {
			return nil
		}
	}
	return t.add(o, name)
}

func (t *Tree) add(o *owner, name string) error {
	asked := t.pathIn(o, name)
	entries, err := o.list(asked)
	if err != nil {
		return err
	}
	t.listed[name] = true
	for _, entry := range entries {
		// A clone has a slash at its end.
		file := pathOf(strings.TrimSuffix(entry, "/"), asked, name)
		for listed := file; !t.public[listed]; listed = path.Dir(listed) {
			t.public[listed] = true
		}
	}
	return nil
}

// pathIn returns a path of the tree as a repository knows it.
func (t *Tree) pathIn(o *owner, name string) string {
	return disk.RelSlash(o.dir, filepath.Join(t.root, name))
}

// pathOf is the way back from [Tree.pathIn], for an entry at or below asked, which the tree calls name.
func pathOf(entry, asked, name string) string {
	switch asked {
	case name:
		return entry
	case ".":
		return path.Join(name, entry)
	}
	return name + strings.TrimPrefix(entry, asked)
}

func (t *Tree) ask(o *owner, name string, isDir bool) (rule string, err error) {
	if o.rules == nil {
		if o.rules, err = startRuleFinder(o.repository); err != nil {
			return "", err
		}
	}
	asked := t.pathIn(o, name)
	if isDir && !disk.Exists(t.root, name) { // Git looks at one that exists, and would take the slash for an entry
		asked += "/"
	}
	found, err := o.rules.find(asked)
	if err != nil || found.pattern == "" {
		return "", err
	}
	source := found.source
	if !filepath.IsAbs(source) {
		source = disk.RelSlash(t.root, filepath.Join(o.dir, source))
	}
	return fmt.Sprintf("%s:%s ignores %s", source, found.line, finding.Quote(found.pattern)), nil
}
