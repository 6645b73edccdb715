// Package settings finds the root of a tree, and merges its settings. A flag beats a GENINDEX_*
// variable, which beats genindex.toml, which beats GitHub's variables.
package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/slug"
)

// Settings are what one source says. An empty field says nothing.
type Settings struct {
	Out       string
	Repo      string
	PagesURL  string
	SourceURL string
	Overrides map[string]string
	Exclude   []string
	Strict    *bool

	FileOnly
}

// FileOnly are the settings that only genindex.toml has.
type FileOnly struct {
	Policy
	Redirects   []Redirect
	Retired     []string // paths below /repro/ that are gone on purpose
	Include     []string // patterns of .gitignore, for files that are published although they would be private
	ImagePrefix string   // before the slug, in the name of a recipe's image
	// AllowFailed has, by slug, patterns for the URLs that a page may ask for in vain.
	AllowFailed map[string][]string

	Versions map[string]Versions // by slug

	OverrideAt map[string]finding.Place // where each of its overrides stands
}

// A Redirect is an old page's way to a recipe, as it is written.
type Redirect struct {
	From, Slug string
	At         finding.Place
}

// over returns s with lower filling its gaps. Overrides and exclusions add up.
func (s Settings) over(lower Settings) Settings {
	overrides := map[string]string{}
	maps.Copy(overrides, lower.Overrides)
	maps.Copy(overrides, s.Overrides)
	return Settings{
		Out:       cmp.Or(s.Out, lower.Out),
		Repo:      cmp.Or(s.Repo, lower.Repo),
		PagesURL:  cmp.Or(s.PagesURL, lower.PagesURL),
		SourceURL: cmp.Or(s.SourceURL, lower.SourceURL),
		Overrides: overrides,
		Exclude:   slices.Concat(lower.Exclude, s.Exclude),
		Strict:    cmp.Or(s.Strict, lower.Strict),
		FileOnly:  lower.FileOnly,
	}
}

// IsStrict reports whether a warning fails the run.
func (s Settings) IsStrict() bool { return s.Strict != nil && *s.Strict }

// read returns the settings in the tree's genindex.toml, if it has one. They
// are not to be used if it logs anything.
func read(fsys fs.FS, log *finding.Log) Settings {
	data, err := tree.ReadFile(fsys, layout.Settings, document.MaxFile)
	if errors.Is(err, fs.ErrNotExist) || !log.OK(err) {
		return Settings{}
	}
	f, err := document.ParseTOML(layout.Settings, data)
	if !log.OK(err) {
		return Settings{}
	}
	o, _ := f.Fields(log) // TOML's top level is always a table
	o.Unknown(finding.Error, []string{"out", "repo", "pages_url", "source_url", "exclude", "strict", "overrides",
		"severity", "ignore", "redirects", "retired", "allow_failed", "image_prefix", "include", "versions"})
	s := Settings{
		Out:       o.StringThat("out", hasNoBackslash, `a path with "/" between its parts, on every system`),
		Repo:      o.StringThat("repo", address.IsRepo, "OWNER/NAME"),
		PagesURL:  o.StringThat("pages_url", address.IsBase, address.BaseForm),
		SourceURL: o.StringThat("source_url", address.IsBase, address.BaseForm),
		Exclude:   o.Strings("exclude"),
		FileOnly: FileOnly{Policy: readPolicy(o), Retired: o.Strings("retired"), ImagePrefix: o.String("image_prefix"),
			Include: o.Strings("include")},
	}
	s.readOverrides(o)
	s.AllowFailed = map[string][]string{}
	s.Versions = map[string]Versions{}
	for v := range o.Members("versions") {
		s.Versions[v.Key] = readVersions(o, v)
	}
	for v := range o.Members("allow_failed") {
		checkSlugKey(o, v)
		s.AllowFailed[v.Key] = o.StringsOf(v)
	}
	for v := range o.Members("redirects") {
		if v.Kind != document.String {
			o.Errorf(v, finding.WrongType,
				"the slug for %s must be a string, found %s", finding.Quote(v.Key), v.DescribeType())
		}
		s.Redirects = append(s.Redirects, Redirect{From: v.Key, Slug: v.Text, At: f.AtKey(v)})
	}
	if o.Bool("strict") {
		s.Strict = new(true)
	}
	for _, pattern := range s.Exclude {
		if err := layout.CheckExclusion(pattern); err != nil {
			log.Add(f.At(o.Object.Get("exclude")).ErrorOf(finding.BadValue, finding.FailureOf(err)))
		}
	}
	return s
}

// hasNoBackslash reports whether a path means the same on Windows as elsewhere.
func hasNoBackslash(path string) bool { return !strings.Contains(path, `\`) }

func (s *Settings) readOverrides(o document.Fields) {
	s.Overrides = map[string]string{}
	s.OverrideAt = map[string]finding.Place{}
	for v := range o.Members("overrides") {
		checkSlugKey(o, v)
		if v.Kind != document.String {
			o.Errorf(v, finding.WrongType,
				"the project for %s must be a string, found %s", finding.Quote(v.Key), v.DescribeType())
		} else if err := slug.Check(v.Text); err != nil {
			o.Errorf(v, finding.BadSlug, "%v", err)
		}
		s.Overrides[v.Key] = v.Text
		s.OverrideAt[v.Key] = o.File.AtKey(v)
	}
}

// checkSlugKey logs an error unless the key of the member v is a slug.
func checkSlugKey(o document.Fields, v *document.Value) {
	if err := slug.Check(v.Key); err != nil {
		o.Log.Add(o.File.AtKey(v).Errorf(finding.BadSlug, "%v", err))
	}
}
