package validate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/build"
	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/catalogue/tree"
	"github.com/vivarium-tools/genindex/internal/catalogue/treeschema"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/fspath"
)

// An area is a directory that links may not lead out of: a tree, or a place outside any.
type area struct {
	dir         string
	disk        tree.Disk
	rules       *settings.Workspace
	schemasFrom *area // itself, if it is the root of rules
	schemas     map[*kind.Kind]func() (*schema.Schema, error)

	scopes         []string // the paths in it that were named
	own, generated []finding.Finding
}

func (a *area) isTree() bool { return a.rules.FS != nil && a.rules.Root == a.dir }

// areaOf returns the area of an absolute path.
func (b *Batch) areaOf(abs string) (*area, error) {
	rules := b.Workspace
	if root := settings.FindRoot(abs); root != "" && root != b.Root && !b.RootIsGiven() {
		var err error
		rules, err = b.At(root)
		if err != nil {
			return nil, err
		}
	}
	if fspath.Within(rules.Root, abs) {
		return b.area(rules.Root, rules), nil
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		abs = filepath.Dir(abs)
	}
	return b.area(abs, rules), nil
}

func (b *Batch) area(dir string, rules *settings.Workspace) *area {
	if i := slices.IndexFunc(b.areas, func(a *area) bool { return a.dir == dir }); i >= 0 {
		return b.areas[i]
	}
	a := &area{dir: dir, disk: tree.Disk(dir), rules: rules, schemas: map[*kind.Kind]func() (*schema.Schema, error){}}
	for _, k := range kind.All {
		a.schemas[k] = sync.OnceValues(func() (*schema.Schema, error) { return treeschema.Load(a.disk, k.Schema) })
	}
	b.areas = append(b.areas, a)
	a.schemasFrom = b.area(rules.Root, rules)
	return a
}

// generate builds the index of a tree in which something was named. On the way
// it checks the documents of the recipes, so the same directories are recipes for both.
func (b *Batch) generate(a *area) *build.Result {
	if !a.isTree() || !slices.ContainsFunc(a.scopes, holdsInputs) {
		return nil
	}
	watched := b.Visit != nil && a.dir == b.Root
	urls, err := a.rules.URLs()
	if err != nil {
		urls, _ = site.New("", "", "") // only GitHub's variables can be at fault here, and they are not the tree
	}
	built := build.Run(a.disk, build.Options{Options: a.rules.Scan(), URLs: urls, Visit: func(r *scan.Recipe) {
		if a.covers(path.Dir(r.Dir)) {
			s := search{batch: b, area: a, recipe: r, found: b.check}
			s.visit(r.Listing)
		}
		if watched {
			b.Visit(r)
		}
	}})
	b.record(a, finding.Log{Err: built.Log.Err})
	for _, f := range a.rules.Adjust(built.Log.Findings) {
		if watched || a.covers(f.Path) && finding.Fails([]finding.Finding{f}, a.rules.IsStrict()) {
			a.generated = append(a.generated, f)
		}
	}
	return built
}

// holdsInputs reports whether generating reads anything at or below a path.
func holdsInputs(scope string) bool {
	return layout.Within(layout.Source, scope) || layout.Within(scope, layout.Overlay) || layout.Within(scope, treeschema.Path(schema.Index))
}

// covers reports whether name is at or below a path that was named.
func (a *area) covers(name string) bool {
	return slices.ContainsFunc(a.scopes, func(scope string) bool { return layout.Within(scope, name) })
}

// findings returns the area's own findings, and those of generating that say something else.
func (a *area) findings() []finding.Finding {
	type fault struct {
		finding.Place
		missing string // since a file can have several faults as a whole, and an object lack several keys
	}
	identify := func(f finding.Finding) fault {
		id := fault{Place: finding.Place{Path: f.Path, Line: f.Line, Column: f.Column}}
		if f.Line == 0 {
			id.missing = f.Code
		} else if key, _, ok := strings.Cut(f.Message, " is missing"); ok && f.Code == string(finding.MissingKey) {
			id.missing = key
		}
		return id
	}
	a.own = a.rules.Adjust(a.own)
	known := map[fault]bool{}
	for _, f := range a.own {
		known[identify(f)] = true
	}
	return append(a.own, slices.DeleteFunc(a.generated, func(f finding.Finding) bool { return known[identify(f)] })...)
}
