// Package slug turns the name of a recipe directory into the project, the
// issue and the page path that it stands for.
package slug

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// maxIssue is the largest integer that the index's JavaScript readers hold exactly.
const maxIssue = 1<<53 - 1

// ErrIssueTooLarge is returned by [Parse] for an issue number above 2^53−1.
var ErrIssueTooLarge = errors.New("the issue number is above 2^53-1, which JSON readers cannot hold exactly")

// A Slug is what the name of a recipe says about it.
type Slug struct {
	Project string // the upstream project
	Issue   int64  // its issue number, or 0 if the name has none
	Path    string // the recipe's page, below the project's
}

// Parse splits name by the first of these rules that fits:
//
//	in overrides                  lost-update   → pthread, 0, lost-update
//	words, then a number          php-src-12167 → php-src, 12167, 12167
//	has a dash: split at first    bash-set-e    → bash, 0, set-e
//	no dash                       solo          → solo, 0, solo
//
// The overrides map names to projects. They add to the one that is built in,
// lost-update → pthread, and may be nil.
//
// With [ErrIssueTooLarge], the Project and Path of the result are still valid.
func Parse(name string, overrides map[string]string) (Slug, error) {
	if err := Check(name); err != nil {
		return Slug{}, err
	}
	if project, ok := overrides[name]; ok {
		return Slug{Project: project, Path: name}, nil
	}
	if name == "lost-update" {
		return Slug{Project: "pthread", Path: name}, nil
	}
	if project, number, ok := cutIssue(name); ok {
		issue, err := strconv.ParseInt(number, 10, 64)
		if err != nil || issue > maxIssue {
			return Slug{Project: project, Path: number}, ErrIssueTooLarge
		}
		return Slug{Project: project, Issue: issue, Path: number}, nil
	}
	if project, path, ok := strings.Cut(name, "-"); ok {
		return Slug{Project: project, Path: path}, nil
	}
	return Slug{Project: name, Path: name}, nil
}

// Check returns nil if name is a slug: words of lower-case ASCII letters and
// digits, joined by single dashes. Otherwise its error suggests one.
func Check(name string) error {
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || strings.ContainsFunc(word, isForeign) {
			return fmt.Errorf("%q is not a slug: use lower-case letters, digits and single dashes, as in %q", name,
				suggest(name))
		}
	}
	return nil
}

// cutIssue splits off a last segment of digits, if all others start with a letter.
func cutIssue(name string) (project, number string, ok bool) {
	i := strings.LastIndexByte(name, '-')
	if i < 0 || strings.TrimLeftFunc(name[i+1:], isDigit) != "" {
		return "", "", false
	}
	for word := range strings.SplitSeq(name[:i], "-") {
		if isDigit(rune(word[0])) {
			return "", "", false
		}
	}
	return name[:i], name[i+1:], true
}

func suggest(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), isForeign)
	if len(words) == 0 {
		return "project-123"
	}
	return strings.Join(words, "-")
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isForeign(r rune) bool { return !isDigit(r) && (r < 'a' || r > 'z') }
