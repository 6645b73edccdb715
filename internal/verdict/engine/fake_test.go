package engine

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// An answer is what the fake client prints, and how it exits.
type answer struct {
	stdout, stderr string
	code           int
}

func (a answer) Error() string { return fmt.Sprint("exit status ", a.code) }
func (a answer) ExitCode() int { return a.code }

// A fakeClient answers each command by its first word that is no option. It succeeds in silence at the others.
type fakeClient struct {
	answers map[string]answer
	verbs   []string
	last    map[string]*exec.Cmd
}

func fake(t *testing.T, answers map[string]answer) *fakeClient {
	t.Helper()
	c, original := &fakeClient{answers: answers, last: map[string]*exec.Cmd{}}, launch
	t.Cleanup(func() { launch = original })
	launch = func(cmd *exec.Cmd) error {
		verb := cmd.Args[slices.IndexFunc(cmd.Args[1:], func(arg string) bool { return arg[0] != '-' })+1]
		c.verbs, c.last[verb] = append(c.verbs, verb), cmd
		a := c.answers[verb]
		fmt.Fprint(cmd.Stdout, a.stdout)
		fmt.Fprint(cmd.Stderr, a.stderr)
		if a.code != 0 {
			return a
		}
		return nil
	}
	return c
}

func inState(status string, code int) answer {
	return answer{stdout: fmt.Sprintf(`[{"Image": "abc", "State": {"Status": %q, "ExitCode": %d}}]`, status, code)}
}

var docker = Engine{Name: "docker"}

func TestRunTakesTheProgramsOwnWords(t *testing.T) {
	client := fake(t, map[string]answer{
		"create":    {stderr: "WARNING: no swap limit\n"},
		"start":     {"fine\n", "WARNING: no swap limit\nverdict=unreproduced\n", 1},
		"container": inState("exited", 1),
		"image":     {stdout: `[{"RepoDigests": ["example/a@sha256:def"]}]`},
	})
	got, err := docker.Run(t.Context(), Spec{Image: "example/a:1"})
	testkit.Must(t, err)
	testkit.Equal(t, Result{
		ExitCode: 1, Stdout: "fine\n", StderrTail: "verdict=unreproduced\n", Remarks: Remarks{Claim: "unreproduced"},
		ImageID: "sha256:abc", Digest: "sha256:def", Warnings: []string{"no swap limit"},
	}, got)
	testkit.Equal(t, []string{"create", "start", "container", "image", "kill", "rm"}, client.verbs)
}

func TestFailureOfTheEngineIsNotThePrograms(t *testing.T) {
	for want, answers := range map[string]map[string]answer{
		"cannot get a container":      {"create": {code: 125}},
		"the program could not start": {"start": {code: 1}, "container": inState("created", 0)},
		"while it was running":        {"start": {code: 1}, "container": inState("running", 1)},
		"while it was exited":         {"start": {code: 125}, "container": inState("exited", 1)},
		"is left":                     {"container": inState("exited", 0), "rm": {code: 1}},
	} {
		client := fake(t, answers)
		_, err := docker.Run(t.Context(), Spec{Image: "example/a:1"})
		testkit.Contains(t, fmt.Sprint(err), want)
		testkit.Equal(t, "rm", client.verbs[len(client.verbs)-1])
	}
}

func TestPushIsTriedAgainUnlessItIsRefused(t *testing.T) {
	for said, want := range map[string]int{"unauthorized: log in": 1, "connection reset": pushTries} {
		synctest.Test(t, func(t *testing.T) {
			client := fake(t, map[string]answer{"push": {stderr: said, code: 1}})
			_, err := docker.Push(t.Context(), "built", "registry.example.com/a:1")
			testkit.Contains(t, fmt.Sprint(err), "registry.example.com")
			testkit.Equal(t, want, strings.Count(fmt.Sprint(client.verbs), "push"))
		})
	}
}
