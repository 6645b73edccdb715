package validate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// An area is a directory that links may not lead out of: a tree, or a place outside any.
type area struct {
	dir         string
	disk        tree.Disk
	rules       *settings.Workspace
	schemasFrom *area // itself, if it is the root of rules
	schemas     map[*schema.Kind]func() (*schema.Schema, error)

	scopes    []string             // the paths in it that were named
	own       []finding.Finding    // of the documents in it
	catalogue *catalogue.Catalogue // nil unless it is a tree whose inputs were named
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
	if disk.Within(rules.Root, abs) {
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
	a := &area{dir: dir, disk: tree.Disk(dir), rules: rules, schemas: map[*schema.Kind]func() (*schema.Schema, error){}}
	for _, k := range schema.Kinds {
		a.schemas[k] = sync.OnceValues(func() (*schema.Schema, error) { return k.Load(a.disk) })
	}
	b.areas = append(b.areas, a)
	a.schemasFrom = b.area(rules.Root, rules)
	return a
}

// load reads a tree in which something was named. On the way it checks the documents
// of the recipes, so that validating and generating take the same directories for recipes.
func (b *Batch) load(a *area) {
	if !a.isTree() || !slices.ContainsFunc(a.scopes, holdsInputs) {
		return
	}
	var wanted catalogue.Options
	if b.wantsWhole(a) {
		wanted = *b.Whole
	}
	visit := func(r *scan.Source) error {
		s := search{batch: b, area: a, recipe: r}
		s.found = func(in input) { s.fail(b.check(in)) }
		if a.covers(path.Dir(r.Dir)) {
			s.visit(r.Listing)
		}
		if wanted.Visit != nil {
			s.fail(wanted.Visit(r))
		}
		return s.err
	}
	// GitHub's variables may be at fault, but they are not the tree.
	w := a.rules
	if _, err := w.GitHubRepo(); err != nil {
		w = w.WithoutGitHub()
	}
	var err error
	a.catalogue, err = catalogue.Load(w, catalogue.Options{Site: wanted.Site, HashOnly: true, Visit: visit})
	if err != nil {
		b.fail(err)
		return
	}
	b.fail(a.catalogue.Err)
	for _, r := range a.catalogue.Recipes {
		if a.covers(r.Dir) || slices.ContainsFunc(a.scopes, func(scope string) bool { return layout.Within(r.Dir, scope) }) {
			b.fail(r.Err)
		}
	}
}

func (b *Batch) wantsWhole(a *area) bool { return b.Whole != nil && a.dir == b.Root }

// holdsInputs reports whether generating reads anything at or below a path.
func holdsInputs(scope string) bool {
	return layout.Within(layout.Source, scope) || layout.Within(scope, layout.Overlay) || layout.Within(scope, schema.Index.SchemaPath())
}

// covers reports whether name is at or below a path that was named.
func (a *area) covers(name string) bool {
	return slices.ContainsFunc(a.scopes, func(scope string) bool { return layout.Within(scope, name) })
}

// findings returns those of the area's documents, and those of generating that say something else.
// Unless the whole is wanted, the latter are only what would fail it, within the paths that were named.
func (a *area) findings(whole bool) []finding.Finding {
	own := a.rules.Adjust(a.own)
	if a.catalogue == nil {
		return own
	}
	known := map[fault]bool{}
	for _, f := range own {
		known[faultOf(f)] = true
	}
	a.catalogue.DeleteFindings(func(f finding.Finding) bool {
		wanted := whole || a.covers(f.Path) && finding.Fails([]finding.Finding{f}, a.rules.IsStrict())
		return !wanted || known[faultOf(f)]
	})
	a.catalogue.Add(own...)
	return a.catalogue.AllFindings()
}

// A fault is what two findings share if they are two wordings of one problem.
type fault struct {
	finding.Place
	code string // only for a whole file, which can have several faults
	key  string // since an object can lack several
}

func faultOf(f finding.Finding) fault {
	id := fault{Place: finding.Place{Path: f.Path, Line: f.Line, Column: f.Column}, key: f.Key}
	if f.Line == 0 {
		id.code = f.Code
	}
	return id
}
