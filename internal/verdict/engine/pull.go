package engine

import (
	"context"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
)

// PullPublished pulls an image by its tag, and returns a reference that pins it by the registry's digest.
// It returns "" only if the registry itself says that there is no such image.
func (c Client) PullPublished(ctx context.Context, image string) (string, error) {
	if isPublished, err := c.pull(ctx, image); !isPublished {
		return "", err
	}
	// For an image that it has built, Podman also lists a digest that no registry has. So ask the registry.
	for _, known := range c.inspectImage(ctx, image).RepoDigests {
		_, digest, _ := strings.Cut(known, "@")
		pinned := repository(image) + "@" + digest
		if isPublished, err := c.pull(ctx, pinned); err != nil {
			return "", err
		} else if isPublished {
			return pinned, nil
		}
	}
	return "", finding.Fail("the registry has no digest that "+c.Name+" knows the image by", "publish it again", image)
}

func (c Client) pull(ctx context.Context, image string) (isPublished bool, err error) {
	if _, err = c.output(ctx, "pull", "--quiet", image); err == nil {
		return true, nil
	}
	said := address.HideSecrets(err.Error())
	for _, none := range []string{"manifest unknown", "name unknown", image + ": not found"} {
		if strings.Contains(said, none) {
			return false, nil
		}
	}
	return false,
		finding.Fail("the registry cannot tell whether the image is published", "log in, or try again later", said)
}
