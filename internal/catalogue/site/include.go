package site

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// An include is the setting that brings in files which would be private. Its patterns are those of .gitignore.
//
// A pattern must name each dotfile and each ignored directory on the way. So "*.data" brings in nothing
// from node_modules, and "fixture/" does not bring in fixture/.env.
type include struct {
	all      *gitignore.Matcher // which knows the exceptions too
	patterns []pattern
}

type pattern struct {
	matcher *gitignore.Matcher
	parts   []string // between its slashes
}

func newInclude(lines []string) (include, error) {
	i := include{all: newMatcher(strings.Join(lines, "\n"))}
	if faults := i.all.Errors(); len(faults) > 0 {
		return i, fmt.Errorf("%s: in include, %w", layout.Settings, faults[0])
	}
	for _, line := range lines {
		if !strings.HasPrefix(line, "!") {
			i.patterns = append(i.patterns, pattern{newMatcher(line), strings.Split(line, "/")})
		}
	}
	return i, nil
}

func newMatcher(lines string) *gitignore.Matcher {
	m := gitignore.New("") // given a directory, it would read that directory's own rules
	m.AddPatterns([]byte(lines), "")
	return m
}

func (i include) isEmpty() bool { return len(i.patterns) == 0 }

// brings reports whether a path is included in spite of its barrier.
func (i include) brings(name string, isDir bool, b barrier) bool {
	passes := func(p pattern) bool { return p.matcher.MatchPath(name, isDir) && p.passes(b) }
	return slices.ContainsFunc(i.patterns, passes) && i.all.MatchPath(name, isDir)
}

// leadsThrough reports whether something below a directory may be included in spite of that directory's barrier.
func (i include) leadsThrough(b barrier) bool {
	return slices.ContainsFunc(i.patterns, func(p pattern) bool { return p.passes(b) })
}

func (p pattern) passes(b barrier) bool {
	for _, name := range b.hidden {
		if !p.names(name) {
			return false
		}
	}
	return b.ignoredDir == "" || p.names(path.Base(b.ignoredDir)) || p.matcher.MatchPath(b.ignoredDir, true)
}

// names reports whether a part of the pattern fits a name, and says more than "any".
func (p pattern) names(name string) bool {
	return slices.ContainsFunc(p.parts, func(part string) bool {
		fits, _ := path.Match(part, name) // the matcher has refused a bad one
		return fits && strings.Trim(part, "*") != ""
	})
}

// IncludeCure says how to bring in the file at a path from the root.
func IncludeCure(name string) string {
	pattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	return fmt.Sprintf("if it may be public, add include = [%q] to %s", pattern, layout.Settings)
}
