package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/slug"
)

// Flags are settings as a command line gives them. An empty field says nothing.
type Flags struct {
	Root, Out                 string
	Repo, PagesURL, SourceURL string
	Overrides                 []string // each is SLUG=PROJECT
	Exclude                   []string
	Strict                    *bool
	// MayBeEmpty lets the root be a directory that is empty, or not yet there.
	MayBeEmpty bool
}

// settings checks the flags, and takes their paths from workDir.
func (f Flags) settings(workDir string) (Settings, error) {
	s := Settings{Repo: f.Repo, PagesURL: f.PagesURL, SourceURL: f.SourceURL, Exclude: f.Exclude, Strict: f.Strict,
		Overrides: map[string]string{}}
	if f.Out != "" {
		s.Out = disk.Abs(workDir, f.Out)
	}
	if err := s.checkPlaces("--repo", "--pages-url", "--source-url"); err != nil {
		return s, err
	}
	for _, pattern := range f.Exclude {
		if pattern == "" {
			return s, errors.New("--exclude is empty; give it a value, or leave it out")
		} else if err := layout.CheckExclusion(pattern); err != nil {
			return s, fmt.Errorf("--exclude %w", err)
		}
	}
	for _, override := range f.Overrides {
		name, project, ok := strings.Cut(override, "=")
		if !ok {
			return s, fmt.Errorf("--override must be SLUG=PROJECT, found %q", override)
		}
		for _, word := range []string{name, project} {
			if err := slug.Check(word); err != nil {
				return s, fmt.Errorf("--override: %w", err)
			}
		}
		s.Overrides[name] = project
	}
	return s, nil
}

// fromEnv returns what our own variables say. They are flags for a command
// line that is out of reach, such as one in a site's build script.
func fromEnv(getenv func(string) string) (Settings, error) {
	const repo, pages, source = "GENINDEX_REPO", "GENINDEX_PAGES_URL", "GENINDEX_SOURCE_URL"
	s := Settings{Repo: getenv(repo), PagesURL: getenv(pages), SourceURL: getenv(source)}
	return s, s.checkPlaces(repo, pages, source)
}

// checkPlaces checks the repository and the two base URLs, which users know by the given names.
func (s Settings) checkPlaces(repo, pages, source string) error {
	switch {
	case s.Repo != "" && !address.IsRepo(s.Repo):
		return fmt.Errorf("%s must be OWNER/NAME, found %q", repo, s.Repo)
	case s.PagesURL != "" && !address.IsBase(s.PagesURL):
		return fmt.Errorf("%s must be %s, found %q", pages, address.BaseForm, s.PagesURL)
	case s.SourceURL != "" && !address.IsBase(s.SourceURL):
		return fmt.Errorf("%s must be %s, found %q", source, address.BaseForm, s.SourceURL)
	}
	return nil
}
