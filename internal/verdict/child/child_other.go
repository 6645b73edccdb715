//go:build !unix

package child

import "os/exec"

// Detach does nothing where there are no process groups.
func Detach(*exec.Cmd) {}

// KillGroup does nothing where there are no process groups.
func KillGroup(*exec.Cmd) {}

// EndInGroup does nothing where there are no process groups.
func EndInGroup(*exec.Cmd, string) {}
