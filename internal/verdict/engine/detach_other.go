//go:build !unix

package engine

import "os/exec"

func detach(*exec.Cmd) {}
