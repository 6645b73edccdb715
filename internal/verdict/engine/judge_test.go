package engine

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// ended returns the result of a program whose standard error has come in pieces of the given size.
func ended(code int64, stderr string, size int) Result {
	var remarks remarkReader
	var end tail
	for piece := range slices.Chunk([]byte(stderr), size) {
		_, _ = remarks.Write(piece)
		_, _ = end.Write(piece)
	}
	return Result{ExitCode: code, StderrTail: end.String(), Remarks: remarks.finish()}
}

func TestJudge(t *testing.T) {
	const yes, no = "verdict=reproduced\n", "verdict=unreproduced\n"
	noise, longLine := strings.Repeat("cleaning up\n", 1000), strings.Repeat("x", 2*maxTail+1)
	for name, c := range map[string]struct {
		code   int64
		stderr string
		want   string // the verdict, or a part of the cause after "!"
	}{
		"the bug":              {0, yes, "reproduced"},
		"a fix":                {1, no, "unreproduced"},
		"another code of fix":  {3, no, "unreproduced"},
		"a remark":             {1, "verdict=unreproduced — it is gone\n", "unreproduced"},
		"no line end":          {0, "verdict=reproduced", "reproduced"},
		"CRLF":                 {1, "verdict=unreproduced\r\n", "unreproduced"},
		"the last line counts": {1, yes + no, "unreproduced"},
		"above the tail":       {1, no + noise, "unreproduced"},
		"a long remark":        {1, "verdict=unreproduced " + longLine, "unreproduced"},
		"its own not found": {
			1, "key: not found\nerror: key: not found\nflush: x: not found\n" + no, "unreproduced",
		},
		"its own missing file": {1, "cat: /a/b: No such file or directory\n" + no, "unreproduced"},
		"the bug, a command":   {0, "sh: toolx: not found\n" + yes, "reproduced"},

		"silence":            {0, "", `!echo "verdict=reproduced" >&2`},
		"a Python traceback": {1, "ModuleNotFoundError: No module named 'lark'\n", "![ModuleNotFoundError"},
		"a failed wget":      {1, "wget: bad address 'example.com'\n", `!echo "verdict=unreproduced" >&2`},
		"a CRLF script":      {1, "exec /run.sh: no such file or directory\n", "!no verdict line"},
		"a segfault":         {139, no + "Segmentation fault\n", "!exit code 139 is neither"},
		"a syntax error":     {2, "sh: syntax error: unexpected end of file\n", "!exit code 2 is neither"},
		"code of fix, alone": {3, "", "!no verdict line"},
		"0, but a fix":       {0, no, "!the script says verdict=unreproduced"},
		"1, but the bug":     {1, no + yes, "!the script says verdict=reproduced"},
		"a longer word":      {1, "verdict=unreproduced_not\n", "!no verdict line"},
		"a trace":            {1, "+ echo verdict=unreproduced\n", "!no verdict line"},
		"within a long line": {
			1, longLine[maxTail:] + "verdict=unreproduced " + longLine[:maxTail-21], "!no verdict line",
		},

		"dash": {
			1, "/run.sh: 3: toolx: not found\n" + noise + no, "!no such command: /run.sh: 3: toolx: not found",
		},
		"ash":              {1, "/bin/sh: toolx: not found\n" + no, "!no such command"},
		"ash, in a script": {1, "/repro: line 3: toolx: not found\n" + no, "!no such command"},
		"bash":             {1, "/repro: line 3: toolx: command not found\n" + no, "!no such command"},
		"bash, by a path":  {1, "/repro: line 3: ./toolx: No such file or directory\n" + no, "!no such command"},
		"zsh":              {1, "/repro:3: command not found: toolx\n" + no, "!no such command"},
		"mksh":             {1, "/repro[3]: toolx: inaccessible or not found\n" + no, "!no such command"},
		"after progress":   {1, longLine + " sh: toolx: not found\n" + no, "!no such command"},
	} {
		for _, size := range []int{1, 100, 1 << 20} {
			verdict, err := Judge(ended(c.code, c.stderr, size), ExitCodes{1, 3})
			cause, wantsNone := strings.CutPrefix(c.want, "!")
			said := fmt.Sprintf("%v %v", err, finding.FailureOf(cmp.Or(err, io.EOF)).Evidence)
			if wantsNone && (verdict != "" || !strings.Contains(said, cause)) ||
				!wantsNone && (string(verdict) != c.want || err != nil) {
				t.Errorf("%s, in pieces of %d: got %q and %.200v, want %s", name, size, verdict, err, c.want)
			}
		}
	}
}

func TestLackOfMemoryCountsOnlyAgainstAFix(t *testing.T) {
	fix, bug := ended(1, "verdict=unreproduced", 9), ended(0, "verdict=reproduced", 9)
	fix.OutOfMemory = true
	bug.OutOfMemory = true
	testkit.Contains(t, fmt.Sprint(Judge(fix, ExitCodes{1})), "lack of memory")
	testkit.Equal(t, "reproduced<nil>", fmt.Sprint(Judge(bug, ExitCodes{1})))
}

func TestJudgeReplay(t *testing.T) {
	testkit.Equal(t, "reproduced<nil>", fmt.Sprint(JudgeReplay(Result{})))
	failed := ended(1, "verdict=unreproduced", 9)
	testkit.Contains(t, fmt.Sprint(JudgeReplay(failed)), "the replay failed with exit code 1")
}

func TestIgnoredShell(t *testing.T) {
	const step, shell = "\n/bin/sh -c #(nop) ", `SHELL ["bash","-o","pipefail","-c"]`
	for history, want := range map[string]string{
		step + "CMD a | b" + step + shell:                              shell,
		step + `ENTRYPOINT [ "$a" = b ] | c` + "\n" + shell:            shell,
		step + "CMD a | b":                                             "",
		step + shell + step + "CMD a | b":                              "",
		step + `CMD [ "a", "b" ]` + step + "CMD a | b" + step + shell:  "",
		step + ` CMD ["bash" "-o" "pipefail" "-c" "a"]` + step + shell: "",
	} {
		testkit.Equal(t, history+want, history+ignoredShell(history))
	}
}
