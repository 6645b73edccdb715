package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
)

// runImage builds the target's image if need be, runs it, and pushes it if that is asked for.
func (r *Runner) runImage(ctx context.Context, t Target) Outcome {
	e, spec, buildLog, err := r.prepare(ctx, &t)
	if err != nil {
		return Outcome{Err: err, Log: buildLog}
	}
	if t.Dockerfile != "" && !t.IsReference {
		defer e.Untag(ctx, spec.Image)
	}
	var last engine.Result
	o := r.config.series(ctx, t.Expected, func() (o Outcome) {
		r.config.Progress(fmt.Sprintf("running %s with %s, for at most %v", t.Image, e.Name, r.config.Timeout))
		ctx, cancel := r.config.WithTimeout(ctx)
		defer cancel()
		last, o.Err = e.Run(ctx, spec)
		spec.Pull = "never" // every run is of one image
		if o.Err == nil && t.IsReplay {
			o.Verdict, o.Err = engine.JudgeReplay(last)
		} else if o.Err == nil {
			o.Verdict, o.Err = engine.Judge(last, r.config.Fixed)
		}
		return o
	})
	o.ImageID = last.ImageID
	o.Warnings, o.Log = slices.Concat(last.Warnings, o.Warnings), buildLog+last.Stdout+last.StderrTail
	if withheld := t.Withheld(); len(withheld) > 0 {
		o.Doubt = fmt.Sprintf("%.500s stayed out of the image as private, and a missing file can look like a fix; "+
			"add it to .dockerignore, or to include in genindex.toml", finding.Join(withheld, "and"))
	}
	if o.Err != nil {
		return o
	}
	if last.MissingCommand != "" {
		o.Warnings = append(o.Warnings, "a command was missing on the way: "+last.MissingCommand)
	}
	snapshot := contract.NewSnapshot(o.Verdict, last.ExitCode, cmp.Or(t.ImageTag, t.Image))
	snapshot.ImageDigest, snapshot.Stdout, snapshot.StderrTail = last.Digest, last.Stdout, last.StderrTail
	if t.Image == t.Publish.Reuse {
		snapshot.ImageDigest = spec.Image // pinned by the registry's digest
	} else if t.Publish.Name != "" {
		snapshot.ImageDigest, o.hasPushed = last.ImageID, true
		if err := r.push(ctx, e, spec.Image, t.Publish, &snapshot); err != nil {
			return o.unless(err)
		}
	}
	return o.WithSnapshot(snapshot)
}

// Build builds a target's Dockerfile, and does not run it. Its outcome has no verdict.
func (r *Runner) Build(ctx context.Context, t Target) Outcome {
	e, spec, log, err := r.prepare(ctx, &t)
	if err != nil {
		return Outcome{Err: err, Log: log}
	} else if !t.IsReference {
		defer e.Untag(ctx, spec.Image)
	}
	return Outcome{ImageID: e.IDOf(ctx, spec.Image), Log: log}
}

// prepare finds the engine, and builds the image if need be. The caller untags one that was built.
// If a published image is to be run in its place, t becomes the target for that.
func (r *Runner) prepare(ctx context.Context, t *Target) (e engine.Client, spec engine.Spec, log string, err error) {
	ctx, cancel := r.config.WithTimeout(ctx)
	defer cancel()
	spec = engine.Spec{Image: t.Image, Pull: r.config.Pull, Args: r.config.EngineArgs}
	if err := engine.CheckImage(t.Image); err != nil {
		return e, spec, "", err
	}
	e, err = r.findEngine(ctx)
	if reuse := t.Publish.Reuse; err == nil && reuse != "" {
		var pinned string
		if pinned, err = e.PullPublished(ctx, reuse); pinned != "" {
			t.Context, t.Image, spec.Image, spec.Pull = engine.Context{}, reuse, pinned, "never"
		}
	}
	if err == nil && t.Dockerfile != "" {
		r.config.Progress("building " + t.Dockerfile + " with " + e.Name)
		if t.IsTrial() {
			r.hasTrials.Store(true)
		}
		build := engine.Build{
			Context: t.Context, Name: t.Image, Pull: spec.Pull, NoCache: t.NoCache, Labels: t.Publish.Labels,
		}
		spec.Image, log, err = e.Build(ctx, build)
		spec.Pull = "never"
	}
	return e, spec, log, err
}

// push pushes an image under each tag, within a time-out of its own, and gives the snapshot the digest of the first.
func (r *Runner) push(
	ctx context.Context, e engine.Client, image string, to Publish, snapshot *contract.Snapshot,
) error {
	ctx, cancel := r.config.WithTimeout(ctx)
	defer cancel()
	for i, tag := range to.Tags {
		digest, err := e.Push(ctx, image, to.Name+":"+tag)
		if err != nil {
			return err
		}
		if i == 0 {
			snapshot.ImageDigest = to.Name + "@" + digest
		}
	}
	return nil
}

func (r *Runner) findEngine(ctx context.Context) (engine.Client, error) {
	return r.engine.get(ctx, func() (engine.Client, error) {
		e, err := engine.Find(ctx, r.config.Engine)
		if err == nil {
			e.Sweep(ctx)
		}
		return e, err
	})
}
