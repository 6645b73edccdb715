//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// serve times the answer of "verdict serve" for a page that has just been edited.
func (b *bench) serve(root string, size int) error {
	if err := b.makeCheckout(root, size); err != nil {
		return err
	}
	server := b.own("verdict serve --port=0")
	cmd := exec.Command(server.args[0], server.args[1:]...)
	cmd.Dir = root
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer cmd.Wait()         //nolint:errcheck // it is killed
	defer cmd.Process.Kill() //nolint:errcheck // it may have ended
	top, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return err
	}

	var times []time.Duration
	for edit := range 51 {
		want := fmt.Sprint("edit ", edit)
		edited := filepath.Join(root, "src/layer1_wasm/project0-0/index.html")
		if err := os.WriteFile(edited, []byte(want), 0o666); err != nil {
			return err
		}
		start := time.Now()
		response, err := http.Get(strings.TrimSpace(top) + "repro/project0/0/")
		if err != nil {
			return err
		}
		got, _ := io.ReadAll(response.Body) // a part of it differs too
		response.Body.Close()
		if string(got) != want {
			return fmt.Errorf("the page is %.100q after %s", got, want)
		}
		times = append(times, time.Since(start))
	}
	fmt.Printf("| %d | an edited page from verdict serve, at worst %v | %.1f ms | | |\n", size,
		slices.Max(times).Round(time.Millisecond), median(times))
	return nil
}
