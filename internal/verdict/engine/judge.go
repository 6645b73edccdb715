package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
)

// ExitCodes are those by which a program says that its bug is fixed.
type ExitCodes []int64

func (codes ExitCodes) String() string {
	words := make([]string, len(codes))
	for i, code := range codes {
		words[i] = strconv.FormatInt(code, 10)
	}
	return strings.Join(words, ",")
}

// Judge returns the verdict of a program that has ended, or why it has none.
// Its exit code and its last verdict line must say the same.
func Judge(r Result, fixed ExitCodes) (contract.Verdict, error) {
	verdict := contract.Unreproduced
	if r.ExitCode == 0 {
		verdict = contract.Reproduced
	}
	cause, cure := "", "mend the script, so that it ends with a verdict"
	switch {
	case verdict == contract.Unreproduced && r.OutOfMemory:
		cause, cure = "a process of the container was killed for lack of memory",
			"give it more, as with --engine-arg=--memory=4g"
	case verdict == contract.Unreproduced && r.MissingCommand != "":
		return "",
			finding.Fail("the shell found no such command: "+r.MissingCommand, "install it in the Dockerfile", "")
	case verdict == contract.Unreproduced && !slices.Contains(fixed, r.ExitCode):
		cause = fmt.Sprintf("exit code %d is neither 0 nor one that means a fix (--unreproduced-exit %v)",
			r.ExitCode, fixed)
	case r.Claim == "":
		cause = fmt.Sprintf("exit code %d came with no verdict line", r.ExitCode)
		cure = fmt.Sprintf(
			`if the script has crashed, mend it; if not, add this before that exit: echo "verdict=%s" >&2`, verdict)
	case r.Claim != verdict:
		cause = fmt.Sprintf("exit code %d means %s, but the script says verdict=%s", r.ExitCode, verdict, r.Claim)
	default:
		return verdict, nil
	}
	return "", finding.Fail(cause, cure, r.StderrTail)
}

// JudgeReplay is [Judge] for layer 3. A recording cannot be fixed, so a replay either shows the bug or has failed.
func JudgeReplay(r Result) (contract.Verdict, error) {
	if r.ExitCode != 0 {
		cause := fmt.Sprintf("the replay failed with exit code %d", r.ExitCode)
		return "", finding.Fail(cause, "replay it on a machine that has performance counters", r.StderrTail)
	}
	return contract.Reproduced, nil
}
