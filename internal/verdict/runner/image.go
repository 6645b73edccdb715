package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
)

func (r *Runner) runImage(ctx context.Context, t Target, o *Outcome) error {
	if err := engine.CheckImage(t.Image); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.config.Timeout, r.errTimeout())
	defer cancel()
	e, err := r.engine.get(ctx, func(engine.Engine) bool { return true }, func() (engine.Engine, error) { return engine.Find(ctx, r.config.Engine) })
	if err != nil {
		return err
	}
	r.config.Progress(fmt.Sprintf("running %s with %s, for at most %v", t.Image, e, r.config.Timeout))
	result, err := e.Run(ctx, engine.Spec{Image: t.Image, Pull: r.config.Pull, Args: r.config.EngineArgs})
	if err != nil {
		return err
	}

	if o.Verdict = contract.Unreproduced; result.ExitCode == 0 {
		o.Verdict = contract.Reproduced
	}
	o.Snapshot = &contract.Snapshot{
		Contract:    contract.Version,
		Verdict:     o.Verdict,
		ExitCode:    result.ExitCode,
		ImageTag:    cmp.Or(t.ImageTag, t.Image),
		ImageDigest: result.Digest,
		CapturedAt:  time.Now().UTC().Format(time.RFC3339),
		Stdout:      result.Stdout,
		StderrTail:  result.StderrTail,
	}
	if o.Document, err = document.Marshal(o.Snapshot); err != nil {
		return err
	}
	return kind.Snapshot.Decode("the new snapshot", o.Document, &struct{}{})
}
