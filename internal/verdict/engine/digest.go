package engine

import (
	"cmp"
	"context"
	"strings"
)

// repoDigests returns each NAME@DIGEST by which the engine knows a local image, and none if it does not answer.
func (c Client) repoDigests(ctx context.Context, image string) []string {
	info, _ := inspect[struct{ RepoDigests []string }](ctx, c, "image", image)
	return info.RepoDigests
}

// pickDigest prefers the digest that reference pins, then one from its repository.
func pickDigest(repoDigests []string, reference string) string {
	unpinned, pinned, _ := strings.Cut(reference, "@")
	var own, other string
	for _, d := range repoDigests {
		name, digest, _ := strings.Cut(d, "@")
		other = cmp.Or(other, digest)
		if strings.HasSuffix("/"+name, "/"+repository(unpinned)) {
			own = cmp.Or(own, digest)
		}
	}
	return cmp.Or(pinned, own, other)
}

// repository returns an image's name without its tag.
func repository(image string) string {
	if i := strings.LastIndexAny(image, ":/"); i >= 0 && image[i] == ':' {
		return image[:i]
	}
	return image
}
