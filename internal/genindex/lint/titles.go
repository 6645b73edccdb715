package lint

import (
	"strconv"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/recipe"
)

// wrongIssue has nothing to say of a slug that names no issue.
func wrongIssue(r *subject) {
	if r.Issue == 0 {
		return
	}
	check := func(name string, at finding.Place, number string) {
		n, _ := strconv.ParseInt(number, 10, 64) // one that is too large is not the recipe's either
		if number != "" && n != r.Issue && (r.Preview == nil || n != r.Preview.Pull) {
			r.log.Add(at.Errorf(finding.WrongIssue,
				"%s names issue %.20s, but the recipe is that of issue %d", name, number, r.Issue).
				WithCure("correct the one that is wrong"))
		}
	}
	check("the title", r.Files.TitleAt, address.IssueInTitle(r.Title).Number)
	link := r.roundtrip("upstream_issue")
	check(`"upstream_issue"`, link.At, address.IssueInURL(link.Text))
}

func doubtfulTitle(r *subject) {
	if warning := r.Files.SectionWarning; warning != nil {
		r.log.Add(*warning)
	}
}

func duplicateTitle(c *site.Plan) {
	titles := map[string]*recipe.Recipe{}
	for _, r := range c.Recipes {
		if first := titles[r.Title]; first == nil {
			titles[r.Title] = r
		} else if first.Slug != r.Slug {
			f := r.Files.TitleAt.Warnf(finding.DuplicateTitle,
				"the title %s is also that of %s", finding.Quote(r.Title), first.Dir).
				WithCure("give each its own")
			c.Add(f.About(r.Slug), f.About(first.Slug))
		}
	}
}
