// On Windows, filepath.EvalSymlinks fails below a junction unless that counts as a link.
//go:debug winsymlink=0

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
//	genindex site [flags] DIR
//	genindex stage [flags] DIR
//	genindex diff [flags] BASE
//
// It exits with 0 when done, 1 if the input is invalid or the index is stale,
// and 2 if it could not do the job. Run "genindex --help" for the flags.
package main

import (
	"os"

	"github.com/vivarium-tools/genindex/internal/cli"
)

//go:generate go run . --root ../../testdata/catalogue

func main() { os.Exit(cli.Execute(newRootCommand())) }
