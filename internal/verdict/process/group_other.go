//go:build !unix

package process

import "os/exec"

// Detach does nothing where there are no process groups.
func Detach(*exec.Cmd) {}

// StartTied starts cmd, and returns the function that waits for it. Nothing ties it to this process here.
func StartTied(cmd *exec.Cmd) (wait func() error, err error) { return cmd.Wait, cmd.Start() }

// KillGroup ends a cmd that has started. There are no process groups here.
func KillGroup(cmd *exec.Cmd) { _ = cmd.Process.Kill() }

// EndInGroup does nothing where there are no process groups.
func EndInGroup(*exec.Cmd, string) bool { return false }
