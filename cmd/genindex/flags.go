package main

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/report"
	"github.com/vivarium-tools/genindex/internal/settings"
	"github.com/vivarium-tools/genindex/internal/tree"
	"github.com/vivarium-tools/genindex/slug"
)

// flags are those of one command.
type flags struct {
	root    string
	format  report.Format
	quiet   bool
	strict  bool
	exclude []string

	out, repo, pagesURL, sourceURL string
	overrides                      []string
}

// declareCommon declares the flags that every command takes.
func (f *flags) declareCommon(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&f.root, "root", "", "the tree's `DIR` (default: the nearest one upward that has src/layer*_*)")
	set.StringArrayVar(&f.exclude, "exclude", nil, "skip recipe and layer directories whose name fits `GLOB`; repeatable")
	set.BoolVar(&f.strict, "strict", false, "fail on a warning as on an error")
	set.BoolVar(&f.quiet, "quiet", false, "hide the summary and notes")
	f.format = report.Text
	cli.Choice(cmd, &f.format, "format", "how findings print", report.Text, report.JSON, report.GitHub)
}

// declareBuild declares the flags of the two commands that build the index.
func (f *flags) declareBuild(cmd *cobra.Command) {
	f.declareCommon(cmd)
	set := cmd.Flags()
	set.StringVar(&f.out, "out", "", "the `DIR` of both files (default: "+layout.API+" under the root)")
	set.StringVar(&f.repo, "repo", "", "the repository that URLs name, as `OWNER/NAME` (default: "+address.DefaultRepo+")")
	set.StringVar(&f.pagesURL, "pages-url", "", "the site's base `URL` (default: the repository's GitHub Pages)")
	set.StringVar(&f.sourceURL, "source-url", "", "the sources' base `URL` (default: the repository's main branch)")
	set.StringArrayVar(&f.overrides, "override", nil, "file a recipe under a project, as `SLUG=PROJECT`; repeatable")
}

// settings returns what the flags say, with paths taken from workDir.
func (f *flags) settings(cmd *cobra.Command, workDir string) (settings.Settings, error) {
	s := settings.Settings{Repo: f.repo, PagesURL: f.pagesURL, SourceURL: f.sourceURL, Exclude: f.exclude, Overrides: map[string]string{}}
	if f.out != "" {
		s.Out = tree.Abs(workDir, f.out)
	}
	if cmd.Flags().Changed("strict") {
		s.Strict = &f.strict
	}
	switch {
	case f.repo != "" && !address.IsRepo(f.repo):
		return s, fmt.Errorf("--repo must be OWNER/NAME, found %q", f.repo)
	case f.pagesURL != "" && !address.IsBase(f.pagesURL):
		return s, fmt.Errorf("--pages-url must be %s, found %q", address.BaseForm, f.pagesURL)
	case f.sourceURL != "" && !address.IsBase(f.sourceURL):
		return s, fmt.Errorf("--source-url must be %s, found %q", address.BaseForm, f.sourceURL)
	}
	for _, pattern := range f.exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return s, fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	for _, override := range f.overrides {
		name, project, ok := strings.Cut(override, "=")
		if !ok {
			return s, fmt.Errorf("--override must be SLUG=PROJECT, found %q", override)
		}
		if err := cmp.Or(slug.Check(name), slug.Check(project)); err != nil {
			return s, fmt.Errorf("--override: %w", err)
		}
		s.Overrides[name] = project
	}
	return s, nil
}

// fixCommand returns the command that writes what cmd has checked for.
func fixCommand(cmd *cobra.Command) string {
	words := []string{cmd.Root().Name()}
	cmd.Flags().Visit(func(f *pflag.Flag) {
		switch value := f.Value.(type) {
		case pflag.SliceValue:
			for _, v := range value.GetSlice() {
				words = append(words, "--"+f.Name, shellQuote(v))
			}
		default:
			if f.Name == "strict" && value.String() == "false" {
				words = append(words, "--strict=false")
			} else if value.Type() == "string" {
				words = append(words, "--"+f.Name, shellQuote(value.String()))
			}
		}
	})
	return strings.Join(words, " ")
}

func shellQuote(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
