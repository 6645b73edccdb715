package settings

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/fspath"
)

// Flags are settings as a command line gives them. An empty field says nothing.
type Flags struct {
	Root, Out                 string
	Repo, PagesURL, SourceURL string
	Overrides                 []string // each is SLUG=PROJECT
	Exclude                   []string
	Strict                    *bool
}

// settings checks the flags, and takes their paths from workDir.
func (f Flags) settings(workDir string) (Settings, error) {
	s := Settings{Repo: f.Repo, PagesURL: f.PagesURL, SourceURL: f.SourceURL, Exclude: f.Exclude, Strict: f.Strict, Overrides: map[string]string{}}
	if f.Out != "" {
		s.Out = fspath.Abs(workDir, f.Out)
	}
	switch {
	case f.Repo != "" && !address.IsRepo(f.Repo):
		return s, fmt.Errorf("--repo must be OWNER/NAME, found %q", f.Repo)
	case f.PagesURL != "" && !address.IsBase(f.PagesURL):
		return s, fmt.Errorf("--pages-url must be %s, found %q", address.BaseForm, f.PagesURL)
	case f.SourceURL != "" && !address.IsBase(f.SourceURL):
		return s, fmt.Errorf("--source-url must be %s, found %q", address.BaseForm, f.SourceURL)
	}
	for _, pattern := range f.Exclude {
		if err := scan.CheckExclusion(pattern); err != nil {
			return s, fmt.Errorf("--exclude %w", err)
		}
	}
	for _, override := range f.Overrides {
		name, project, ok := strings.Cut(override, "=")
		if !ok {
			return s, fmt.Errorf("--override must be SLUG=PROJECT, found %q", override)
		}
		if err := scan.CheckOverride(name, project); err != nil {
			return s, fmt.Errorf("--override: %w", err)
		}
		s.Overrides[name] = project
	}
	return s, nil
}
