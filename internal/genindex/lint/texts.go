package lint

import (
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	cataloguetree "github.com/vivarium-tools/genindex/internal/format/tree"
)

// texts holds the files of one recipe that rules have asked for. The next recipe reuses
// its memory, since otherwise these would be half of all that lint allocates.
type texts struct {
	files []textFile // those past its length are of earlier recipes
	raw   []byte
}

type textFile struct {
	name string
	text []byte
	ok   bool
}

var spareTexts = sync.Pool{New: func() any { return new(texts) }}

// release gives the memory to another recipe.
func (t *texts) release() {
	t.files = t.files[:0]
	spareTexts.Put(t)
}

// get returns the file of dir called name. The first time, it logs why that cannot be read.
func (t *texts) get(dir *cataloguetree.Dir, name string, log *finding.Log) ([]byte, bool) {
	for _, f := range t.files {
		if f.name == name {
			return f.text, f.ok
		}
	}
	next := len(t.files)
	t.files = slices.Grow(t.files, 1)[:next+1]
	text, err := t.read(t.files[next].text, dir, name)
	if !log.OK(err) {
		text = nil
	}
	t.files[next] = textFile{name, text, err == nil}
	return text, err == nil
}

func (t *texts) read(memory []byte, dir *cataloguetree.Dir, name string) ([]byte, error) {
	f, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	path := dir.Join(name)
	t.raw, err = document.MaxSource.ReadAll(path, f)
	if err != nil {
		return nil, err
	}
	text := document.Text(t.raw)
	return text, document.CheckNUL(path, text)
}
