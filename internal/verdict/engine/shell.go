package engine

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// This file makes up for Podman, which runs a shell-form command with /bin/sh, whatever SHELL says.

// checkShell refuses an image that was just built, if its command has lost the SHELL of its base.
func (c Client) checkShell(ctx context.Context, image string) error {
	if !c.podmanServer {
		return nil
	}
	history, err := c.output(ctx, "history", "--no-trunc", "--format={{.CreatedBy}}", image)
	if shell := ignoredShell(string(history)); shell != "" {
		return finding.Failure{
			Cause: "the base image sets " + shell + ", which Podman ignores for the command",
			Cure:  "repeat that line in the Dockerfile",
		}
	}
	return err
}

var historyStep = regexp.MustCompile(`(?m)(?:^|#\(nop\) +)(CMD|ENTRYPOINT|SHELL) (.*)`)

// ignoredShell returns the SHELL that was in force for a command in shell form, or "". The newest step comes first.
func ignoredShell(history string) string {
	seen, hasShellForm := map[string]bool{}, false
	for _, step := range historyStep.FindAllStringSubmatch(history, -1) {
		keyword, value := step[1], step[2]
		if keyword == "SHELL" && hasShellForm {
			return keyword + " " + value
		}
		// Docker writes the exec form without commas.
		isExecForm := strings.HasPrefix(value, `["`) || json.Unmarshal([]byte(value), new([]string)) == nil
		if keyword != "SHELL" && !seen[keyword] && !isExecForm {
			hasShellForm = true
		}
		seen[keyword] = true
	}
	return ""
}
