package engine

import (
	"context"
	"regexp"

	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// ownerLabel is on every container that verdict makes.
const ownerLabel = "vivarium.verdict.owner"

// sweep removes the containers that killed runs have left. It does what it can.
func (c Client) sweep(ctx context.Context) {
	out, _ := c.output(ctx, "ps", "--all", "--filter", "label="+ownerLabel, "--format", "{{.ID}} {{.Labels}}")
	for _, m := range labelled.FindAllStringSubmatch(string(out), -1) {
		if process.IsDead(m[2]) {
			_ = c.remove(ctx, m[1]) // another run may be doing the same
		}
	}
}

// labelled matches an ID and its owner. Docker prints labels as k=v, and Podman as k:v.
var labelled = regexp.MustCompile(
	`(?m)^([0-9a-f]{12,}) (?:.*[\[, ])?` + regexp.QuoteMeta(ownerLabel) + `[=:]([0-9a-f-]+)`)

// ownLabel marks this run's containers, and every image that it makes on the way to a trial's.
func ownLabel() string { return ownerLabel + "=" + process.Tag() }

// RemoveTrials removes all images that have that label. It does what it can.
func (c Client) RemoveTrials() {
	ctx, cancel := context.WithTimeout(context.Background(), 4*removeTime)
	defer cancel()
	_, _ = c.output(ctx, "image", "prune", "--all", "--force", "--filter", "label="+ownLabel())
}
