package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/genindex/validate"
)

func newValidateCommand() *cobra.Command {
	var f flags
	var kindName string
	var kindNames []string
	for _, k := range schema.Kinds {
		kindNames = append(kindNames, k.Name)
	}
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check Vivarium documents against their full schemas",
		Long: `Check recipes.json, recipe.json, roundtrip.json, preview.json, verdict.json,
*-verdict.json and manifest.toml. A directory is searched, and "-" is standard
input. With no path, the tree is searched, or the current directory if there is
no tree.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			fallback := schema.KindNamed(kindName)
			if kindName != "" && fallback == nil {
				return fmt.Errorf("--kind must be %s, found %q", finding.Join(kindNames, "or"), kindName)
			}
			return f.run(cmd, validate.Request{Paths: paths, Kind: fallback, Stdin: cmd.InOrStdin()}.Run)
		},
	}
	f.declareCommon(cmd)
	cmd.Flags().StringVar(&kindName, "kind", "", "the `KIND` of standard input, or of a file with another name: "+finding.Join(kindNames, "or"))
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(kindNames, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}
