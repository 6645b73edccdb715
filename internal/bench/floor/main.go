// Floor is the least that any generator must do: it lists the layer directories
// below the current one, and reads each recipe's files whole, one worker a core.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"
)

func main() {
	layers, _ := filepath.Glob("src/layer*_*")
	var dirs []string
	for _, layer := range layers {
		entries, _ := os.ReadDir(layer)
		for _, e := range entries {
			if e.IsDir() {
				dirs = append(dirs, layer+"/"+e.Name())
			}
		}
	}
	var total atomic.Int64
	iter.ForEach(dirs, func(dir *string) {
		for _, name := range []string{"/README.md", "/recipe.json", "/roundtrip.json"} {
			data, _ := os.ReadFile(*dir + name) // most have no roundtrip.json
			total.Add(int64(len(data)))
		}
	})
	fmt.Println(total.Load(), "bytes")
	if total.Load() == 0 {
		os.Exit(1)
	}
}
