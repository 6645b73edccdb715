package runner

import (
	"cmp"
	"context"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// imageRuns are the runs of one target in containers.
type imageRuns struct {
	runner *Runner
	target Target

	engine   engine.Engine
	built    string // the reference of what has been built, or ""
	buildLog string
	hasRun   bool // so the engine has the image
}

// run builds the image if that is still to be done, runs it once, and judges the run.
func (i *imageRuns) run(ctx context.Context) outcome.Run {
	if err := i.prepare(ctx); err != nil {
		return outcome.Run{Outcome: outcome.Failed(err), BuildLog: i.buildLog}
	}
	result, err := i.runContainer(ctx)
	run := outcome.Run{BuildLog: i.buildLog, Stdout: result.Stdout, StderrTail: result.StderrTail}
	if err != nil {
		run.Outcome = outcome.Failed(err)
		return run
	}
	word, err := i.judge(result)
	if err != nil {
		run.Outcome = outcome.Failed(err)
		return run
	}
	if result.MissingCommand != "" {
		run.Warnings = append(run.Warnings, "a command was missing on the way: "+result.MissingCommand)
	}
	snapshot := contract.NewSnapshot(word, result.ExitCode, cmp.Or(i.target.ImageTag, i.name()))
	snapshot.ImageDigest = result.Digest
	snapshot.Stdout = result.Stdout
	snapshot.StderrTail = result.StderrTail
	run.Outcome = outcome.Verdict{Snapshot: snapshot, ImageRef: i.ref(), ImageID: result.ImageID}
	return run
}

// name returns what users call the image.
func (i *imageRuns) name() string {
	if build := i.target.Image.Build; build != nil {
		return build.Name
	}
	return i.target.Image.Ref
}

// ref returns what the engine calls it.
func (i *imageRuns) ref() string { return cmp.Or(i.built, i.target.Image.Ref) }

// prepare finds the engine, and builds the image unless there is one already.
func (i *imageRuns) prepare(ctx context.Context) (err error) {
	r := i.runner
	ctx, cancel := r.Config.WithTimeout(ctx)
	defer cancel()
	if err := engine.CheckImage(i.name()); err != nil {
		return err
	}
	i.engine, err = r.openEngine(ctx)
	if err != nil || i.ref() != "" {
		return err
	}
	build := *i.target.Image.Build
	build.Pull = cmp.Or(r.Config.Pull, build.Pull)
	if build.Context.IsTrial() {
		r.mu.Lock()
		r.hasTrials = true
		r.mu.Unlock()
	}
	r.Config.Progress("building " + build.Context.Shown + " with " + i.engine.Version())
	i.built, i.buildLog, err = i.engine.Build(ctx, build)
	return err
}

func (i *imageRuns) runContainer(ctx context.Context) (engine.Result, error) {
	config := i.runner.Config
	config.Progress(fmt.Sprintf("running %s with %s, for at most %v", i.name(), i.engine.Version(), config.Timeout))
	ctx, cancel := config.WithTimeout(ctx)
	defer cancel()
	spec := engine.Spec{Image: i.ref(), Pull: config.Pull, Args: config.EngineArgs, Sought: mentionOf(i.target.Release)}
	if i.built != "" || i.target.Image.IsPulled || i.hasRun {
		spec.Pull = "never" // every run is of one image
	}
	result, err := i.engine.Run(ctx, spec)
	i.hasRun = i.hasRun || err == nil
	i.runner.warnOnce(result.Warnings)
	return result, err
}

// judge returns the word of a container that has ended, or why that cannot be believed.
func (i *imageRuns) judge(result engine.Result) (contract.Verdict, error) {
	image := i.target.Image
	if image.IsReplay {
		return engine.JudgeReplay(result)
	}
	word, err := engine.Judge(result, i.runner.Config.Fixed)
	if err != nil {
		return "", err
	}
	if i.target.Release != "" && !result.HasSought {
		return "", errUnnamed(i.target.Release, "the script's output", result.Stdout+result.StderrTail)
	}
	if word == contract.Unreproduced && image.Build != nil {
		if withheld := image.Build.Context.Withheld(); len(withheld) > 0 {
			cause := finding.Join(withheld, "and") + " stayed out of the image as private, which can look like a fix"
			const cure = "add it to include in genindex.toml if the script needs it, and else to .dockerignore"
			return "", finding.Fail(cause, cure, result.StderrTail)
		}
	}
	return word, nil
}

// release removes what has been built, now or when the runner is closed.
func (i *imageRuns) release(ctx context.Context) {
	switch {
	case i.built == "":
		return
	case i.target.Image.Keep:
		i.runner.mu.Lock()
		defer i.runner.mu.Unlock()
		i.runner.keptImages = append(i.runner.keptImages, i.built)
	default:
		i.engine.Untag(ctx, i.built)
	}
}

// Build builds a target's image, with the retries of a run, and does not run it. It returns the end of the log.
func (r *Runner) Build(ctx context.Context, t Target) (log string, err error) {
	image := &imageRuns{runner: r, target: t}
	defer image.release(ctx)
	r.Retry(ctx, func() bool {
		err = image.prepare(ctx)
		return err == nil
	})
	return image.buildLog, err
}

func (r *Runner) openEngine(ctx context.Context) (engine.Engine, error) {
	return r.engine.get(ctx, r.Config.OpenEngine)
}
