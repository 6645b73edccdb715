//go:build !windows

package chromium

import (
	"os"
	"os/exec"
)

// passPipes gives the browser the descriptors 3 and 4, on which it reads and writes.
func passPipes(cmd *exec.Cmd, in, out *os.File) { cmd.ExtraFiles = []*os.File{in, out} }
