package output

import (
	"bufio"
	"bytes"
	"io"
	"os"

	"github.com/vivarium-tools/genindex/internal/genindex/diff"
	"github.com/vivarium-tools/genindex/internal/limit"
)

// RecipesOnDisk returns those that recipes.json has now. They only add to a
// summary, so a file that cannot be read has none.
func (p Pair) RecipesOnDisk() []diff.Item {
	file, err := os.Open(p[0].Target)
	if err != nil {
		return nil
	}
	defer file.Close()

	// As genindex writes it, a slug has a line of its own. Parsing would add a fifth to the whole run.
	var recipes []diff.Item
	slugs := bufio.NewScanner(io.LimitReader(file, int64(limit.Index)))
	slugs.Buffer(make([]byte, 16<<10), 64<<10)
	slugs.Split(splitSlugs)
	for slugs.Scan() {
		recipes = append(recipes, diff.Item{Name: slugs.Text()})
	}
	if recipes == nil || slugs.Err() != nil {
		_, _ = file.Seek(0, io.SeekStart)
		data, _ := limit.Index.ReadAll(p[0].Path, file)
		recipes, _ = items(p[0].Path, data)
	}
	return recipes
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
