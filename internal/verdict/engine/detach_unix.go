//go:build unix

package engine

import (
	"os/exec"
	"syscall"
)

// detach keeps the terminal's Ctrl-C from the client, so that a second one
// cannot break off the removal of a container.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
