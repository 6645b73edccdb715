package runner

import (
	"cmp"
	"context"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
)

func (r *Runner) runImage(ctx context.Context, t Target, o *Outcome) error {
	limited, cancel := r.config.WithTimeout(ctx)
	defer cancel()
	e, spec, err := r.prepare(limited, t, o)
	if err != nil {
		return err
	}
	if t.Dockerfile != "" {
		defer e.Untag(ctx, spec.Image)
	}
	r.config.Progress(fmt.Sprintf("running %s with %s, for at most %v", t.Image, e.Name, r.config.Timeout))
	result, err := e.Run(limited, spec)
	o.Warnings, o.Log = result.Warnings, o.Log+result.Stdout+result.StderrTail
	if err != nil {
		return err
	}
	if err := r.judge(t, result, o); err != nil {
		return err
	}
	snapshot := contract.NewSnapshot(o.Verdict, result.ExitCode, cmp.Or(t.ImageTag, t.Image))
	snapshot.ImageDigest, snapshot.Stdout, snapshot.StderrTail = result.Digest, result.Stdout, result.StderrTail
	if t.Publish != nil {
		snapshot.ImageDigest = result.ImageID
		if err := r.push(ctx, e, spec.Image, *t.Publish, &snapshot); err != nil {
			return err
		}
	}
	return o.SetSnapshot(snapshot)
}

// Build builds a target's Dockerfile, and does not run it. Its outcome has only a log, and perhaps an error.
func (r *Runner) Build(ctx context.Context, t Target) (o Outcome) {
	ctx, cancel := r.config.WithTimeout(ctx)
	defer cancel()
	e, spec, err := r.prepare(ctx, t, &o)
	if err == nil {
		e.Untag(ctx, spec.Image)
	}
	o.Err = err
	return o
}

// prepare finds the engine, and builds the image if need be. The caller untags one that was built.
func (r *Runner) prepare(ctx context.Context, t Target, o *Outcome) (e engine.Engine, spec engine.Spec, err error) {
	spec = engine.Spec{Image: t.Image, Pull: r.config.Pull, Args: r.config.EngineArgs}
	if err := engine.CheckImage(t.Image); err != nil {
		return e, spec, err
	}
	e, err = r.findEngine(ctx)
	if err == nil && t.Dockerfile != "" {
		r.config.Progress("building " + t.Dockerfile + " with " + e.Name)
		spec.Image, o.Log, err = e.Build(ctx, engine.Build{Dockerfile: t.Dockerfile, Name: t.Image, Pull: spec.Pull})
		spec.Pull = "never"
	}
	return e, spec, err
}

// judge gives the outcome the verdict of a program that has run.
func (r *Runner) judge(t Target, result engine.Result, o *Outcome) (err error) {
	if t.IsReplay {
		o.Verdict, err = engine.JudgeReplay(result)
	} else {
		o.Verdict, err = engine.Judge(result, r.config.Fixed)
	}
	if err == nil && result.MissingCommand != "" {
		o.Warnings = append(o.Warnings, "a command was missing on the way: "+result.MissingCommand)
	}
	return err
}

// push pushes an image under each tag, within a time-out of its own, and gives the snapshot the digest of the first.
func (r *Runner) push(ctx context.Context, e engine.Engine, image string, to Publish, snapshot *contract.Snapshot) error {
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

// SetSnapshot makes a snapshot the outcome's document, and checks that it is valid.
func (o *Outcome) SetSnapshot(s contract.Snapshot) (err error) {
	o.Snapshot = &s
	o.Document, err = document.Marshal(s)
	if err == nil {
		_, err = kind.Snapshot.ParseValid("the new snapshot", o.Document)
	}
	return err
}

// LocalImage returns the name that is given to what is built for a recipe.
func LocalImage(slug string) string { return "localhost/verdict/" + slug }

func (r *Runner) findEngine(ctx context.Context) (engine.Engine, error) {
	return r.engine.get(ctx, func() (engine.Engine, error) {
		e, err := engine.Find(ctx, r.config.Engine)
		if err == nil {
			e.Sweep(ctx)
		}
		return e, err
	})
}
