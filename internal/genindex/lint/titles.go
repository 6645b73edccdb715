package lint

import (
	"strconv"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
)

// wrongIssue has nothing to say of a slug that names no issue.
func wrongIssue(r *recipeFiles) {
	if r.issue == 0 {
		return
	}
	check := func(name string, at finding.Place, number string) {
		n, _ := strconv.ParseInt(number, 10, 64) // one that is too large is not the recipe's either
		if number != "" && n != r.issue && (!r.isPreview || n != r.pull) {
			r.log.Add(at.Errorf(finding.WrongIssue, "%s names issue %.20s, but the recipe is that of issue %d; correct the one that is wrong", name, number, r.issue))
		}
	}
	check("the title", r.title.At, address.IssueInTitle(r.title.Text).Number)
	link := r.roundtrip("upstream_issue")
	check(`"upstream_issue"`, link.At, address.ParseIssueURL(link.Text).Number)
}

func doubtfulTitle(r *recipeFiles) { r.log.Add(r.titleDoubts()...) }

func duplicateTitle(t *tree) {
	titles := make(map[string]*recipe, len(t.recipes))
	for _, r := range t.recipes {
		if first := titles[r.title.Text]; first == nil {
			titles[r.title.Text] = r
		} else if first.slug != r.slug {
			f := r.title.At.Warnf(finding.DuplicateTitle, "the title %s is also that of %s; give each its own", finding.Quote(r.title.Text), first.dir)
			t.log.Add(f.About(r.slug), f.About(first.slug))
		}
	}
}
