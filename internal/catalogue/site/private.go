package site

import (
	"cmp"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
)

// This file has the one rule for what stays private: what Git ignores, unless it is a product of the
// tree's build, and what has a name that is never published. The setting include brings in either.

// A privacy says why the files of a tree stay private. It is safe for concurrent use.
type privacy struct {
	git     ignorer
	fsys    fs.FS
	include include
	// byName says why the last name of a path is never published, whatever Git does, or gives "".
	byName func(name string) string
	// homes are the link-free directories of the recipes and the layers, from which products are named.
	homes map[string]bool
}

// A ruling is what has been decided of a file or a directory. The zero value is one that is public.
type ruling struct {
	why string // it is private
	// mayHoldPublic says that a private directory must be entered all the same.
	mayHoldPublic bool
}

// A barrier is what keeps a path private.
type barrier struct {
	why        string
	hidden     []string // the parts of the path that are never published
	ignoredDir string   // the outermost directory of the path that Git ignores, or ""
}

// judge rules on the file or directory at a link-free path from the root.
func (p *privacy) judge(name string, isDir bool) (ruling, error) {
	b := p.hiddenParts(name)
	if b.why != "" && p.include.isEmpty() || slices.Contains(b.hidden, ".git") {
		return ruling{why: b.why}, nil
	}
	rule, err := p.git.Ignores(name, isDir)
	if err != nil {
		return ruling{}, err
	}
	mayHoldProducts := false
	if rule != "" {
		f, err := p.describeIgnored(name, isDir)
		if err != nil {
			return ruling{}, err
		}
		isProduct, err := p.isProduct(f)
		if err != nil {
			return ruling{}, err
		}
		if !isProduct {
			mayHoldProducts = isDir && b.why == "" && holdsProducts(f.below)
			b.why = cmp.Or(b.why, rule)
			b.ignoredDir = f.ignoredDir
		}
	}
	if b.why == "" || p.include.brings(name, isDir, b) {
		return ruling{}, nil
	}
	return ruling{why: b.why, mayHoldPublic: mayHoldProducts || isDir && p.include.leadsThrough(b)}, nil
}

// hiddenParts returns the barrier of the names on a path that are never published.
func (p *privacy) hiddenParts(name string) (b barrier) {
	for upTo := range prefixes(name) {
		why := p.byName(upTo)
		if path.Base(upTo) == ".git" {
			why = "a .git is never published"
		}
		if why != "" {
			b.why = cmp.Or(b.why, why)
			b.hidden = append(b.hidden, path.Base(upTo))
		}
	}
	return b
}

// prefixes yields "a", "a/b" and "a/b/c" for the last of these.
func prefixes(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '/' && !yield(name[:i]) {
				return
			}
		}
		yield(name)
	}
}

// An ignoredPath is one that Git ignores.
type ignoredPath struct {
	home, below string // its recipe's directory or its layer's, and the rest of the path
	isDir       bool
	ignoredDir  string // the outermost directory that is ignored, below home and down to the path itself, or ""
}

func (p *privacy) describeIgnored(name string, isDir bool) (ignoredPath, error) {
	home := path.Dir(name)
	for home != "." && !p.homes[home] {
		home = path.Dir(home)
	}
	f := ignoredPath{home: home, below: strings.TrimPrefix(name, home+"/"), isDir: isDir}
	for dir := range prefixes(f.below) {
		if dir == f.below && !isDir {
			break
		}
		rule, err := p.git.RuleFor(path.Join(home, dir), true)
		if err != nil {
			return f, err
		}
		if rule != "" {
			f.ignoredDir = path.Join(home, dir)
			break
		}
	}
	return f, nil
}
