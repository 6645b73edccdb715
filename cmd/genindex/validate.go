package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/genindex/validate"
)

func newValidateCommand() *cobra.Command {
	var f flags
	var kindName string
	kinds := map[string]*schema.Kind{}
	for _, k := range schema.Kinds {
		kinds[k.Name] = k
	}
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check Vivarium documents against their full schemas",
		Long: `Check recipes.json, recipe.json, roundtrip.json, affected.json, preview.json,
verdict.json, *-verdict.json and manifest.toml. A directory is searched, and "-"
is standard input. With no path, the tree is searched, or the current directory
if there is no tree.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return f.run(cmd, validate.Request{Paths: paths, Kind: kinds[kindName], Stdin: cmd.InOrStdin()}.Run)
		},
	}
	f.declareCommon(cmd)
	cli.Choice(cmd, &kindName, "kind",
		"the kind of standard input, or of a file with another name", slices.Sorted(maps.Keys(kinds))...)
	return cmd
}
