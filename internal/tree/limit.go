package tree

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Limit is the most bytes that are read of one input.
type Limit int64

// The limits, by kind of input.
const (
	ReadmeLimit  Limit = 256 << 10 // up to the end of the title
	FileLimit    Limit = 1 << 20   // a recipe's JSON file, a manifest, the settings, a schema
	OverlayLimit Limit = 16 << 20
	IndexLimit   Limit = 256 << 20 // an index or a snapshot
)

func (l Limit) String() string {
	if l < 1<<20 {
		return fmt.Sprintf("%d KiB", l>>10)
	}
	return fmt.Sprintf("%d MiB", l>>20)
}

// Check returns a finding at name if size is past the limit.
func (l Limit) Check(name string, size int64) error {
	if size <= int64(l) {
		return nil
	}
	return finding.At(name).Errorf(finding.TooLarge, "the file is larger than the limit of %v; make it smaller", l)
}

// ReadAll reads r, which users know as name, to its end.
func (l Limit) ReadAll(name string, r io.Reader) ([]byte, error) {
	// Up to this size, reading is cheaper than asking how much there is.
	small := min(l, FileLimit)
	data, err := io.ReadAll(io.LimitReader(r, int64(small)+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) <= int(small) || small == l:
		return data, l.Check(name, int64(len(data)))
	}
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if err := l.Check(name, info.Size()); err != nil {
				return nil, err
			}
			return io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(data), r), info.Size()))
		}
	}
	return l.spool(name, io.MultiReader(bytes.NewReader(data), r))
}

// spool reads a stream of unknown length by way of a file, so that one past the
// limit is refused without having been held in memory.
func (l Limit) spool(name string, r io.Reader) ([]byte, error) {
	f, err := os.CreateTemp("", "genindex-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(f.Name())
	defer f.Close()
	size, err := io.Copy(f, io.LimitReader(r, int64(l)+1))
	if err = cmp.Or(err, l.Check(name, size)); err != nil {
		return nil, err
	}
	return os.ReadFile(f.Name())
}

// ReadFile reads the regular file at name.
func ReadFile(fsys fs.FS, name string, limit Limit) ([]byte, error) {
	f, err := Open(fsys, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return limit.ReadAll(name, f)
}

// ReadFile reads the entry called name, which must be a regular file.
func (d *Dir) ReadFile(name string, limit Limit) ([]byte, error) {
	f, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return limit.ReadAll(d.Join(name), f)
}
