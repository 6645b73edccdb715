package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
)

// ExitCodes are those by which a program says that its bug is fixed. Nil stands for any but 0.
type ExitCodes []int64

// Judge returns the verdict of a program that has run, or why it has none.
func (fixed ExitCodes) Judge(code int64) (contract.Verdict, error) {
	switch {
	case code == 0:
		return contract.Reproduced, nil
	case fixed == nil || slices.Contains(fixed, code):
		return contract.Unreproduced, nil
	}
	return "", fmt.Errorf("exit code %d is neither 0 nor one that means a fix (--unreproduced-exit %v)", code, fixed)
}

func (fixed ExitCodes) String() string {
	words := make([]string, len(fixed))
	for i, code := range fixed {
		words[i] = strconv.FormatInt(code, 10)
	}
	return strings.Join(words, ",")
}

func (r *Runner) runImage(ctx context.Context, t Target, o *Outcome) error {
	if err := engine.CheckImage(t.Image); err != nil {
		return err
	}
	ctx, cancel := r.config.WithTimeout(ctx)
	defer cancel()
	e, err := r.findEngine(ctx)
	if err != nil {
		return err
	}
	spec := engine.Spec{Image: t.Image, Pull: r.config.Pull, Args: r.config.EngineArgs}
	if t.Dockerfile != "" {
		spec.Image, o.Log, err = e.Build(ctx, engine.Build{Dockerfile: t.Dockerfile, Name: t.Image, Pull: spec.Pull})
		if err != nil {
			return err
		}
		defer e.Untag(ctx, spec.Image)
		spec.Pull = "never"
	}
	r.config.Progress(fmt.Sprintf("running %s with %s, for at most %v", t.Image, e.Name, r.config.Timeout))
	result, err := e.Run(ctx, spec)
	o.Warnings, o.Log = result.Warnings, o.Log+result.Stdout+result.StderrTail
	if err != nil {
		return err
	}

	o.Verdict, err = r.config.Fixed.Judge(result.ExitCode)
	if err != nil && result.StderrTail != "" {
		return fmt.Errorf("%w: %.500s", err, engine.LastLines(result.StderrTail))
	} else if err != nil {
		return err
	}
	if r.config.Fixed == nil && result.ExitCode != 0 && result.ExitCode != 1 {
		o.Warnings = append(o.Warnings, fmt.Sprintf("exit code %d may mean a failure and not a fix; name the codes of a fix with --unreproduced-exit", result.ExitCode))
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
	o.Document, err = document.Marshal(o.Snapshot)
	if err != nil {
		return err
	}
	return kind.Snapshot.Decode("the new snapshot", o.Document, &struct{}{})
}

func (r *Runner) findEngine(ctx context.Context) (engine.Engine, error) {
	return r.engine.get(ctx, func() (engine.Engine, error) {
		e, err := engine.Find(ctx, r.config.Engine)
		if err == nil {
			e.Sweep(ctx)
		}
		return e, err
	})
}
