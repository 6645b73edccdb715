//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// watchFamily samples the private memory of a process and all its descendants, on
// Linux. The function that it returns ends that, and gives the peak in bytes.
func watchFamily(pid int) (stop func() int64) {
	done, result := make(chan struct{}), make(chan int64)
	go func() {
		var peak int64
		for {
			select {
			case <-done:
				result <- peak
				return
			case <-time.After(200 * time.Millisecond):
				peak = max(peak, familyMemory(strconv.Itoa(pid)))
			}
		}
	}()
	return func() int64 {
		close(done)
		return <-result
	}
}

func familyMemory(pid string) int64 {
	var size, resident, shared int64
	statm, _ := os.ReadFile("/proc/" + pid + "/statm") // a process that has ended counts as nothing
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	total := (resident - shared) * int64(os.Getpagesize())
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += familyMemory(child)
		}
	}
	return total
}
