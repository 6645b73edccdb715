package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// A Process is a browser, or a program that one needs, with a directory of its own.
type Process struct {
	Dir string
	Cmd *exec.Cmd

	mu     sync.Mutex
	output []byte // the start of what it has printed
	exited chan struct{}
	stop   sync.Once
}

// NewProcess prepares to run a program, with its directory in parent. Its caller adds the arguments, and must stop it.
func NewProcess(program, parent string) (*Process, error) {
	dir, err := process.TempDir(parent)
	if err != nil {
		return nil, err
	}
	p := &Process{Dir: dir, Cmd: exec.Command(program), exited: make(chan struct{})}
	p.Cmd.Env = append(os.Environ(), "TMPDIR="+dir) // what a killed browser leaves outside its profile lands here
	p.Cmd.Stdout = p
	p.Cmd.Stderr = p
	p.Cmd.WaitDelay = 100 * time.Millisecond
	return p, nil
}

// UseOwnHome keeps the program from the user's home directory, where it would read settings and leave caches.
func (p *Process) UseOwnHome() {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		p.Cmd.Env = append(p.Cmd.Env, name+"="+p.Dir)
	}
}

// Start starts the program, which ends at the latest with this one.
func (p *Process) Start() error {
	wait, err := process.StartTied(p.Cmd)
	if err != nil {
		return err
	}
	go func() {
		_ = wait() // whoever talks to it finds that it has gone
		close(p.exited)
	}()
	return nil
}

// Write keeps the start of the program's output.
func (p *Process) Write(data []byte) (int, error) {
	const most = 16 << 10
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = append(p.output, data[:min(len(data), most-len(p.output))]...)
	return len(data), nil
}

// Output returns the start of what the program has printed.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

// WaitUntil returns nil once ready returns true, or else why it never will.
func (p *Process) WaitUntil(ctx context.Context, ready func() bool) error {
	for !ready() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-p.exited:
			return errors.New("it has ended")
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

// WaitToPrint returns the first group of a pattern, once the program's output has a match.
func (p *Process) WaitToPrint(ctx context.Context, pattern *regexp.Regexp) (string, error) {
	if err := p.WaitUntil(ctx, func() bool { return pattern.MatchString(p.Output()) }); err != nil {
		return "", err
	}
	return pattern.FindStringSubmatch(p.Output())[1], nil
}

// StartError stops a program that did not come up. What it has printed is the evidence.
func (p *Process) StartError(cause error) error {
	p.Stop()
	failure := finding.Prefixed("the browser "+p.Cmd.Path+" did not start: ", cause)
	failure.Evidence = finding.LastLines(p.Output())
	return failure
}

// Stop kills the program with all that it has started, and removes its directory.
func (p *Process) Stop() {
	p.stop.Do(func() {
		if p.Cmd.Process != nil {
			process.KillGroup(p.Cmd)
			<-p.exited
		}
		// Retries, since a browser's helpers may still write while they exit. What stays goes with a later run.
		for pause := 10 * time.Millisecond; pause < time.Second; pause *= 2 {
			if os.RemoveAll(p.Dir) == nil {
				return
			}
			time.Sleep(pause)
		}
	})
}

// FindPrograms returns those of the names and paths that are installed, in their order, each once.
func FindPrograms(candidates ...string) (found []string) {
	for _, name := range candidates {
		if path, err := exec.LookPath(name); err == nil && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	return found
}
