// Package git asks Git about a working tree.
package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// A repository is where Git is started.
type repository struct {
	dir string // absolute
	// isStandalone says that dir is to be judged as if it were the top of a checkout that tracks nothing.
	isStandalone bool
}

// command returns a command of Git's, and the function to call once that has ended.
func (r repository) command(args ...string) (cmd *exec.Cmd, cleanUp func(), err error) {
	options := []string{"-c", "core.fsmonitor=false"} // a checkout's settings may not start a program
	cleanUp = func() {}
	if r.isStandalone {
		empty, err := makeEmptyRepository()
		if err != nil {
			return nil, nil, err
		}
		options = append(options, "--git-dir="+empty, "--work-tree="+r.dir)
		cleanUp = func() { _ = os.RemoveAll(empty) } // it is among the temporary files
	}
	cmd = exec.Command("git", append(options, args...)...)
	cmd.Dir = r.dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), changesAnswer), "LC_ALL=C")
	return cmd, cleanUp, nil
}

// changesAnswer reports whether a variable would make Git answer for something else than the directory that it is
// started in. A hook inherits GIT_DIR and GIT_INDEX_FILE, for one. The user's settings still apply.
func changesAnswer(variable string) bool {
	isSetting := strings.HasPrefix(variable, "GIT_CONFIG") || strings.HasPrefix(variable, "GIT_EXEC_PATH=")
	return strings.HasPrefix(variable, "GIT_") && !isSetting
}

// makeEmptyRepository makes the least that Git takes for one, as gitrepository-layout describes it.
func makeEmptyRepository() (string, error) {
	dir, err := os.MkdirTemp("", "genindex-git-")
	if err != nil {
		return "", err
	}
	for _, name := range []string{"objects", "refs"} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o700); err != nil {
			return "", err
		}
	}
	return dir, os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600)
}

// run returns what Git has printed on its two streams.
func (r repository) run(args ...string) (stdout, stderr string, err error) {
	cmd, cleanUp, err := r.command(args...)
	if err != nil {
		return "", "", err
	}
	defer cleanUp()
	var printed, said strings.Builder
	cmd.Stdout = &printed
	cmd.Stderr = &said
	err = cmd.Run()
	return printed.String(), said.String(), err
}

// Run runs Git in a directory, and returns what it has printed, without a last line end.
func Run(dir string, args ...string) (string, error) {
	stdout, stderr, err := repository{dir: dir}.run(args...)
	if err != nil && stderr != "" {
		err = errors.New(strings.TrimSpace(stderr))
	}
	return strings.TrimSuffix(stdout, "\n"), err
}

// Head returns the commit that is checked out in a directory.
func Head(dir string) (string, error) { return Run(dir, "rev-parse", "--verify", "HEAD") }

// Fields splits what Git prints under -z.
func Fields(printed string) []string {
	return strings.FieldsFunc(printed, func(r rune) bool { return r == 0 })
}

// list runs ls-files on what is not ignored at or below a path.
func (r repository) list(name string, options ...string) ([]string, error) {
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	stdout, stderr, err := r.run(slices.Concat(args, options, []string{"--", name})...)
	if err != nil {
		return nil, errNoAnswer(err, stderr)
	}
	// Git only warns of an ignore file that it cannot read, and then lists the secrets.
	// A directory that it cannot open has nothing that we could publish either.
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "warning: could not open directory") {
			return nil, errNoAnswer(nil, stderr)
		}
	}
	return Fields(stdout), nil
}

func errNoAnswer(err error, said string) error {
	const cause = "cannot ask Git which files are private"
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return finding.Failure{Cause: cause + ": git is not on PATH", Cure: "install Git"}
	case said == "":
		return finding.Prefixed(cause+": ", err)
	}
	return finding.Fail(cause, "mend what Git names; an ignore file must be readable, and no symlink", said)
}
