package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

// The exit codes of a program that a signal has ended.
const (
	sigkill = 128 + 9
	sigterm = 128 + 15
)

// The event of a stop is logged after the signal is sent, and so perhaps after the container has ended.
const (
	usualDelay   = 100 * time.Millisecond
	longestDelay = 1500 * time.Millisecond // is waited out where the exit code suggests a signal
)

// wasStopped reports whether the engine knows that someone has stopped or killed the container.
func (e Engine) wasStopped(ctx context.Context, container string, state containerState) bool {
	if state.StoppedByUser {
		return true
	}
	suspect := state.ExitCode == sigkill || state.ExitCode == sigterm
	until := state.FinishedAt.Add(usualDelay)
	if suspect && e.podmanServer {
		until = time.Now().Add(longestDelay) // with a time in the past, it prints nothing
	} else if suspect {
		until = state.FinishedAt.Add(longestDelay)
	}
	args := []string{"events", "--filter", "container=" + container, "--format", "{{json .}}", "--since", fmt.Sprint(state.StartedAt.Unix() - 1)}
	if e.podmanClient && !suspect {
		args = append(args, "--stream=false")
	} else {
		args = append(args, "--until", until.UTC().Format(time.RFC3339Nano))
	}
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	out, _ := e.output(ctx, args...) // an engine that keeps no events cannot tell

	count := map[string]int{}
	for line := range bytes.Lines(out) {
		var event struct{ Action, Status string } // Docker's word, and Podman's
		if json.Unmarshal(line, &event) == nil {
			count[cmp.Or(event.Action, event.Status)]++
		}
	}
	// Podman 4.3 loses the event of a stop while a client is attached. Its only
	// trace is that "stop" cleans the container up a second time.
	return count["kill"]+count["stop"]+count["restart"] > 0 || suspect && count["cleanup"] > 1
}
