// Package settings merges what flags, genindex.toml and the environment say,
// in that order of precedence.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/tree"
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
}

// Over returns s with lower filling its gaps. Overrides and exclusions add up.
func (s Settings) Over(lower Settings) Settings {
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
	}
}

// OutDir returns the absolute directory of the outputs, for the tree at root.
func (s Settings) OutDir(root string) string { return tree.Abs(root, cmp.Or(s.Out, layout.API)) }

// IsStrict reports whether a warning fails the run.
func (s Settings) IsStrict() bool { return s.Strict != nil && *s.Strict }

// EnvRepo returns the repository that GitHub's two variables name, or "".
func EnvRepo(getenv func(string) string) (string, error) {
	envOwner, envRepo := getenv("GITHUB_REPOSITORY_OWNER"), getenv("GITHUB_REPOSITORY")
	if envOwner == "" && envRepo == "" {
		return "", nil
	}
	owner, name, _ := strings.Cut(cmp.Or(envRepo, address.DefaultRepo), "/")
	repo := cmp.Or(envOwner, owner) + "/" + name
	if !address.IsRepo(repo) {
		return "", fmt.Errorf("GITHUB_REPOSITORY=%q and GITHUB_REPOSITORY_OWNER=%q do not give an OWNER/NAME; mend them, or pass --repo", envRepo, envOwner)
	}
	return repo, nil
}

// Read returns the settings in the tree's genindex.toml, if it has one. They
// are not to be used if it logs anything.
func Read(fsys fs.FS, log *finding.Log) Settings {
	data, err := tree.ReadFile(fsys, layout.Settings, tree.FileLimit)
	if errors.Is(err, fs.ErrNotExist) || !log.OK(err) {
		return Settings{}
	}
	f, err := document.ParseTOML(layout.Settings, data)
	if !log.OK(err) {
		return Settings{}
	}
	o, _ := f.Fields(log) // TOML's top level is always a table
	o.Unknown(finding.Error, []string{"out", "repo", "pages_url", "source_url", "exclude", "strict", "overrides"})
	s := Settings{
		Out:       o.String("out"),
		Repo:      o.StringThat("repo", address.IsRepo, "OWNER/NAME"),
		PagesURL:  o.StringThat("pages_url", address.IsBase, address.BaseForm),
		SourceURL: o.StringThat("source_url", address.IsBase, address.BaseForm),
		Exclude:   o.Strings("exclude"),
		Overrides: readOverrides(o),
	}
	if o.Bool("strict") {
		s.Strict = new(true)
	}
	for _, pattern := range s.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			o.Errorf(o.Object.Get("exclude"), finding.BadValue, "%s is not a glob pattern; close its brackets", finding.Quote(pattern))
		}
	}
	return s
}

func readOverrides(o document.Fields) map[string]string {
	table := o.Get("overrides", document.Object)
	if table == nil {
		return nil
	}
	overrides := map[string]string{}
	for i := range table.Items {
		v := &table.Items[i]
		if err := slug.Check(v.Key); err != nil {
			o.Log.Add(o.File.AtKey(v).Errorf(finding.BadSlug, "%v", err))
		}
		if v.Kind != document.String {
			o.Errorf(v, finding.WrongType, "the project for %s must be a string, found %s", finding.Quote(v.Key), v.DescribeType())
		} else if err := slug.Check(v.Text); err != nil {
			o.Errorf(v, finding.BadSlug, "%v", err)
		}
		overrides[v.Key] = v.Text
	}
	return overrides
}
