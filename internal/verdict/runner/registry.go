package runner

import (
	"cmp"
	"context"

	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// Push pushes the image that has given a verdict under each name in turn, within a time-out of
// its own. It returns the registry's digest for the first. The target must have kept its image.
func (r *Runner) Push(ctx context.Context, v outcome.Verdict, names []string) (digest string, err error) {
	ctx, cancel := r.Config.WithTimeout(ctx)
	defer cancel()
	e, err := r.openEngine(ctx)
	if err != nil {
		return "", err
	}
	for _, name := range names {
		pushed, err := e.Push(ctx, v.ImageRef, name)
		if err != nil {
			return "", err
		}
		digest = cmp.Or(digest, pushed)
	}
	return digest, nil
}

// PullPublished is [engine.Client.PullPublished], with the time-out and the retries of a run.
func (r *Runner) PullPublished(ctx context.Context, name string) (published engine.Published, err error) {
	r.Retry(ctx, func() bool {
		ctx, cancel := r.Config.WithTimeout(ctx)
		defer cancel()
		var e engine.Engine
		if e, err = r.openEngine(ctx); err == nil {
			published, err = e.PullPublished(ctx, name)
		}
		return err == nil
	})
	return published, err
}
