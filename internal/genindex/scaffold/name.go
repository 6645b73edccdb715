package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/slug"
)

// A bug is what the user's argument says.
type bug struct {
	address.Issue        // its Repo is "" unless it is on a forge
	url           string // "" for a bug with no issue
	slug          string // if the argument is one
}

// forgePath matches owner/repo and a number. GitLab has groups above the owner, and a dash before its tabs.
var forgePath = document.LazyRegexp(`^(?:/([\w.-]+/[\w.-]+)|.*/([\w.-]+/[\w.-]+)/-)` +
	`/(?:issues|pulls?|pull-requests|discussions|merge_requests|work_items)/(\d+)\b`)

func parseBug(arg string) (bug, error) {
	arg = strings.Trim(arg, " \t\r\n<>")
	if slug.Check(arg) == nil {
		return bug{slug: arg}, nil
	}
	if issue := address.IssueInTitle(arg); arg == issue.Repo+"#"+issue.Number && address.IsRepo(issue.Repo) {
		return bug{Issue: issue, url: issue.URL()}, nil
	}
	link := arg
	if host, _, _ := strings.Cut(link, "/"); !strings.Contains(link, "://") && strings.Contains(host, ".") {
		link = "https://" + link
	}
	u, err := url.Parse(link)
	if err != nil || !address.IsWeb(link) || u.User != nil || !isOneLine(link) {
		return bug{}, fmt.Errorf(
			"%s is not a web URL without credentials, owner/repo#123 or a slug such as project-some-words",
			finding.Quote(address.Public(arg)))
	}
	m := forgePath().FindStringSubmatch(u.Path)
	// An organisation's or a group's issue has no repository.
	if m == nil || strings.HasPrefix(u.Path, "/orgs/") || strings.HasPrefix(u.Path, "/groups/") {
		return bug{Issue: address.Issue{Number: address.IssueInURL(link)}, url: link}, nil
	}
	return bug{Issue: address.Issue{Repo: m[1] + m[2], Number: m[3]}, url: u.Scheme + "://" + u.Host + m[0]}, nil
}

func isOneLine(s string) bool {
	isBreak := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
	return utf8.ValidString(s) && !strings.ContainsFunc(s, isBreak)
}

// guessSlug names the bug after its repository, or after the project that the catalogue has for that.
func (b bug) guessSlug(c *catalogue.Catalogue) (string, error) {
	var project string
	isForeign := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	for _, word := range strings.FieldsFunc(strings.ToLower(path.Base("/"+b.Repo)), isForeign) {
		if project != "" && word[0] > '9' { // a word that starts with a digit would hide the issue
			project += "-"
		}
		project += word
	}
	repos, ask := reposOf(c), "pass --slug project-"+cmp.Or(b.Number, "123")
	for _, known := range slices.Sorted(maps.Keys(repos)) {
		if b.Repo != "" && slices.Contains(repos[known], strings.ToLower(b.Repo)) {
			return known + "-" + b.Number, nil
		}
	}
	if project == "" || project[0] <= '9' {
		return "", fmt.Errorf("%s names no repository that a slug can start with; %s", b.url, ask)
	} else if others := repos[project]; others != nil {
		return "", fmt.Errorf("the project %s is %s here, and not %s; %s", project, others[0], b.Repo, ask)
	}
	return project + "-" + b.Number, nil
}

// reposOf returns the repositories of each project in lower case, as its titles and the overlay name them.
func reposOf(c *catalogue.Catalogue) map[string][]string {
	repos := map[string][]string{}
	add := func(project, repo string) {
		if project != "" && address.IsRepo(repo) {
			repos[project] = append(repos[project], strings.ToLower(repo))
		}
	}
	for _, r := range c.Recipes {
		add(r.Project, address.IssueInTitle(r.Title).Repo)
	}
	for project, row := range c.Overlay.Rows {
		add(project, strings.TrimSuffix(strings.TrimPrefix(row.Text("github"), "https://github.com/"), "/"))
	}
	return repos
}
