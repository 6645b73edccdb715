package suite

import (
	"context"
	"os/exec"
	"strings"
)

// A Report is the outcome of a run, as report.json has it.
type Report struct {
	Date string `json:"date"` // of its start
	// These three are empty where there was none.
	Commit  string   `json:"commit"`
	Browser string   `json:"browser"`
	Engine  string   `json:"engine"`
	Results []Result `json:"recipes"`

	IsPublish bool `json:"-"` // either verdict is a success
}

// commitOf returns the commit that a tree is checked out at, or "".
func commitOf(ctx context.Context, root string) string {
	out, _ := exec.CommandContext(ctx, "git", "-C", root, "rev-parse", "--quiet", "--verify", "HEAD").Output() // there may be no git, or no repository
	return strings.TrimSpace(string(out))
}
