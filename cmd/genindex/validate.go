package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/validate"
)

func newValidateCommand() *cobra.Command {
	var f flags
	var kindName string
	var kindNames []string
	for _, k := range validate.Kinds {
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
			kind := validate.KindNamed(kindName)
			if kindName != "" && kind == nil {
				return fmt.Errorf("--kind must be %s, found %q", finding.Join(kindNames, "or"), kindName)
			}
			j, err := newJob(cmd, &f)
			if err != nil {
				return err
			}
			return j.validate(paths, kind, f.root != "")
		},
	}
	f.declareCommon(cmd)
	cmd.Flags().StringVar(&kindName, "kind", "", "the `KIND` of standard input, or of a file with another name: "+finding.Join(kindNames, "or"))
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(kindNames, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

func (j *job) validate(paths []string, kind *validate.Kind, rootGiven bool) error {
	batch := validate.Batch{Root: j.root, RootIsFixed: rootGiven, WorkDir: j.workDir, Exclude: j.settings.Exclude, Kind: kind}
	if len(paths) == 0 {
		paths = []string{j.root}
	}
	for _, path := range paths {
		var err error
		if path == "-" {
			err = batch.AddStdin(j.cmd.InOrStdin())
		} else {
			err = batch.Add(path)
		}
		if err != nil {
			return err
		}
	}

	count, log := batch.Check()
	if log.Err != nil {
		return log.Err
	}
	var checked []string
	for _, k := range validate.Kinds {
		if n := count[k]; n > 0 {
			checked = append(checked, fmt.Sprintf("%d %s", n, k.Noun(n)))
		}
	}
	findings := finding.Sort(log.Findings)
	switch {
	case checked == nil && findings == nil:
		return errors.New(`found no document to validate; "genindex validate --help" lists the names that it looks for`)
	case checked == nil:
		return j.fail(findings, "checked nothing")
	case finding.Fails(findings, j.settings.IsStrict()):
		return j.fail(findings, "checked "+strings.Join(checked, ", "))
	}
	return j.succeed(findings, "valid: %s", strings.Join(checked, ", "))
}
