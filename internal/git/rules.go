package git

import (
	"bufio"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// A ruleFinder is a "git check-ignore" that stays running, since a tree may have thousands of questions for it.
type ruleFinder struct {
	questions io.WriteCloser
	answers   *bufio.Reader
	wait      func() error // for its end
	said      strings.Builder
}

// A rule is a line of an ignore file. The zero value is none.
type rule struct{ source, line, pattern string }

func startRuleFinder(r repository) (*ruleFinder, error) {
	cmd, cleanUp, err := r.command("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
	if err != nil {
		return nil, err
	}
	f := new(ruleFinder)
	if err := f.start(cmd); err != nil {
		cleanUp()
		return nil, errNoAnswer(err, "")
	}
	f.wait = sync.OnceValue(func() error {
		defer cleanUp()
		return cmd.Wait()
	})
	return f, nil
}

func (f *ruleFinder) start(cmd *exec.Cmd) (err error) {
	cmd.Stderr = &f.said
	if f.questions, err = cmd.StdinPipe(); err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	f.answers = bufio.NewReader(answers)
	return cmd.Start()
}

// find returns the rule that ignores a path.
func (f *ruleFinder) find(name string) (rule, error) {
	_, _ = io.WriteString(f.questions, "./"+name+"\x00") // if Git has ended, there is no answer either
	var fields [4]string                                 // the last is the path again
	for i := range fields {
		field, err := f.answers.ReadString(0)
		if err != nil {
			f.close()
			return rule{}, errNoAnswer(err, f.said.String())
		}
		fields[i] = strings.TrimSuffix(field, "\x00")
	}
	if isException := strings.HasPrefix(fields[2], "!"); isException {
		return rule{}, nil
	}
	return rule{source: fields[0], line: fields[1], pattern: fields[2]}, nil
}

func (f *ruleFinder) close() {
	f.questions.Close()
	_ = f.wait() // it exits with 1 if nothing was ignored
}
