// Package validate finds Vivarium's documents, and checks them against their full schemas.
package validate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/schemas"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/tree"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/fspath"
	"github.com/vivarium-tools/genindex/internal/parallel"
	"github.com/vivarium-tools/genindex/internal/report"
)

// A Batch gathers documents from the paths on a command line, and checks them.
type Batch struct {
	// The paths of findings start at its root. Unless a flag has named that, a
	// path in another tree gets that tree's schemas.
	*settings.Workspace
	Kind *kind.Kind // of documents that are not known by their names

	areas     map[string]*area
	documents map[string]input // by absolute path, so that each is checked once
	log       finding.Log
}

// An area is a directory that links may not lead out of, with its schemas.
type area struct {
	disk    tree.Disk
	schemas map[*kind.Kind]func() (*schema.Schema, error)
}

type input struct {
	kind        *kind.Kind
	name        string // within area
	area, rules *area
	stdin       io.Reader
}

// AddStdin adds the document that r holds.
func (b *Batch) AddStdin(r io.Reader) error {
	if b.Kind == nil {
		return errors.New("standard input has no name to know it by; pass --kind")
	}
	a := b.area(b.Root)
	b.documents[report.Stdin] = input{kind: b.Kind, name: report.Stdin, area: a, rules: a, stdin: r}
	return nil
}

// Add adds a file, or the documents in and below a directory.
func (b *Batch) Add(arg string) error {
	abs, err := b.locate(arg)
	if err != nil {
		return err
	}
	rulesDir := b.Root
	if !b.RootIsGiven() {
		rulesDir = cmp.Or(settings.FindRoot(abs), b.Root)
	}
	areaDir := rulesDir
	if !fspath.Within(areaDir, abs) {
		areaDir = abs
		if info, err := os.Stat(abs); err != nil || !info.IsDir() {
			areaDir = filepath.Dir(abs)
		}
	}
	a, rules := b.area(areaDir), b.area(rulesDir)

	name := filepath.ToSlash(fspath.Rel(areaDir, abs))
	names := []string{name}
	dir, err := tree.OpenDir(a.disk, name)
	if badLink, ok := errors.AsType[finding.Finding](err); ok {
		b.merge(a, finding.Log{Findings: []finding.Finding{badLink}})
		return nil
	}
	if dir != nil {
		names, err = Search(dir, b.Exclude)
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		k := cmp.Or(kind.Of(path.Base(name)), b.Kind)
		if k == nil {
			return fmt.Errorf("cannot tell by its name what %s is; pass --kind", arg)
		}
		b.documents[filepath.Join(areaDir, name)] = input{kind: k, name: name, area: a, rules: rules}
	}
	return nil
}

// locate returns arg as an absolute path. Within the root, links are left for
// the tree's rules to judge; a link that the user names elsewhere is followed.
func (b *Batch) locate(arg string) (string, error) {
	abs := fspath.Abs(b.WorkDir, arg)
	if _, err := os.Lstat(abs); err != nil {
		return "", fmt.Errorf("%s: %w", arg, errors.Unwrap(err))
	}
	if fspath.Within(b.Root, abs) {
		return abs, nil
	}
	resolved, err := filepath.EvalSymlinks(abs)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf(`%s is a symlink to no file; to read a pipe, pass "-"`, arg)
	}
	return resolved, err
}

func (b *Batch) area(dir string) *area {
	if b.areas == nil {
		b.areas, b.documents = map[string]*area{}, map[string]input{}
	}
	if a := b.areas[dir]; a != nil {
		return a
	}
	a := &area{disk: tree.Disk(dir), schemas: map[*kind.Kind]func() (*schema.Schema, error){}}
	for _, k := range kind.All {
		a.schemas[k] = sync.OnceValues(func() (*schema.Schema, error) { return schemas.Load(a.disk, k.Schema) })
	}
	b.areas[dir] = a
	return a
}

// Check checks the documents on all cores, and counts them by kind.
func (b *Batch) Check() (map[*kind.Kind]int, finding.Log) {
	paths := slices.Sorted(maps.Keys(b.documents))
	logs := make([]finding.Log, len(paths))
	parallel.For(len(paths), func(i int) { b.documents[paths[i]].check(&logs[i]) })

	count := map[*kind.Kind]int{}
	for i, path := range paths {
		in := b.documents[path]
		b.merge(in.area, logs[i])
		var schemaLog finding.Log
		if _, err := in.rules.schemas[in.kind](); schemaLog.OK(err) {
			count[in.kind]++
		}
		b.merge(in.rules, schemaLog)
	}
	return count, b.log
}

func (in input) check(log *finding.Log) {
	var data []byte
	var err error
	if in.stdin != nil {
		data, err = in.kind.Limit.ReadAll(in.name, in.stdin)
	} else {
		data, err = tree.ReadFile(in.area.disk, in.name, in.kind.Limit)
	}
	// Check reports a broken schema, which may belong to another area.
	if s, _ := in.rules.schemas[in.kind](); log.OK(err) && s != nil {
		in.kind.Check(in.name, data, s, log)
	}
}

// merge takes over a log whose paths start at a.
func (b *Batch) merge(a *area, log finding.Log) {
	for i, f := range log.Findings {
		if f.Path != report.Stdin {
			log.Findings[i].Path = filepath.ToSlash(fspath.Rel(b.Root, filepath.Join(string(a.disk), f.Path)))
		}
	}
	b.log.Merge(log)
}
