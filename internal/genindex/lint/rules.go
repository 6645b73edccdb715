package lint

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A rule checks one thing. Rules know nothing of each other, of the tree's policy or of printing.
type rule[Subject any] struct {
	codes []finding.Code // all that it may report
	help  string
	check func(Subject)
}

// recipeRules look at one recipe's files.
var recipeRules = []rule[*subject]{
	{[]finding.Code{finding.MissingFile}, "a recipe has the files that its layer needs", missingFile},
	{[]finding.Code{finding.DeadURL}, "a file stands behind each URL of the index", deadURL},
	{[]finding.Code{finding.DeadReference}, "what a page loads is there, or a build makes it", deadReference},
	{[]finding.Code{finding.MetaTag}, "a page says that it keeps the contract", metaTag},
	{[]finding.Code{finding.WrongIssue}, "the title and upstream_issue name the slug's issue", wrongIssue},
	{[]finding.Code{finding.DoubtfulTitle}, "the title is not just a section's heading", doubtfulTitle},
	{[]finding.Code{finding.RoundtripMismatch}, "a fix that is claimed has been proved", roundtripMismatch},
	{[]finding.Code{finding.Placeholder}, "nothing is left from the template", placeholder},
	{[]finding.Code{finding.UnpinnedBase, finding.NoCommand},
		"a Dockerfile has pinned bases and a command", checkDockerfile},
	{[]finding.Code{finding.CRLFScript}, "no script reaches a build with CRLF line ends", crlfScripts},
	{[]finding.Code{finding.SnapshotMismatch},
		"a snapshot is the recipe's, and says what is expected", snapshotMismatch},
	{[]finding.Code{finding.SlugMismatch}, "affected.json is the recipe's own", affectedMismatch},
}

// treeRules set the recipes beside each other, and beside the tree's settings.
var treeRules = []rule[*site.Plan]{
	{[]finding.Code{finding.FacetSpelling}, "a language, severity or runtime is spelt one way", facetSpelling},
	{[]finding.Code{finding.DuplicateTitle}, "no two recipes share a title", duplicateTitle},
	{[]finding.Code{finding.NoProjectRow}, "each project has a row in the overlay", missingRows},
	{[]finding.Code{finding.UnusedProjectRow}, "each row is of a project", unusedRows},
	{[]finding.Code{finding.UnusedOverride}, "each override is of a recipe", unusedOverride},
	{[]finding.Code{finding.UnusedPin}, "each pin matches one version in its recipe", unusedPins},
}

// Help lists what the rules check, a line each.
func Help() string { return helpOf(recipeRules) + helpOf(treeRules) }

func helpOf[Subject any](rules []rule[Subject]) string {
	var b strings.Builder
	for _, r := range rules {
		fmt.Fprintf(&b, "  %s %v\n", r.help, r.codes)
	}
	return b.String()
}
