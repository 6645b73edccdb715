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
	isFix := verdict == contract.Unreproduced
	switch {
	case isFix && r.OutOfMemory:
		const cure = "give it more, as with --engine-arg=--memory=4g"
		return "", finding.Fail("a process of the container was killed for lack of memory", cure, r.StderrTail)
	case isFix && r.MissingCommand != "":
		return "", finding.Fail("the shell found no such command: "+r.MissingCommand,
			"install it in the Dockerfile", "")
	case isFix && !slices.Contains(fixed, r.ExitCode):
		cause := fmt.Sprintf("exit code %d is neither 0 nor %v, which mean the bug and its fix", r.ExitCode, fixed)
		return "", r.failedToRun(cause, "", r.StderrTail)
	case r.Claim == "":
		cure := fmt.Sprintf(
			`if the script ends here on purpose, add this before its exit: echo "verdict=%s" >&2`, verdict)
		return "", r.failedToRun(fmt.Sprintf("exit code %d came with no verdict line", r.ExitCode), cure, r.StderrTail)
	case r.Claim != verdict:
		cause := fmt.Sprintf("exit code %d means %s, but the script says verdict=%s", r.ExitCode, verdict, r.Claim)
		return "", finding.Fail(cause, "make the exit code and the line agree", r.StderrTail)
	}
	return verdict, nil
}

// failedToRun returns the failure of a program that did not come to a verdict. If its image
// is for another processor, that is the likelier cause, and no fault of the program's.
func (r Result) failedToRun(cause, cure, said string) finding.Failure {
	if r.ForeignArchitecture != "" && r.Claim == "" {
		cause += ", and the image is for " + r.ForeignArchitecture
		cure = "run it on such a machine, or set up emulation with QEMU"
	}
	return finding.Fail(cause, cure, said)
}

// JudgeReplay is [Judge] for layer 3. A recording cannot be fixed, so a replay either shows the bug or has failed.
func JudgeReplay(r Result) (contract.Verdict, error) {
	if r.ExitCode != 0 {
		cause := fmt.Sprintf("the replay failed with exit code %d", r.ExitCode)
		return "", finding.Fail(cause, "replay it on a machine that has performance counters", r.StderrTail)
	}
	return contract.Reproduced, nil
}
