package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	var cause error
	switch {
	case verdict == contract.Unreproduced && r.OutOfMemory:
		cause = errors.New("a process of the container was killed for lack of memory")
	case verdict == contract.Unreproduced && r.MissingCommand != "":
		return "", fmt.Errorf("the shell found no such command: %s", r.MissingCommand)
	case verdict == contract.Unreproduced && !slices.Contains(fixed, r.ExitCode):
		cause = fmt.Errorf("exit code %d is neither 0 nor one that means a fix (--unreproduced-exit %v)", r.ExitCode, fixed)
	case r.Claim == "":
		cause = fmt.Errorf(`exit code %d came with no verdict line; if the script ran as it should, `+
			`add this before that exit: echo "verdict=%s" >&2`, r.ExitCode, verdict)
	case r.Claim != verdict:
		cause = fmt.Errorf("exit code %d means %s, but the script says verdict=%s", r.ExitCode, verdict, r.Claim)
	default:
		return verdict, nil
	}
	return "", withLastLines(cause, r.StderrTail)
}

// JudgeReplay is [Judge] for layer 3. A recording cannot be fixed, so a replay either shows the bug or has failed.
func JudgeReplay(r Result) (contract.Verdict, error) {
	if r.ExitCode != 0 {
		return "", withLastLines(fmt.Errorf("the replay failed with exit code %d", r.ExitCode), r.StderrTail)
	}
	return contract.Reproduced, nil
}

func withLastLines(cause error, stderr string) error {
	if last := lastLines(stderr); last != "" {
		return fmt.Errorf("%w; standard error ends with: %.500s", cause, last)
	}
	return cause
}
