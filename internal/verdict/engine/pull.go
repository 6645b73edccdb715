package engine

import (
	"context"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
)

// A Published is an image that a registry has. The zero value is none.
type Published struct {
	Ref    string // which pins it by the registry's digest
	Labels map[string]string
}

// PullPublished pulls an image by its tag. It returns none only if the registry itself says that there is none.
func (c Client) PullPublished(ctx context.Context, image string) (Published, error) {
	if isPublished, err := c.pull(ctx, image); !isPublished {
		return Published{}, err
	}
	// For an image that it has built, Podman also lists a digest that no registry has. So ask the registry.
	info := c.inspectImage(ctx, image)
	for _, known := range info.RepoDigests {
		_, digest, _ := strings.Cut(known, "@")
		pinned := repository(image) + "@" + digest
		if isPublished, err := c.pull(ctx, pinned); err != nil {
			return Published{}, err
		} else if isPublished {
			return Published{Ref: pinned, Labels: info.Config.Labels}, nil
		}
	}
	cause := "the registry has no digest that " + c.Name + " knows the image by"
	return Published{}, finding.Fail(cause, "publish it again", image)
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
