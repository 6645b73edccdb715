package settings

import (
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// A codeChecker logs the codes that a policy may not name.
type codeChecker struct {
	log       *finding.Log
	suggester finding.Suggester
}

func (c *codeChecker) check(at finding.Place, name string, lowered bool) finding.Code {
	code := finding.Code(name)
	fatal := slices.Contains(finding.Fatal, code)
	switch {
	case fatal && lowered:
		c.log.Add(at.Errorf(finding.BadValue,
			"%q is an error that stops the work, so it cannot be lowered or ignored", name).
			WithCure("mend the input, or exclude its directory"))
	case !fatal && !slices.Contains(finding.Adjustable, code):
		c.log.Add(at.Errorf(finding.BadValue, "unknown code %s", finding.Quote(name)).
			WithCure("%s", c.suggester.Cure(name, allCodes, "the manual lists the codes")))
	}
	return code
}

func allCodes(yield func(string) bool) {
	for _, code := range slices.Concat(finding.Adjustable, finding.Fatal) {
		if !yield(string(code)) {
			return
		}
	}
}
