package document

import (
	"fmt"
	"io"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Limit is the most bytes that are read of one input.
type Limit int64

// The limits, by kind of input.
const (
	MaxReadme   Limit = 256 << 10 // up to the end of the title
	MaxFile     Limit = 1 << 20   // a recipe's JSON file, a manifest, the settings, a schema
	MaxSource   Limit = 16 << 20  // a README, page, Dockerfile or script that is linted
	MaxOverlay  Limit = 16 << 20
	MaxSnapshot Limit = 128 << 20 // JSON needs up to six bytes for each of a program's 16 MiB
	MaxIndex    Limit = 256 << 20
)

// The deepest nesting that is read.
const (
	MaxDepth      = 64
	MaxIndexDepth = MaxDepth + 3 // an index embeds documents three levels down
)

// The most values that are read.
const (
	MaxValues      = 600_000 // more than 1 MiB can hold
	MaxIndexValues = 10_000_000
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
	return finding.At(name).Errorf(finding.TooLarge, "the file is larger than the limit of %v", l).
		WithCure("make it smaller")
}

// ReadAll reads r, which users know as name, to its end.
func (l Limit) ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(l)+1))
	if err != nil {
		return nil, err
	}
	return data, l.Check(name, int64(len(data)))
}
