package validate_test

import (
	"testing"

	"github.com/vivarium-tools/genindex/internal/genindex/validate"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

func TestSearchTakesOnlyTheProjectsOwnDocuments(t *testing.T) {
	for name, isChecked := range map[string]bool{
		"docs/verdict.json": true, "docs/a-verdict.json": true, ".vivarium/verdict.json": true,
		sample.Abacus + "/deep/verdict.json": true,

		"venv/verdict.json": false, "node_modules/a/verdict.json": false, "dist/verdict.json": false,
		"docs/_old-verdict.json": false, "_drafts/verdict.json": false, ".cache/verdict.json": false,
		"src/layer1_wasm/tests/verdict.json": false, "docs/notes.json": false,
	} {
		result, err := validate.Request{}.Run(sample.Open(t, testkit.Files{name: "{"}))
		testkit.Must(t, err)
		var want []string
		if isChecked {
			want = []string{name + ":1:2 error invalid-json"}
		}
		testkit.Equal(t, want, testkit.Brief(result.Findings))
	}
}

func TestFaultThatGeneratingAndTheSchemaBothSeeIsReportedOnce(t *testing.T) {
	w := sample.Open(t, testkit.Files{sample.Abacus + "/recipe.json": `{"schema_version": 1, "language": 3}`})
	result, err := validate.Request{}.Run(w)
	testkit.Must(t, err)
	testkit.Equal(t, []string{sample.Abacus + "/recipe.json:1:35 error wrong-type"}, testkit.Brief(result.Findings))
}
