package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipes names the handles on which the browser reads and writes, since Windows has no descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, in, out *os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())},
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
}
