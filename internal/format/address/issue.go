package address

import (
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// An Issue is one of a repository. Its number is as written, and may be of any length.
type Issue struct{ Repo, Number string }

var issueInTitle = document.LazyRegexp("^[\\[`*]*([\\w.-]+/[\\w.-]+)#(\\d+)\\b")

// IssueInTitle returns the owner/repo#N that a title starts with, perhaps as code or as a link, or the zero value.
func IssueInTitle(title string) Issue {
	if m := issueInTitle().FindStringSubmatch(title); m != nil {
		return Issue{m[1], m[2]}
	}
	return Issue{}
}

// issueInURL matches the forms of GitHub, GitLab, Redmine, Trac, Launchpad and Bugzilla, with a tab such as /files.
var issueInURL = document.LazyRegexp(
	`(?:/(?:issues?|pull|discussions|merge_requests|work_items|ticket|\+?bugs?)/|[?&]id=)(\d+)(?:$|[?#&]|` +
		`/[a-z-]*(?:/[0-9a-f.]{7,})?/?(?:$|[?#]))`)

// IssueInURL returns the number of the issue that a URL is of, or "".
func IssueInURL(link string) string {
	if m := issueInURL().FindStringSubmatch(link); m != nil {
		return m[1]
	}
	return ""
}

// URL returns where GitHub has the issue, or "" for the zero value.
func (i Issue) URL() string {
	if i.Repo == "" {
		return ""
	}
	return "https://github.com/" + i.Repo + "/issues/" + i.Number
}
