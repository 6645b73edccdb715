// Package enginetest has an engine that runs in memory, with a registry of its own.
package enginetest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
)

// An Image is what a build has made.
type Image struct {
	Files  map[string]string // the content of each file of its context, by its path there
	Labels map[string]string

	// How it was built.
	NoCache bool
	Pull    string
	Args    []string
}

// An Engine is an [engine.Engine] whose containers are a function. Its zero value finds the bug in every image.
type Engine struct {
	// Behave returns how a container of an image ends. An image that was not built has only its name, in Files["name"].
	Behave func(Image) (engine.Result, error)
	// Fail, if not nil, may fail a "build", a "push" or a "pull" of a name.
	Fail func(verb, name string) error

	mu       sync.Mutex
	Calls    []string         // each a verb and a name
	Built    []Image          // in their order
	Local    map[string]Image // by their references
	Registry map[string]Image // by NAME:TAG, and by NAME@DIGEST
}

// Ends returns the result of a script that gives a verdict.
func Ends(v contract.Verdict, stdout string) engine.Result {
	result := engine.Result{Stdout: stdout, StderrTail: "verdict=" + string(v) + "\n"}
	result.Claim = v
	if v == contract.Unreproduced {
		result.ExitCode = 1
	}
	return result
}

// Always returns an engine whose containers all give one verdict.
func Always(v contract.Verdict) *Engine {
	return &Engine{Behave: func(Image) (engine.Result, error) { return Ends(v, ""), nil }}
}

// Open is for a runner's configuration.
func (e *Engine) Open(context.Context) (engine.Engine, error) { return e, nil }

// Count returns how many calls there have been of a verb.
func (e *Engine) Count(verb string) (n int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, call := range e.Calls {
		if strings.HasPrefix(call, verb+" ") {
			n++
		}
	}
	return n
}

// call notes a call, and returns its failure. The engine is locked.
func (e *Engine) call(verb, name string) error {
	if e.Local == nil {
		e.Local = map[string]Image{}
	}
	if e.Registry == nil {
		e.Registry = map[string]Image{}
	}
	e.Calls = append(e.Calls, verb+" "+name)
	if e.Fail == nil {
		return nil
	}
	return e.Fail(verb, name)
}

// Version implements [engine.Engine].
func (*Engine) Version() string { return "Podman 4.3" }

// Build implements [engine.Engine].
func (e *Engine) Build(_ context.Context, b engine.Build) (ref, log string, err error) {
	image := Image{Labels: map[string]string{}, NoCache: b.NoCache, Pull: b.Pull, Args: b.Args}
	if image.Files, err = readContext(b.Context); err != nil {
		return "", "", err
	}
	for _, label := range b.Labels {
		key, value, _ := strings.Cut(label, "=")
		image.Labels[key] = value
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.call("build", b.Name); err != nil {
		return "", "the build's log\n", err
	}
	e.Built = append(e.Built, image)
	ref = fmt.Sprint(b.Name, ":run-", len(e.Built))
	e.Local[ref] = image
	return ref, "the build's log\n", nil
}

func readContext(c builddir.Dir) (map[string]string, error) {
	scratch, err := os.MkdirTemp("", "enginetest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "context")
	if err := c.CopyTo(dir); err != nil {
		return nil, err
	}
	files := map[string]string{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	})
}

// Run implements [engine.Engine].
func (e *Engine) Run(_ context.Context, spec engine.Spec) (result engine.Result, err error) {
	e.mu.Lock()
	_ = e.call("run", spec.Image) // Behave says whether it fails
	image, isLocal := e.Local[spec.Image]
	e.mu.Unlock()
	if !isLocal {
		image = Image{Files: map[string]string{"name": spec.Image}}
	}
	result = Ends(contract.Reproduced, "")
	if e.Behave != nil {
		result, err = e.Behave(image)
	}
	result.ImageID = image.digest()
	result.Digest = cmp.Or(result.Digest, result.ImageID)
	result.HasSought = spec.Sought != nil && spec.Sought.MatchString(result.Stdout+"\n"+result.StderrTail)
	return result, err
}

func (i Image) digest() string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, i.Files)))
}

func withoutTag(name string) string { return name[:strings.LastIndexByte(name, ':')] }

// Push implements [engine.Engine].
func (e *Engine) Push(_ context.Context, ref, name string) (digest string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.call("push", name); err != nil {
		return "", err
	}
	image, isLocal := e.Local[ref]
	if !isLocal {
		return "", errors.New("no such image: " + ref)
	}
	e.Registry[name] = image
	e.Registry[withoutTag(name)+"@"+image.digest()] = image
	return image.digest(), nil
}

// PullPublished implements [engine.Engine].
func (e *Engine) PullPublished(_ context.Context, name string) (engine.Published, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.call("pull", name); err != nil {
		return engine.Published{}, err
	}
	image, isPublished := e.Registry[name]
	if !isPublished {
		return engine.Published{}, nil
	}
	pinned := withoutTag(name) + "@" + image.digest()
	e.Local[pinned] = image
	return engine.Published{Ref: pinned, Labels: image.Labels}, nil
}

// Untag implements [engine.Engine].
func (e *Engine) Untag(_ context.Context, ref string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.Local, ref)
}

// RemoveTrials implements [engine.Engine].
func (e *Engine) RemoveTrials() {
	e.mu.Lock()
	defer e.mu.Unlock()
	_ = e.call("prune", "trials") // it does what it can
}

// InTurn returns an engine whose containers end as the letters say, one after the other:
// r reproduces, u does not, and any other fails. The last letter holds for all later ones.
func InTurn(letters string) *Engine {
	var runs atomic.Int32
	return &Engine{Behave: func(Image) (engine.Result, error) {
		n := int(runs.Add(1))
		switch letters[min(n, len(letters))-1] {
		case 'r':
			return Ends(contract.Reproduced, fmt.Sprintln("run", n)), nil
		case 'u':
			return Ends(contract.Unreproduced, fmt.Sprintln("run", n)), nil
		}
		return engine.Result{Stdout: fmt.Sprintln("run", n)}, fmt.Errorf("failure %d", n)
	}}
}
