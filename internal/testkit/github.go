package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// ForgetGitHub removes GitHub's variables, so that tests do the same on its
// runners as elsewhere.
func ForgetGitHub() {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GITHUB_") {
			_ = os.Unsetenv(name) // it is set
		}
	}
}

// ActsAsCommand reports whether a test has started this test binary as one of
// the commands that testscript.Main installs.
func ActsAsCommand() bool { return !strings.Contains(filepath.Base(os.Args[0]), ".test") }

type step struct {
	ID, Run string
	Env     map[string]string
}

// Inputs are those of a workflow or an action, by name.
type Inputs map[string]string

// Step returns the shell step with the given id in a workflow or an action of
// this repository, ready to run as GitHub would run it. An input that is not
// given has the action's default, or is empty. Any other variable of the step must be in env.
func Step(t testing.TB, file, id string, inputs Inputs, env ...string) *exec.Cmd {
	t.Helper()
	var doc struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []step }
		Jobs   map[string]struct{ Steps []step }
	}
	Must(t, yaml.Unmarshal([]byte(Read(t, Repo(file))), &doc))
	steps := doc.Runs.Steps
	for _, job := range doc.Jobs {
		steps = append(steps, job.Steps...)
	}
	var cmd *exec.Cmd
	for _, s := range steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("%s puts an expression into a script, where it should use env:\n%s", file, s.Run)
		}
		if s.ID != id {
			continue
		}
		cmd = exec.Command(Need(t, "bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
		cmd.Env = append(os.Environ(), env...)
		for name, expression := range s.Env {
			if slices.ContainsFunc(env, func(given string) bool { return strings.HasPrefix(given, name+"=") }) {
				continue
			}
			m := regexp.MustCompile(`^\$\{\{ inputs\.(\w+) \}\}$`).FindStringSubmatch(expression)
			if m == nil {
				t.Fatalf("%s: %s is not just an input", file, name)
			}
			value, given := inputs[m[1]]
			if !given {
				value = doc.Inputs[m[1]].Default
			}
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	if cmd == nil {
		t.Fatalf("%s has no step %q", file, id)
	}
	return cmd
}
