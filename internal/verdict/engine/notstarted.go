package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A startFailure is a line by which something that starts programs says that it could not.
type startFailure struct {
	codes  []int64 // that it exits with then; nil for any but 0
	within int     // how near to the end the line must be; 0 for anywhere
	line   *regexp.Regexp
	hint   string
}

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

const lookAtTheFile = "; look for a CRLF shebang, a missing interpreter or the wrong architecture"

var startFailures = []startFailure{
	{nil, 1, anyOf(
		`^exec [^:]*/.*: (no such file or directory|exec format error|permission denied|.*(error|busy|directory|argument|permitted|links))$`, // runc
		`^standard_init_linux\.go:\d+: exec user process caused`,                                                                             // older runc
		`^(\{"msg":")?exec container process `,                                                                                               // crun
	), lookAtTheFile},
	{nil, 2, anyOf(`^(/\S*/)?env: .*(\r|\\r)`), lookAtTheFile},
	// Shells, env, inits and the dynamic loader keep these two codes for it.
	{[]int64{126, 127}, 0, anyOf(
		`(?i)not found|no such file|permission denied|can(not|'t) execute|exec format error|bad interpreter|is a directory|text file busy`,
		`loading shared librar|Error relocating|symbol lookup error`,
	), ""},
	// An interpreter that has no script, and a wrapper that has no program.
	{nil, 3, anyOf(
		`^(\S*/)?(\w{0,2}sh|python[\d.]*): (\d+: )?[Cc]an(not|'t) open `,
		`^Can't open perl script |^(\S*/)?ruby: No such file or directory -- |^Could not open input file: `,
		`^Error: (Could not find or load main class|Unable to access jarfile) `,
		`^\[FATAL tini \(\d+\)\] exec |^\[dumb-init\] .*: (No such file|Permission denied)|catatonit.*failed to exec`,
		`^su-exec: .*: (No such file|Permission denied)|^error: exec(:| failed)`,
		"version `GLIBC\\S*' not found",
	), ""},
	{[]int64{1}, 5, anyOf(`^  requireStack: \[\]$`), "; Node has no such script"},
}

// neverRan returns an error if a run's exit code and its output together show that its program did not start.
func neverRan(r Result) error {
	// A script may send its errors to standard output.
	for _, output := range []string{r.StderrTail, r.Stdout[max(len(r.Stdout)-maxTail, 0):]} {
		lines := strings.Split(strings.TrimRight(output, "\n"), "\n")
		for _, s := range startFailures {
			if r.ExitCode == 0 || s.codes != nil && !slices.Contains(s.codes, r.ExitCode) {
				continue
			}
			for i, line := range slices.Backward(lines) {
				if (s.within == 0 || len(lines)-i <= s.within) && s.line.MatchString(line) {
					return fmt.Errorf("the program could not start (exit code %d): %.500s%s", r.ExitCode, strings.TrimSpace(line), s.hint)
				}
			}
		}
	}
	return nil
}

var missingCommand = regexp.MustCompile(`(?m)^\S+: (line )?\d+: .+: (command )?not found$`)

// missingCommandWarnings returns a warning if a script has gone on past a command that it lacks.
func missingCommandWarnings(r Result) []string {
	if line := missingCommand.FindString(r.StderrTail + "\n" + r.Stdout[max(len(r.Stdout)-maxTail, 0):]); line != "" {
		return []string{"a command was missing on the way, so the verdict may be wrong: " + line}
	}
	return nil
}
