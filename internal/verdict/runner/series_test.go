package runner

import (
	"errors"
	"fmt"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestSeries(t *testing.T) {
	outcomes := map[byte]Outcome{
		'r': {Verdict: contract.Reproduced},
		'u': {Verdict: contract.Unreproduced},
		'!': {Err: errors.New("it broke")},
		'b': {},
	}
	for _, c := range []struct {
		expected contract.Verdict
		runs     string // each of which must be used
		want     string
	}{
		{contract.Reproduced, "r", "reproduced {1 0} [] <nil> false"},
		{contract.Unreproduced, "r", "reproduced {1 0} [] <nil> false"},
		{contract.Unreproduced, "u", "unreproduced {0 1} [] <nil> false"},
		{contract.Reproduced, "uuu", "unreproduced {0 3} [] <nil> false"},
		{
			contract.Reproduced, "uur",
			"reproduced {1 2} [the recipe is flaky: the bug showed in 1 of 3 runs] <nil> false",
		},
		{contract.Reproduced, "u!u!u", "unreproduced {0 3} [] <nil> false"},
		{contract.Reproduced, "u!!", " {0 1} [this was in run 2 of the 3 that confirm a fix] it broke true"},
		{contract.Reproduced, "!", " {0 0} [] it broke false"},
		{contract.Reproduced, "ub", " {0 1} [] <nil> false"},
	} {
		used := 0
		o := Config{Confirm: 3, Retries: 1}.series(t.Context(), c.expected, func() Outcome {
			used++
			return outcomes[c.runs[used-1]]
		})
		testkit.Equal(t, c.want, fmt.Sprintf("%s %v %v %v %v", o.Verdict, o.Runs, o.Warnings, o.Err, o.OutOfRetries))
		testkit.Equal(t, len(c.runs), used)
	}
}
