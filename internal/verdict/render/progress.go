package render

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

// Finished returns the line of a log for a recipe that has just finished.
func Finished(p suite.Progress) string {
	r := p.Finished
	return fmt.Sprintf("[%d/%d] %s: %s in %v: %s", p.Done, p.Total, r.Name(), r.Status, r.Duration(), summary(*r))
}

// Running returns the line of a terminal for what is under way.
func Running(p suite.Progress) string {
	return strings.TrimSuffix(fmt.Sprintf("%d of %d done; running %s", p.Done, p.Total, strings.Join(p.Running, ", ")),
		"; running ")
}
