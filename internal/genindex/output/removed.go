package output

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"slices"

	"github.com/vivarium-tools/genindex/internal/limit"
)

// Removed returns the slugs that recipes.json has on disk, and that are not kept.
// It only adds to a summary, so a file that cannot be read has none.
func (p Pair) Removed(kept func(slug []byte) bool) (removed []string) {
	file, err := os.Open(p[0].Target)
	if err != nil {
		return nil
	}
	defer file.Close()

	// As genindex writes it, a slug has a line of its own. Parsing would add a fifth to the whole run.
	recognised := false
	slugs := bufio.NewScanner(io.LimitReader(file, int64(limit.Index)))
	slugs.Buffer(make([]byte, 16<<10), 64<<10)
	slugs.Split(splitSlugs)
	for slugs.Scan() {
		recognised = true
		if !kept(slugs.Bytes()) {
			removed = append(removed, slugs.Text())
		}
	}
	if recognised && slugs.Err() == nil {
		return slices.Compact(removed)
	}

	removed = nil
	_, _ = file.Seek(0, io.SeekStart)
	data, _ := limit.Index.ReadAll(p[0].Path, file)
	old, _ := entries(p[0].Path, data)
	for _, e := range old {
		if !kept([]byte(e.name)) {
			removed = append(removed, e.name)
		}
	}
	return removed
}

// splitSlugs is a [bufio.SplitFunc] whose tokens are the slugs of an index as genindex writes it.
func splitSlugs(data []byte, _ bool) (advance int, slug []byte, err error) {
	const marker = "\n      \"slug\": \""
	before, rest, found := bytes.Cut(data, []byte(marker))
	if !found {
		return max(len(data)-len(marker), 0), nil, nil
	}
	slug, _, found = bytes.Cut(rest, []byte(`"`))
	if !found {
		return len(before), nil, nil
	}
	return len(before) + len(marker) + len(slug), slug, nil
}
