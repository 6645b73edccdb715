package document

import (
	"errors"
	"fmt"
	"io"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Limit is the most bytes that are read of one input.
type Limit int64

// The limits, by kind of input. With those below, they keep any one file from taking 10 s or 1 GiB.
const (
	MaxReadme     Limit = 256 << 10 // up to the end of the title, or all of one that is rendered
	MaxDockerfile Limit = 256 << 10
	MaxFile       Limit = 1 << 20  // a recipe's JSON file, a manifest, the settings, a schema
	MaxChecked    Limit = 4 << 20  // a README, page or script that is checked; a larger one is passed over
	MaxSource     Limit = 16 << 20 // a file of a template, or one that is searched for a pin
	MaxOverlay    Limit = 16 << 20
	MaxSnapshot   Limit = 100 << 20 // JSON needs up to six bytes for each of a program's 16 MiB
	MaxIndex      Limit = 128 << 20 // an entry has about 900 bytes
)

// MaxDepth is the deepest nesting that is read.
const MaxDepth = 64

// A Shape bounds the tree that is made of a JSON file. That takes 72 bytes a value, however short the value is.
type Shape struct {
	Depth, Values int
	Items         int // of one list or object, together with those that precede it in the ones around it
}

// The shapes, by kind of input.
var (
	// Small is that of a recipe's files, of which a whole tree's are kept.
	Small = Shape{Depth: MaxDepth, Values: 20_000, Items: 20_000}
	// Large is that of the overlay, and of a page's envelope.
	Large = Shape{Depth: MaxDepth, Values: 600_000, Items: 600_000}
	// OfIndex has room for 150,000 entries of 25 values. An entry embeds documents three levels down.
	OfIndex = Shape{Depth: MaxDepth + 3, Values: 3_750_000, Items: 200_000}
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

// IsTooLarge reports whether an error says that an input is past a limit.
func IsTooLarge(err error) bool {
	f, ok := errors.AsType[finding.Finding](err)
	return ok && f.Code == string(finding.TooLarge)
}

// ReadAll reads r, which users know as name, to its end.
func (l Limit) ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(l)+1))
	if err != nil {
		return nil, err
	}
	if err := l.Check(name, int64(len(data))); err != nil {
		return nil, err
	}
	return data, nil
}
