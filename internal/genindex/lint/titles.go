package lint

import (
	"regexp"
	"strconv"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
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
func wrongIssue(s *subject) {
	if s.Issue == 0 {
		return
	}
	other := func(form *regexp.Regexp, text string) (string, bool) {
		m := form.FindStringSubmatch(text)
		if m == nil {
			return "", false
		}
		n, _ := strconv.ParseInt(m[1], 10, 64) // one that is too large is not the recipe's either
		return m[1], n != s.Issue && (s.Preview == nil || n != s.Preview.Pull)
	}
	const message = "%s names issue %.20s, but the recipe is that of issue %d; correct the one that is wrong"
	if n, wrong := other(issueTitle(), s.Title); wrong {
		s.log.Add(s.TitleAt.Errorf(finding.WrongIssue, message, "the title", n, s.Issue))
	}
	if s.Roundtrip == nil {
		return
	}
	if link := s.Roundtrip.Root.Get("upstream_issue"); link != nil {
		if n, wrong := other(issueURL(), link.Text); wrong {
			s.log.Add(s.Roundtrip.At(link).Errorf(finding.WrongIssue, message, `"upstream_issue"`, n, s.Issue))
		}
	}
}

func doubtfulTitle(s *subject) {
	if s.SectionTitleWarning != nil {
		s.log.Add(*s.SectionTitleWarning)
	}
}

func duplicateTitle(c *catalogue) {
	titles := make(map[string]*scan.Recipe, len(c.recipes))
	for _, r := range c.recipes {
		if first := titles[r.Title]; first == nil {
			titles[r.Title] = r
		} else if first.Slug != r.Slug {
			c.log.Add(c.facts[r].title.Warnf(finding.DuplicateTitle, "the title %s is also that of %s; give each its own", finding.Quote(r.Title), first.Dir))
		}
	}
}
