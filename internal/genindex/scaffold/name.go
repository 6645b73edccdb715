package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/recipe"
	"github.com/vivarium-tools/genindex/slug"
)

// A bug is what the user's argument says.
type bug struct {
	address.Issue        // its Repo is "" on a tracker that names none
	url           string // "" for a bug with no issue
	slug          string // if the argument is one
}

func parseBug(arg string) (bug, error) {
	arg = strings.Trim(arg, " \t\r\n<>")
	if slug.Check(arg) == nil {
		return bug{slug: arg}, nil
	}
	if issue := address.IssueInTitle(arg); arg == issue.Repo+"#"+issue.Number && address.IsRepo(issue.Repo) {
		return bug{Issue: issue, url: issue.URL()}, nil
	}
	link := arg
	if !strings.Contains(link, "://") {
		link = "https://" + link
	}
	parts := address.ParseIssueURL(link)
	tracker, err := url.Parse(parts.Tracker)
	if err != nil || !address.IsWeb(parts.Plain) || !address.IsURI(parts.Plain) || !strings.Contains(tracker.Host, ".") || tracker.User != nil {
		return bug{}, fmt.Errorf("%s is not the URL of an issue, owner/repo#123 or a slug such as project-some-words", finding.Quote(address.Public(arg)))
	}
	b := bug{Issue: address.Issue{Number: parts.Number}, url: parts.Plain}
	// GitLab has groups within groups, and a dash before its tabs.
	names := strings.Split(strings.TrimSuffix(strings.Trim(tracker.Path, "/"), "/-"), "/")
	if repo := path.Join(names[max(len(names)-2, 0):]...); address.IsRepo(repo) && !strings.HasSuffix(repo, ".cgi") {
		b.Repo = repo
	}
	return b, nil
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slugAmong returns the bug's own, given the recipes that there are.
func (b bug) slugAmong(recipes []*recipe.Recipe) (string, error) {
	if b.slug != "" {
		return b.slug, nil
	}
	project := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(path.Base("/"+b.Repo)), "-"), "-")
	if project == "" {
		return "", fmt.Errorf("%s names no repository to call the recipe after; pass --slug project-%s", b.url, b.Number)
	}
	for _, r := range recipes {
		if r.Project != "" && strings.EqualFold(address.IssueInTitle(r.Title).Repo, b.Repo) {
			project = r.Project
			break
		}
	}
	return project + "-" + b.Number, nil
}

// values are those of a template's placeholders, by name. One that is not known is absent.
type values map[string]string

func (v values) setDefault(name, value string) { v[name] = cmp.Or(v[name], value) }

// valuesFor checks the request, and returns what it gives the placeholders.
func (q Request) valuesFor(recipes []*recipe.Recipe, overrides map[string]string) (values, slug.Slug, error) {
	b, err := parseBug(q.Issue)
	if err != nil {
		return nil, slug.Slug{}, err
	}
	b.slug = cmp.Or(q.Slug, b.slug)
	name, err := b.slugAmong(recipes)
	if err != nil {
		return nil, slug.Slug{}, err
	}
	parsed, err := slug.Parse(name, overrides)
	if err != nil {
		return nil, parsed, err
	}
	issue := parsed.Issue
	if b.Number != "" {
		issue, _ = strconv.ParseInt(b.Number, 10, 64) // one that is too large differs from the slug's
	}
	isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
	switch {
	case parsed.Issue != 0 && parsed.Issue != issue:
		return nil, parsed, fmt.Errorf("the slug %s is that of issue %d, but the bug is issue %s", name, parsed.Issue, b.Number)
	case strings.ContainsFunc(q.Title, isControl) || !utf8.ValidString(q.Title):
		return nil, parsed, errors.New("--title must be one line of text")
	case q.Base != "" && !address.IsImage(q.Base):
		return nil, parsed, fmt.Errorf("--base must be an image, such as alpine:3.22, found %s", finding.Quote(q.Base))
	}

	title := name
	if b.Repo != "" {
		title = b.Repo + "#" + b.Number
	}
	v := values{
		"SLUG": name, "PROJECT": parsed.Project, "ISSUE": strconv.FormatInt(issue, 10),
		"ISSUE_URL": b.url, "TITLE": cmp.Or(strings.TrimSpace(q.Title), title), "BASE_IMAGE": q.Base,
	}
	maps.DeleteFunc(v, func(_, value string) bool { return value == "" })
	return v, parsed, nil
}
