//go:build unix

package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Detach gives cmd a process group of its own. That keeps the terminal's Ctrl-C
// from it, so that a second one cannot break off the cleaning up.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// guardScript ends the group $1 once its input is closed, as happens when its parent dies.
// The leader is held still at first: Podman would die before the step that it is in,
// and leave that running. The first pause is that of [EndInGroup].
const guardScript = `read -r _; kill -STOP "$1"; sleep 1; kill -TERM "-$1"; sleep 1
kill -CONT "$1"; sleep 1; kill -KILL "-$1"`

// StartTied starts cmd detached, and returns the function that waits for it. If this
// process is killed before that has returned, cmd ends too, with all that it has started.
func StartTied(cmd *exec.Cmd) (wait func() error, err error) {
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	guard := exec.Command("/bin/sh", "-c", guardScript, "verdict-guard", strconv.Itoa(cmd.Process.Pid))
	Detach(guard)
	if _, err := guard.StdinPipe(); err != nil || guard.Start() != nil {
		return cmd.Wait, nil //nolint:nilerr // a system without a shell goes without the guard
	}
	return func() error {
		err := cmd.Wait()
		KillGroup(guard)
		_ = guard.Wait() // it was killed
		return err
	}, nil
}

// KillGroup ends what is left of the group of a detached cmd that has started.
func KillGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // there may be nothing
}

// EndInGroup terminates the processes called name in the group of a detached cmd, and reports whether there were any.
// Only Linux lists them. It pauses first: Podman listens for signals only once a step has begun, and one that came
// sooner would orphan it.
func EndInGroup(cmd *exec.Cmd, name string) (hadAny bool) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		if group, err := syscall.Getpgid(pid); err != nil || group != cmd.Process.Pid {
			continue
		}
		if line, _ := os.ReadFile(path); strings.HasPrefix(string(line), name+"\x00") {
			found, _ := os.FindProcess(pid) // on Unix it never fails; it holds on to this very process
			time.Sleep(time.Second)
			_ = found.Signal(syscall.SIGTERM) // it may have ended
			hadAny = true
		}
	}
	return hadAny
}
