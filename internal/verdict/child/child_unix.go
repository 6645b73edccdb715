//go:build unix

package child

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Detach gives cmd a process group of its own. That keeps the terminal's Ctrl-C
// from it, so that a second one cannot break off the cleaning up.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// KillGroup ends what is left of the group of a detached cmd, which may be nil.
func KillGroup(cmd *exec.Cmd) {
	if cmd != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // there may be nothing
	}
}

// EndInGroup terminates the processes called name in the group of a detached cmd. Only Linux lists them.
func EndInGroup(cmd *exec.Cmd, name string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		if group, err := syscall.Getpgid(pid); err != nil || group != cmd.Process.Pid {
			continue
		}
		if line, _ := os.ReadFile(path); strings.HasPrefix(string(line), name+"\x00") {
			_ = syscall.Kill(pid, syscall.SIGTERM) // it may have ended
		}
	}
}
