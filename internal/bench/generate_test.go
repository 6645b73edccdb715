//go:build unix

package main

import (
	"testing"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/tree"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// BenchmarkGenerate is for profiles, with -cpuprofile or -memprofile.
func BenchmarkGenerate(b *testing.B) {
	root := b.TempDir()
	testkit.Must(b, makeTree(root, 10_000))
	b.ReportAllocs()
	for b.Loop() {
		result, err := index.Generate(tree.Disk(root), index.Options{Strict: true})
		testkit.Must(b, err)
		testkit.Equal(b, 10_000, result.RecipeCount)
	}
}
