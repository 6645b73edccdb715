// Package engine runs an image with Docker or Podman, and tells the program's
// failures from the engine's. It uses only commands and fields that both have.
package engine

import (
	"context"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// An Engine builds, runs and pushes images. It is safe for concurrent use. [Client] describes each method.
type Engine interface {
	Version() string
	Build(ctx context.Context, b Build) (image, log string, err error)
	Run(ctx context.Context, spec Spec) (Result, error)
	Push(ctx context.Context, image, name string) (digest string, err error)
	PullPublished(ctx context.Context, image string) (Published, error)
	Untag(ctx context.Context, image string)
	RemoveTrials()
}

// CheckImage returns an error unless image could be a reference, and so cannot be an option.
func CheckImage(image string) error {
	if !address.IsImage(image) {
		return fmt.Errorf("%q is not an image reference, such as example/name:tag", image)
	}
	return nil
}
