//go:build unix

package main

import (
	"os"
	"testing"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/pages"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/genindex/lint"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// BenchmarkGenerate is for profiles, with -cpuprofile or -memprofile.
func BenchmarkGenerate(b *testing.B) {
	root := b.TempDir()
	testkit.Must(b, makeTree(root, 10_000, shape{}))
	b.ReportAllocs()
	for b.Loop() {
		result, err := index.Generate(tree.Disk(root), index.Options{Strict: true})
		testkit.Must(b, err)
		testkit.Equal(b, 10_000, result.RecipeCount)
	}
}

func BenchmarkLint(b *testing.B) {
	root := b.TempDir()
	testkit.Must(b, makeTree(root, 10_000, shape{whole: true}))
	w, err := settings.Open(settings.Flags{Root: root}, os.Getenv)
	testkit.Must(b, err)
	b.ReportAllocs()
	for b.Loop() {
		result, err := lint.Run(w, nil)
		testkit.Must(b, err)
		testkit.Equal(b, 0, len(result.Findings))
	}
}

// BenchmarkPages is for profiles of what "genindex site" adds to staging.
func BenchmarkPages(b *testing.B) {
	root := b.TempDir()
	testkit.Must(b, makeTree(root, 2000, shape{whole: true}))
	w, err := settings.Open(settings.Flags{Root: root}, os.Getenv)
	testkit.Must(b, err)
	plan, err := site.Load(w, nil)
	testkit.Must(b, err)
	b.ReportAllocs()
	for b.Loop() {
		pages.ForSite(plan)
	}
}
