// Package lint finds what makes a valid index false: a dead page, another bug's
// title, a snapshot that says something else.
package lint

import (
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Linter is shown each recipe while the catalogue is loaded, and then the whole.
// The zero value is ready for use.
type Linter struct {
	mu       sync.Mutex
	recipes  map[*scan.Recipe]*recipe
	findings []finding.Finding
}

// Visit applies the rules for one recipe. An error means that one of its files
// could not be read. It is safe for concurrent use.
func (l *Linter) Visit(source *scan.Source) error {
	texts := spareTexts.Get().(*texts)
	defer texts.release()
	files := newRecipeFiles(source, texts)
	for _, rule := range recipeRules {
		rule.check(files)
	}
	files.log.Abridge()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.recipes == nil {
		l.recipes = map[*scan.Recipe]*recipe{}
	}
	l.recipes[source.Recipe] = files.recipe
	l.findings = append(l.findings, files.log.Findings...)
	return files.log.Err
}

// Finish applies the rules for the tree, and adds all that was found to the catalogue.
func (l *Linter) Finish(c *catalogue.Catalogue) {
	var recipes []*recipe
	for _, r := range c.Recipes {
		if seen := l.recipes[r.Recipe]; seen != nil { // one that cannot be listed has not been seen
			recipes = append(recipes, seen)
		}
	}
	c.Add(l.findings...)
	for _, rule := range treeRules {
		t := &tree{catalogue: c, recipes: recipes}
		rule.check(t)
		c.Add(t.log.Findings...)
	}
}
