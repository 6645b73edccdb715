package tree

import (
	"fmt"
	"io"
	"io/fs"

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
	// Under a small limit, reading up to it is cheaper than asking for the size.
	if f, ok := r.(fs.File); ok && l > FileLimit {
		if info, err := f.Stat(); err == nil && info.Size() > int64(l) {
			return nil, l.Check(name, info.Size())
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(l)+1))
	if err != nil {
		return nil, err
	}
	return data, l.Check(name, int64(len(data)))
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
