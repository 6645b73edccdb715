// Package limit bounds how much is read of each kind of input.
package limit

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Size is the most bytes that are read of one input.
type Size int64

// The limits, by kind of input.
const (
	Readme   Size = 256 << 10 // up to the end of the title
	File     Size = 1 << 20   // a recipe's JSON file, a manifest, the settings, a schema
	Source   Size = 16 << 20  // a README, page, Dockerfile or script that is linted
	Overlay  Size = 16 << 20
	Snapshot Size = 128 << 20 // JSON needs up to six bytes for each of a program's 16 MiB
	Entry    Size = 128 << 20 // of an index, which is copied as it is parsed; the largest roundtrip.json fits, indented
	Index    Size = 256 << 20
)

func (l Size) String() string {
	if l < 1<<20 {
		return fmt.Sprintf("%d KiB", l>>10)
	}
	return fmt.Sprintf("%d MiB", l>>20)
}

// Check returns a finding at name if size is past the limit.
func (l Size) Check(name string, size int64) error {
	if size <= int64(l) {
		return nil
	}
	return finding.At(name).Errorf(finding.TooLarge, "the file is larger than the limit of %v; make it smaller", l)
}

// ReadAll reads r, which users know as name, to its end.
func (l Size) ReadAll(name string, r io.Reader) ([]byte, error) { return l.ReadInto(nil, name, r) }

// ReadInto is [Size.ReadAll], and overwrites memory if that has room for the result.
func (l Size) ReadInto(memory []byte, name string, r io.Reader) ([]byte, error) {
	// Up to this size, reading is cheaper than asking how much there is.
	small := min(l, File)
	data, err := readAll(memory, io.LimitReader(r, int64(small)+1))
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
			// Growing by steps would take twice the memory.
			all := bytes.NewBuffer(append(make([]byte, 0, int(info.Size())+bytes.MinRead), data...))
			_, err := all.ReadFrom(io.LimitReader(r, info.Size()-int64(len(data))))
			return all.Bytes(), err
		}
	}
	return l.spool(name, io.MultiReader(bytes.NewReader(data), r))
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readAll is [io.ReadAll], which would take six system calls to grow to the size of a README.
func readAll(memory []byte, r io.Reader) ([]byte, error) {
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	buf.Reset()
	_, err := buf.ReadFrom(r)
	return append(memory[:0], buf.Bytes()...), err
}

// spool reads a stream of unknown length by way of a file, so that one past the
// limit is refused without having been held in memory.
func (l Size) spool(name string, r io.Reader) ([]byte, error) {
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
