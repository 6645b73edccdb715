package engine

import (
	"cmp"
	"context"
	"strings"
)

// digest returns the repository digest of the image with the given ID, or "".
func (e Engine) digest(ctx context.Context, id, reference string) string {
	// Without an answer, the container's own record of the ID will do.
	info, _ := inspect[struct{ RepoDigests []string }](ctx, e, "image", id)
	return pickDigest(info.RepoDigests, reference)
}

// pickDigest prefers the digest that reference pins, then one from its repository.
func pickDigest(repoDigests []string, reference string) string {
	repo, pinned, _ := strings.Cut(reference, "@")
	if i := strings.LastIndexAny(repo, ":/"); i >= 0 && repo[i] == ':' {
		repo = repo[:i]
	}
	var own, other string
	for _, d := range repoDigests {
		name, digest, _ := strings.Cut(d, "@")
		other = cmp.Or(other, digest)
		if strings.HasSuffix("/"+name, "/"+repo) {
			own = cmp.Or(own, digest)
		}
	}
	return cmp.Or(pinned, own, other)
}
