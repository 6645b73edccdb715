//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// Each tree gets at least this many rounds, and more until the time is used.
const (
	minRounds = 9
	minTime   = 10 * time.Second
)

type command struct {
	name       string
	args       []string
	exit       int
	family     bool                    // its memory is that of all its processes
	downloaded *atomic.Int64           // if not nil, counts the bytes that a server has sent
	before     func(root string) error // prepares each run, and is not timed
}

// onStale returns c timed on stale outputs, so that it must replace both.
func (c command) onStale() command {
	c.before = func(root string) error {
		for _, name := range []string{layout.Recipes, layout.Projects} {
			// Cut short, a file is stale in the way that is slowest to find.
			path := filepath.Join(root, layout.API, name)
			if info, err := os.Stat(path); err == nil {
				if err := os.Truncate(path, max(info.Size()-1, 0)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return c
}

// measure runs the commands in turns, so that all meet the same machine, and
// prints a row for each. The first is the yardstick.
func measure(root string, rounds int, commands ...command) error {
	name := filepath.Base(root)
	syscall.Sync() // or writing the tree back would disturb the first rounds
	times := make([][]time.Duration, len(commands))
	downloads := make([]int64, len(commands))
	peaks := make([]int64, len(commands))
	for round, start := 0, time.Now(); round < rounds || time.Since(start) < minTime; round++ {
		for i, c := range commands {
			took, peak, err := c.run(root)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", c.name, name, err)
			}
			if c.downloaded != nil {
				downloads[i] = max(downloads[i], c.downloaded.Swap(0))
			}
			times[i] = append(times[i], took)
			peaks[i] = max(peaks[i], peak)
		}
	}
	floor := median(times[0])
	for i, c := range commands {
		ms := median(times[i])
		if c.downloaded != nil {
			c.name += fmt.Sprintf(", %.0f MB downloaded", float64(downloads[i])/1e6)
		}
		fmt.Printf("| %s | %s | %.1f ms | %.2f | %.0f MB |\n", name, c.name, ms, ms/floor, float64(peaks[i])/1e6)
	}
	return nil
}

// run returns the time and the peak memory, in bytes, of one whole process.
func (c command) run(root string) (time.Duration, int64, error) {
	if c.before != nil {
		if err := c.before(root); err != nil {
			return 0, 0, err
		}
	}
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir = root
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, 0, err
	}
	familyPeak := func() int64 { return 0 }
	if c.family {
		familyPeak = watchFamily(cmd.Process.Pid)
	}
	_ = cmd.Wait() // its state says how it has ended
	if cmd.ProcessState.ExitCode() != c.exit {
		return 0, 0, fmt.Errorf("it ended with %v, and not with exit status %d", cmd.ProcessState, c.exit)
	}
	took := time.Since(start)
	peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // int32 on some systems
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return took, max(peak, familyPeak()), nil
}

// median returns the middle time, in milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
