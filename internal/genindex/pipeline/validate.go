package pipeline

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/genindex/validate"
)

// Validate checks the documents at paths, or else all of the tree's. The path "-"
// is stdin, and fallback is the kind of a document that is not known by its name.
func Validate(w *settings.Workspace, paths []string, fallback *schema.Kind, stdin io.Reader) (Result, error) {
	batch := validate.Batch{Workspace: w, Kind: fallback}
	if len(paths) == 0 {
		paths = []string{w.Root}
	}
	for _, path := range paths {
		var err error
		if path == "-" {
			err = batch.AddStdin(stdin)
		} else {
			err = batch.Add(path)
		}
		if err != nil {
			return Result{}, err
		}
	}

	report := batch.Check()
	var checked []string
	for _, k := range schema.Kinds {
		if n := report.Count[k]; n > 0 {
			checked = append(checked, fmt.Sprintf("%d %s", n, k.Noun(n)))
		}
	}
	findings := finding.Sort(report.Findings)
	switch {
	case report.Err != nil:
		return Result{Findings: findings}, report.Err
	case checked == nil && findings == nil:
		return Result{}, errors.New(`found no document to validate; "genindex validate --help" lists the names that it looks for`)
	case checked == nil:
		return failure(findings, "checked nothing"), nil
	case report.Failed:
		return failure(findings, "checked "+strings.Join(checked, ", ")), nil
	}
	return Result{Findings: findings, Summary: "valid: " + strings.Join(checked, ", ")}, nil
}
