package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// pushTries counts the first one. The pause before each other doubles from a second.
const pushTries = 3

var (
	// refusal matches only a word that stands alone, and so none in the name of an image or in a URL.
	refusal = regexp.MustCompile(`(?i)(^|[\s"(\[])(unauthorized|denied|forbidden|authentication required|` +
		`no basic auth|invalid username|insufficient_scope)($|[\s"):,;\]]|[./]\s|\.$|/password)`)
	pushedDigest = regexp.MustCompile(`digest: (sha256:[0-9a-f]{64})`)
)

// Push pushes a local image under a full name with a tag, and returns the registry's digest for it.
// It tries again after a failure, unless the registry has refused.
func (c Client) Push(ctx context.Context, image, name string) (string, error) {
	for try := 1; ; try++ {
		digest, err := c.pushOnce(ctx, image, name)
		if err == nil {
			return digest, nil
		}
		// An upload's URL holds a token.
		reason := address.HideSecrets(err.Error())
		if refusal.MatchString(reason) {
			registry, _, _ := strings.Cut(name, "/")
			cure := fmt.Sprintf(`run "%s login %s" as a user who may write there, or pass --no-push`, c.Name, registry)
			return "", finding.Fail("the registry refuses "+name, cure, reason)
		}
		const cure = "publish it again, since the tag may have moved"
		if try == pushTries {
			return "", finding.Fail(fmt.Sprintf("cannot push %s, in %d tries", name, try), cure, reason)
		}
		select {
		case <-ctx.Done():
			return "", finding.Fail(fmt.Sprintf("%v during the push", context.Cause(ctx)), cure, name)
		case <-time.After(time.Second<<(try-1) + rand.N(time.Second)): // so that two runs fall out of step
		}
	}
}

func (c Client) pushOnce(ctx context.Context, image, name string) (string, error) {
	if !c.podmanClient {
		return c.pushByTag(ctx, image, name)
	}
	dir, err := process.TempDir(os.TempDir())
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "digest")
	_, err = c.output(ctx, "push", "--quiet", "--digestfile", file, image, "docker://"+name)
	// If the file is there, the registry has the image, whatever has come after that.
	if digest, _ := os.ReadFile(file); len(digest) > 0 {
		return strings.TrimSpace(string(digest)), nil
	}
	return "", cmp.Or(err, errors.New("the engine names no digest"))
}

// pushByTag is for Docker, which pushes only what has the name. Another run may take that name at any time.
func (c Client) pushByTag(ctx context.Context, image, name string) (string, error) {
	if _, err := c.output(ctx, "tag", image, name); err != nil {
		return "", err
	}
	out, err := c.output(ctx, "push", name)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeTime)
	defer cancel()
	id := c.inspectImage(ctx, name).ID
	if id == "" || id != c.inspectImage(ctx, image).ID {
		return "", cmp.Or(err, errors.New("another run has used the name meanwhile"))
	}
	c.Untag(ctx, name)
	if m := pushedDigest.FindSubmatch(out); m != nil {
		return string(m[1]), nil
	}
	return "", cmp.Or(err, errors.New("the engine names no digest"))
}
