package lint

import (
	"regexp"
	"strconv"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

var (
	// issueTitle matches owner/repo#N at the start of a title, perhaps as code or as a link.
	issueTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^[\\[`*]*[\\w.-]+/[\\w.-]+#(\\d+)\\b") })
	// issueURL matches the forms of GitHub, GitLab, Redmine, Trac, Launchpad and Bugzilla, with a tab such as /files.
	issueURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:/(?:issues?|pull|discussions|merge_requests|work_items|ticket|\+?bugs?)/|[?&]id=)(\d+)(?:$|[?#&]|/[a-z-]*(?:/[0-9a-f.]{7,})?/?(?:$|[?#]))`)
	})
)

// wrongIssue has nothing to say of a slug that names no issue.
func wrongIssue(r *recipeFiles) {
	check := func(name string, value document.Located, form *regexp.Regexp) {
		m := form.FindStringSubmatch(value.Text)
		if m == nil {
			return
		}
		n, _ := strconv.ParseInt(m[1], 10, 64) // one that is too large is not the recipe's either
		if n != r.issue && (!r.isPreview || n != r.pull) {
			r.log.Add(value.At.Errorf(finding.WrongIssue, "%s names issue %.20s, but the recipe is that of issue %d; correct the one that is wrong", name, m[1], r.issue))
		}
	}
	if r.issue != 0 {
		check("the title", r.title, issueTitle())
		check(`"upstream_issue"`, r.roundtrip("upstream_issue"), issueURL())
	}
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
