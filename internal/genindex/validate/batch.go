// Package validate finds Vivarium's documents, and checks them against their full
// schemas. In a tree it also reports what generating the index would refuse.
package validate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/parallel"
)

// A Batch gathers documents from the paths on a command line, and checks them.
type Batch struct {
	// The paths of findings start at its root. Unless a flag has named that, a
	// path in another tree gets that tree's settings and schemas.
	*settings.Workspace
	Kind *schema.Kind // of documents that are not known by their names
	// Whole, if not nil, asks for the catalogue of the workspace's own tree, with these options.
	// That then holds all findings of the tree, and the report only those of other trees.
	Whole *catalogue.Options

	areas  []*area
	inputs []input

	mu      sync.Mutex
	claimed map[string]bool // absolute paths, so that each document is checked once
	count   map[*schema.Kind]int
	errs    []string
}

// A Report is the outcome of a batch.
type Report struct {
	Count     map[*schema.Kind]int // of the documents that were checked
	Findings  []finding.Finding
	Failed    bool
	Catalogue *catalogue.Catalogue // if the whole was asked for, and could be read
	Err       error                // names all that could not be read
}

// An input is a document to check.
type input struct {
	kind   *schema.Kind
	area   *area
	name   string         // within area
	parsed *document.File // if the scan has read it
	stdin  io.Reader
}

// AddStdin adds the document that r holds.
func (b *Batch) AddStdin(r io.Reader) error {
	if b.Kind == nil {
		return errors.New("standard input has no name to know it by; pass --kind")
	}
	b.inputs = append(b.inputs, input{kind: b.Kind, area: b.area(b.Root, b.Workspace), name: finding.Stdin, stdin: r})
	return nil
}

// Add adds a file, or the documents in and below a directory.
func (b *Batch) Add(arg string) error {
	abs, err := b.locate(arg)
	if err != nil {
		return err
	}
	a, err := b.areaOf(abs)
	if err != nil {
		return err
	}
	name := disk.RelSlash(a.dir, abs)
	a.scopes = append(a.scopes, name)
	dir, err := tree.OpenDir(a.disk, name)
	k := cmp.Or(schema.KindOf(path.Base(name)), b.Kind)
	switch {
	case err != nil:
		b.fail(b.record(a, failure(err)))
	case dir != nil:
		s := search{batch: b, area: a, found: func(in input) { b.inputs = append(b.inputs, in) }}
		s.visit(dir)
		b.fail(s.err)
		for _, root := range s.trees {
			err = cmp.Or(err, b.Add(root))
		}
		return err
	case k == nil:
		return fmt.Errorf("cannot tell by its name what %s is; pass --kind", arg)
	default:
		b.inputs = append(b.inputs, input{kind: k, area: a, name: name})
	}
	return nil
}

// locate returns arg as an absolute path. Within the root, links are left for
// the tree's rules to judge; a link that the user names elsewhere is followed.
func (b *Batch) locate(arg string) (string, error) {
	abs := disk.Abs(b.WorkDir, arg)
	if _, err := os.Lstat(abs); err != nil {
		return "", fmt.Errorf("%s: %w", arg, errors.Unwrap(err))
	}
	if disk.Within(b.Root, abs) {
		return abs, nil
	}
	resolved, err := filepath.EvalSymlinks(abs)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf(`%s is a symlink to no file; to read a pipe, pass "-"`, arg)
	}
	return resolved, err
}

// Check checks the documents on all cores.
func (b *Batch) Check() Report {
	b.claimed, b.count = map[string]bool{}, map[*schema.Kind]int{}
	r := Report{Count: b.count}
	for _, a := range b.areas {
		b.load(a)
	}
	parallel.For(len(b.inputs), func(i int) { b.fail(b.check(b.inputs[i])) })

	for _, a := range b.areas {
		findings := a.findings(b.wantsWhole(a))
		if b.wantsWhole(a) {
			r.Catalogue = a.catalogue
			continue
		}
		r.Failed = r.Failed || finding.Fails(findings, a.rules.IsStrict())
		for _, f := range findings {
			if f.Path != finding.Stdin {
				f.Path = disk.RelSlash(b.Root, filepath.Join(a.dir, f.Path))
			}
			r.Findings = append(r.Findings, f)
		}
	}
	slices.Sort(b.errs)
	if b.errs != nil {
		r.Err = errors.New(strings.Join(slices.Compact(b.errs), "; "))
	}
	return r
}

// check records the findings of a document. An error means that it could not be read.
func (b *Batch) check(in input) error {
	b.mu.Lock()
	abs := filepath.Join(in.area.dir, in.name)
	done := b.claimed[abs]
	b.claimed[abs] = true
	b.mu.Unlock()
	if done {
		return nil
	}

	rules := in.area.schemasFrom
	s, err := rules.schemas[in.kind]()
	if err != nil {
		return b.record(rules, failure(err))
	}
	var log finding.Log
	if in.isCurrentIndex() {
		return b.record(in.area, log, in.kind)
	}
	if in.parsed != nil {
		in.kind.CheckFile(in.parsed, s, &log)
	} else if data, err := in.read(); log.OK(err) {
		in.kind.Check(in.name, data, s, &log)
	}
	return b.record(in.area, log, in.kind)
}

// isCurrentIndex reports whether the input is the very index that has just been built,
// and so has been checked. Checking it again would take a sixth of lint's time.
func (in input) isCurrentIndex() bool {
	if in.kind != schema.Index || in.stdin != nil {
		return false
	}
	c := in.area.catalogue
	if c == nil || !c.Index.IsValid() {
		return false
	}
	f, err := tree.Open(in.area.disk, in.name)
	if err != nil {
		return false
	}
	defer f.Close()
	return c.Index.IsIndex(f)
}

func (in input) read() ([]byte, error) {
	if in.stdin != nil {
		return in.kind.Limit.ReadAll(in.name, in.stdin)
	}
	return tree.ReadFile(in.area.disk, in.name, in.kind.Limit)
}

// record takes over the findings of a log whose paths start at a, counts what
// was checked for it, and returns its error.
func (b *Batch) record(a *area, log finding.Log, checked ...*schema.Kind) error {
	log.Abridge()
	b.mu.Lock()
	defer b.mu.Unlock()
	a.own = append(a.own, log.Findings...)
	for _, k := range checked {
		b.count[k]++
	}
	return log.Err
}

// fail notes that something could not be read, unless err is nil.
func (b *Batch) fail(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil {
		b.errs = append(b.errs, err.Error())
	}
}

func failure(err error) (log finding.Log) {
	log.OK(err)
	return log
}
