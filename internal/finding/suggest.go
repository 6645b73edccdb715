package finding

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that typed was most likely meant to be, or "".
// That is one which differs in about a third of its letters and in three at
// most, or else one that starts or ends with what was typed.
func Nearest(typed string, known iter.Seq[string]) string {
	allowed := min((len(typed)+1)/3, 3)
	nearest, least := "", allowed+2
	for name := range known {
		distance := allowed + 2
		if max(len(name)-len(typed), len(typed)-len(name)) <= allowed {
			distance = Distance(typed, name)
		}
		if distance > allowed {
			isPart := len(typed) >= 3 && (strings.HasPrefix(name, typed) || strings.HasSuffix(name, typed))
			if !isPart {
				continue
			}
			distance = allowed + 1
		}
		if name != typed && (distance < least || distance == least && name < nearest) {
			nearest = name
			least = distance
		}
	}
	return nearest
}

// Distance returns the number of edits between a typed word and a known one, whatever their case.
func Distance(typed, known string) int {
	// No name is this long, and the work grows with the length.
	const most = 256
	return levenshtein.ComputeDistance(strings.ToLower(typed[:min(len(typed), most)]), strings.ToLower(known))
}

// A Suggester words what [Nearest] finds. Each search looks at every known name,
// so it stops searching once it has made as many as are shown. The zero value is ready for use.
type Suggester struct{ searches int }

// Cure returns a question that names what may have been meant, or else the fallback.
func (s *Suggester) Cure(typed string, known iter.Seq[string], fallback string) string {
	s.searches++
	if s.searches > MaxShown {
		return fallback
	}
	if name := Nearest(typed, known); name != "" {
		return "did you mean " + Quote(name) + "?"
	}
	return fallback
}

// UnknownKey says what is wrong with a key that is none of the known ones.
func (s *Suggester) UnknownKey(key string, known []string) Failure {
	return Failure{Cause: "unknown key " + Quote(key), Cure: s.Cure(key, slices.Values(known), "remove it")}
}

// Unknown returns the error for a name on the command line that is none of the known ones.
// Like all errors of usage it is one line, which here ends with what may have been meant.
func Unknown(cause, typed string, known iter.Seq[string]) error {
	return errors.New(Failure{Cause: cause, Cure: new(Suggester).Cure(typed, known, "")}.Error())
}
