package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// WrongRecipe is the code of a page that is another recipe's.
const WrongRecipe = "wrong-recipe"

// An Identity is the recipe that a page should be of. An empty field allows anything.
type Identity struct {
	Project string
	Issue   int64
	Runtime string
}

// check holds a valid envelope to the identity.
func (want Identity) check(envelope *document.Value, report *Report) {
	compare := func(want document.Value, given bool, path ...string) {
		if got := envelope.Find(path...); given && got.Text != want.Text {
			report.Problems = append(report.Problems, Problem{WrongRecipe,
				fmt.Sprintf("the envelope's %s is %s, but the recipe's is %s; is the page a copy of another?",
					strings.Join(path, "."), got.Describe(), want.Describe())})
		}
	}
	compare(document.Str("", want.Project), want.Project != "", "bug", "project")
	compare(document.Int("", want.Issue), want.Issue != 0, "bug", "issue")
	compare(document.Str("", want.Runtime), want.Runtime != "", "runtime", "name")
}

// BelongsToOtherRecipe reports whether the page is not the recipe's, and has no other fault.
func (r Report) BelongsToOtherRecipe() bool {
	return len(r.Problems) > 0 && !slices.ContainsFunc(r.Problems, func(p Problem) bool {
		return p.Code != WrongRecipe
	})
}
