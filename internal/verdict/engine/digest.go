package engine

import (
	"cmp"
	"context"
	"strings"
)

// imageInfo is what the engine knows of a local image.
type imageInfo struct {
	ID           string `json:"Id"`
	Architecture string
	RepoDigests  []string // each is NAME@DIGEST
	Config       struct{ Labels map[string]string }
}

// inspectImage returns the zero value if the engine has no such image, or does not answer.
func (c Client) inspectImage(ctx context.Context, image string) imageInfo {
	info, _ := inspect[imageInfo](ctx, c, "image", image)
	return info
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
