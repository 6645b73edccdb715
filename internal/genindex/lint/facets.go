package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// facetKeys are the fields that the site filters by, so that each spelling is a filter of its own.
var facetKeys = []string{"language", "severity", "expected_runtime"}

// maxUsual bounds the most used values that each other one is compared with.
const maxUsual = 100

func facetSpelling(c *site.Plan) {
	for _, key := range facetKeys {
		uses := map[string]int{}
		for _, r := range c.Recipes {
			if value := r.Files.Metadata.Lookup(document.String, key).Text; value != "" && len(value) < 256 {
				uses[value]++
			}
		}
		meant := findMisspellings(uses)
		for _, r := range c.Recipes {
			facet := r.Files.Metadata.Lookup(document.String, key)
			if usual := meant[facet.Text]; usual != "" {
				c.Add(facet.At.Warnf(finding.FacetSpelling, "%q is %s here, but %s in %s",
					key, finding.Quote(facet.Text), finding.Quote(usual), finding.Count(uses[usual], "recipe")).
					WithCure("spell it the same way"))
			}
		}
	}
}

// findMisspellings maps each value that is a slip for a more used one to that one.
func findMisspellings(uses map[string]int) map[string]string {
	values := slices.SortedFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(uses[b]-uses[a], strings.Compare(a, b))
	})
	meant := map[string]string{}
	for _, value := range values {
		for _, usual := range values[:min(len(values), maxUsual)] {
			if meant[value] == "" && uses[usual] > uses[value] && isMisspelt(value, usual) {
				meant[value] = usual
			}
		}
	}
	return meant
}

var withoutSeparators = strings.NewReplacer(" ", "", "-", "", "_", "", ".", "")

// isMisspelt reports whether value is a slip for usual, and not a name of its
// own, as c# is beside c, node22 beside node20, and jython beside python.
func isMisspelt(value, usual string) bool {
	a, b := withoutSeparators.Replace(strings.ToLower(value)), withoutSeparators.Replace(strings.ToLower(usual))
	const digits = "0123456789"
	stemA, stemB := strings.TrimRight(a, digits), strings.TrimRight(b, digits)
	switch {
	case a == b:
		return true
	case stemA == stemB:
		return len(stemA) >= 4 && (a == stemA || b == stemB)
	case min(len(a), len(b)) < 3 || a[0] != b[0] || strings.ContainsAny(a+b, "#+"+digits):
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	swapped := len(a) >= 2 && len(b) >= 2 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return swapped || max(len(stemA), len(stemB)) >= 5 && finding.Distance(a, b) == 1
}
