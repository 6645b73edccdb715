package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/engine"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/safewrite"
	"github.com/vivarium-tools/genindex/internal/schema"
	"github.com/vivarium-tools/genindex/internal/tree"
	"github.com/vivarium-tools/genindex/internal/validate"
)

// anyVerdict is the expectation that both verdicts meet.
const anyVerdict contract.Verdict = "any"

// A job is one command with the flags that it shares with others.
type job struct {
	cmd     *cobra.Command
	expect  contract.Verdict // "" unless given
	timeout time.Duration

	index, engine, pull string
	engineArgs          []string

	browser, screenshot string
}

// newJob declares the flags of every command. The default says where its expectation comes from.
func newJob(cmd *cobra.Command, defaultExpectation string) *job {
	j := &job{cmd: cmd}
	cli.Choice(cmd, &j.expect, "expect", "the verdict that exits 0 (default: "+defaultExpectation+")", contract.Reproduced, contract.Unreproduced, anyVerdict)
	cmd.Flags().DurationVar(&j.timeout, "timeout", 5*time.Minute, "the time for each image or page, any pull included")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if j.timeout <= 0 {
			return errors.New("--timeout must be more than zero")
		}
		return nil
	}
	return j
}

func (j *job) declareContainerFlags() {
	j.cmd.Flags().StringVar(&j.index, "index", "", "where slugs are looked up, a `FILE|URL` (default: the tree's index, else the public one)")
	cli.Choice(j.cmd, &j.engine, "engine", "the container engine (default: the first that answers)", engine.Names...)
	cli.Choice(j.cmd, &j.pull, "pull", "when the engine pulls (default: the engine's own)", "always", "missing", "never")
	j.cmd.Flags().StringArrayVar(&j.engineArgs, "engine-arg", nil, "pass `ARG` to the engine's create command; repeatable")
}

func (j *job) declareBrowserFlags() {
	j.cmd.Flags().StringVar(&j.browser, "browser", "", "the `PATH` of Chromium or Chrome (default: the one that is installed)")
	j.cmd.Flags().StringVar(&j.screenshot, "screenshot", "", "write a PNG of the page to `FILE`")
}

func (j *job) say(format string, args ...any) { cli.Say(j.cmd, format, args...) }

func (j *job) errTimeout() error { return fmt.Errorf("timed out after %v (--timeout)", j.timeout) }

func noVerdict(err error) error { return fmt.Errorf("no verdict: %w", err) }

// expectation returns --expect, or else the target's own, or else "reproduced".
func (j *job) expectation(own contract.Verdict) contract.Verdict {
	return cmp.Or(j.expect, own, contract.Reproduced)
}

func meets(got, want contract.Verdict) bool { return want == anyVerdict || got == want }

// conclude prints the result, and returns the error that gives its exit code.
func (j *job) conclude(got, want contract.Verdict, detail string) error {
	switch {
	case want == anyVerdict:
		j.say("%s%s", got, detail)
	case meets(got, want):
		j.say("%s%s, as expected", got, detail)
	default:
		j.say("%s%s, but %s was expected", got, detail, want)
		return cli.ErrFailed
	}
	return nil
}

// check validates data, a document of the given kind from source, and prints its faults.
func (j *job) check(kind *validate.Kind, source string, data []byte) (*document.File, error) {
	s, err := schema.Load(nil, kind.Schema)
	if err != nil {
		return nil, err
	}
	var log finding.Log
	f := kind.Check(source, data, s, &log)
	if !log.Failed() {
		return f, nil
	}
	for _, f := range finding.Sort(log.Findings) {
		j.cmd.PrintErrln(f)
	}
	return nil, cmp.Or(log.Err, fmt.Errorf("%s is not a valid %s", source, kind.Noun(1)))
}

// decode checks a document, and stores it in into.
func (j *job) decode(kind *validate.Kind, source string, data []byte, into any) error {
	f, err := j.check(kind, source, data)
	if err != nil {
		return err
	}
	return f.Root.Decode(into)
}

// A sink takes a result.
type sink func(data []byte) error

// sink returns a writer of the file at path, or of standard output for "". It is
// made before a run, so that a bad path does not waste one.
func (j *job) sink(path string) (sink, error) {
	if path == "" {
		return func(data []byte) error {
			_, err := j.cmd.OutOrStdout().Write(data)
			return err
		}, nil
	}
	target, err := resolve(path)
	return func(data []byte) error { return write(safewrite.File{Path: target, Data: data}) }, err
}

func resolve(path string) (string, error) {
	workDir, err := tree.WorkDir()
	if err != nil {
		return "", err
	}
	return safewrite.Resolve(tree.Abs(workDir, path))
}

// write replaces files that share a directory.
func write(files ...safewrite.File) error {
	err := safewrite.Write(files...)
	if err == nil {
		safewrite.Sweep(filepath.Dir(files[0].Path))
	}
	return err
}
