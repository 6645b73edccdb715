package process

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// This file marks what a run makes, so that the next one can remove what
// a killed run has left, and never what a live one has.

// machine names the place in which process IDs mean what they mean to us. An
// engine or a directory may be shared with other machines and containers.
var machine = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	// Only Linux has these two.
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(boot, host, namespace)))
})

// Tag returns this run's mark.
func Tag() string { return machine() + "-" + strconv.Itoa(os.Getpid()) }

// IsDead reports whether text starts with the mark of a run that has surely ended.
func IsDead(text string) bool {
	rest, here := strings.CutPrefix(text, machine()+"-")
	number, _, _ := strings.Cut(rest, "-")
	pid, err := strconv.Atoi(number)
	if !here || err != nil || pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil { // only Windows looks
		return !errors.Is(err, fs.ErrPermission)
	}
	defer process.Release() //nolint:errcheck // it only frees a handle
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

const dirPrefix = "verdict-"

// TempDir makes a directory in parent, and removes those that dead runs have left there.
func TempDir(parent string) (string, error) {
	entries, _ := os.ReadDir(parent)
	for _, e := range entries {
		if tag, ok := strings.CutPrefix(e.Name(), dirPrefix); ok && e.IsDir() && IsDead(tag) {
			_ = os.RemoveAll(filepath.Join(parent, e.Name())) // it may be another user's
		}
	}
	return os.MkdirTemp(parent, dirPrefix+Tag()+"-")
}
