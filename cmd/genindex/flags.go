package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// flags are those of one command.
type flags struct {
	settings.Flags
	format        cli.Format
	quiet, strict bool
	escapeOutput  bool // it is put before a person, who should see no control characters
}

// declareCommon declares the flags that every command takes.
func (f *flags) declareCommon(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&f.Root, "root", "", "the tree's `DIR` (default: the nearest one upward that has src/layer*_*)")
	set.StringArrayVar(&f.Exclude, "exclude", nil,
		"skip recipe and layer directories whose name fits `GLOB`; repeatable")
	set.BoolVar(&f.strict, "strict", false, "fail on a warning as on an error")
	set.BoolVar(&f.quiet, "quiet", false, "hide the summary and notes")
	f.format = cli.Text
	cli.Choice(cmd, &f.format, "format", "how findings print", cli.Text, cli.JSON, cli.GitHub)
}

// declareBuild declares the flags of the commands that build the index.
func (f *flags) declareBuild(cmd *cobra.Command) {
	f.declareCommon(cmd)
	set := cmd.Flags()
	set.StringVar(&f.Out, "out", "", "the `DIR` of both files (default: "+layout.API+" under the root)")
	set.StringVar(&f.Repo, "repo", "",
		"the repository that URLs name, as `OWNER/NAME` (default: "+address.DefaultRepo+")")
	set.StringVar(&f.PagesURL, "pages-url", "", "the site's base `URL` (default: the repository's GitHub Pages)")
	set.StringVar(&f.SourceURL, "source-url", "", "the sources' base `URL` (default: the repository's main branch)")
	set.StringArrayVar(&f.Overrides, "override", nil, "file a recipe under a project, as `SLUG=PROJECT`; repeatable")
}
