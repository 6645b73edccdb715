// Genindex builds the index of a Vivarium catalogue, checks that the committed
// one is current and true, and lays the recipes out where it says they are.
//
// Usage:
//
//	genindex [flags]
//	genindex new [flags] ISSUE --layer N
//	genindex check [flags]
//	genindex validate [flags] [PATH...]
//	genindex lint [flags] [SLUG...]
//	genindex stage [flags] DIR
//	genindex diff [flags] BASE
//
// It exits with 0 when done, 1 if the input is invalid or the index is stale,
// and 2 if it could not do the job. Run "genindex --help" for the flags.
package main

import (
	"os"
	"runtime/debug"
	"time"

	"github.com/vivarium-tools/genindex/internal/cli"
)

//go:generate go run . --root ../../testdata/catalogue

// ballast keeps the collector from running again and again while the heap is small.
// Nothing touches it, so it takes no memory itself.
var ballast []byte //nolint:unused // being reachable is its use

func main() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		tuneCollector()
	}
	os.Exit(cli.Execute(newRootCommand()))
}

// tuneCollector saves about 2% of the time at 10,000 recipes, and a fifth of the memory at 100,000.
func tuneCollector() {
	// A small tree is done before the collector is turned on again.
	debug.SetGCPercent(-1)
	ballast = make([]byte, 16<<20) // now, since memory that has been used would be cleared, and so touched
	time.AfterFunc(15*time.Millisecond, func() {
		// Most of a large heap is the index's bytes, which a collection need not look at.
		debug.SetGCPercent(50)
		debug.SetMemoryLimit(800 << 20)
	})
}
