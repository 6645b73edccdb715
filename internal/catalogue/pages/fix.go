package pages

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A fix is what is known of a bug's fix.
type fix struct {
	Badges []badge
	Facts  []fact // from affected.json
}

// A badge says it in a few words. Its tone is a class of the style sheet.
type badge struct{ Text, Tone string }

type fact struct{ Name, Value string }

// progress has the statuses of a round trip that say something of a fix.
var progress = map[string]string{
	contract.Verified: "Fix verified", contract.UpstreamOpen: "Fix proposed", contract.Merged: "Fix merged",
}

func fixOf(plan *site.Plan, r *recipe.Recipe, log *finding.Log) (f fix) {
	var recorded *contract.AffectedFile
	if plan.Has(r, layout.Affected) {
		var err error
		recorded, err = catalogue.AffectedBy(r)
		log.OK(err)
	}
	if recorded != nil {
		f = fix{Badges: []badge{badgeOf(recorded.Affected)}, Facts: factsOf(recorded)}
	}
	isReleased := recorded != nil && !recorded.NewestHasBug()
	if text := progress[r.Files.Roundtrip.Lookup(document.String, "status").Text]; text != "" && !isReleased {
		f.Badges = append(f.Badges, badge{text, "underway"})
	}
	switch {
	case f.Badges != nil:
		return f
	case contract.Expected(r.ExpectedVerdict) == contract.Unreproduced:
		return fix{Badges: []badge{{"Not expected to reproduce", "fixed"}}}
	}
	return fix{Badges: []badge{{"No fix recorded", "unknown"}}}
}

func badgeOf(a contract.Affected) badge {
	switch {
	case a.NewestHasBug():
		return badge{"Not fixed as of " + a.Latest, "open"}
	case a.Fixed == nil: // a release with no verdict hides the first one without the bug
		return badge{"Gone by " + a.Latest, "fixed"}
	}
	return badge{"Fixed in " + *a.Fixed, "fixed"}
}

func factsOf(a *contract.AffectedFile) []fact {
	facts := []fact{{"Package", a.Package}, {"Affected", contract.JoinRanges(a.Ranges)}}
	if a.Introduced != nil {
		facts = append(facts, fact{"Introduced in", *a.Introduced})
	}
	if a.Fixed != nil && !a.NewestHasBug() {
		facts = append(facts, fact{"Fixed in", *a.Fixed})
	}
	if len(a.Backports) > 0 {
		facts = append(facts, fact{"On older lines, fixed in", strings.Join(a.Backports, ", ")})
	}
	return append(facts, fact{"Newest release tried", a.Latest})
}
