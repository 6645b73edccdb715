// Package builddir is the directory that an image is built from, as the engine is to see it.
package builddir

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A Dir is a directory with a Dockerfile, and the ways in which the build is to get something else.
// Its paths start in the directory, and have slashes.
type Dir struct {
	Dockerfile string            // the absolute path of that file, which is directly in it
	Shown      string            // the Dockerfile as a message names it
	Root       string            // the absolute path of the tree that it is in, or "" if it stands alone
	Omit       []string          // what the image may not have: the private paths, and affected.json
	Edits      map[string][]byte // what a trial has in place of some files
	ToLF       []string          // the files whose CRLF becomes LF
}

// Path returns where the directory is.
func (d Dir) Path() string { return filepath.Dir(d.Dockerfile) }

// IsTrial reports whether the image is one of another release, which is not to stay.
func (d Dir) IsTrial() bool { return d.Edits != nil }

// IsAsOnDisk reports whether the engine can be given the directory itself.
func (d Dir) IsAsOnDisk() bool { return len(d.Omit) == 0 && len(d.Edits) == 0 && len(d.ToLF) == 0 }

// IgnoreFiles returns the names of those that any engine may read.
func (d Dir) IgnoreFiles() []string {
	dockerfile := filepath.Base(d.Dockerfile)
	return []string{".dockerignore", ".containerignore", dockerfile + ".dockerignore", dockerfile + ".containerignore"}
}

// steersBuild reports whether the engine itself needs a file, so that it must be there even if it is private.
func (d Dir) steersBuild(name string) bool {
	return name == filepath.Base(d.Dockerfile) || slices.Contains(d.IgnoreFiles(), name)
}

// ReadDockerfile returns its text, or nil if it cannot be read. The build then says why.
func (d Dir) ReadDockerfile() []byte {
	if edited := d.Edits[filepath.Base(d.Dockerfile)]; edited != nil {
		return edited
	}
	text, _ := tree.ReadPath(d.Dockerfile, document.MaxDockerfile)
	return text
}

// Withheld returns those of the private paths that a step of the build would otherwise have taken.
func (d Dir) Withheld() []string {
	isTaken := d.taken()
	return slices.DeleteFunc(slices.Clone(d.Omit), func(name string) bool {
		return !isTaken(name) || d.steersBuild(name) || name == layout.Affected
	})
}

// taken returns a test for the paths that a step of the build takes. The engines choose differently among the
// ignore files, and all know .dockerignore. So a path counts as ignored only if that and each other one ignores it.
func (d Dir) taken() func(name string) bool {
	var ignoreFiles [][]string
	for _, name := range d.IgnoreFiles() {
		rules, err := tree.ReadPath(filepath.Join(d.Path(), name), document.MaxFile)
		if err == nil || name == ".dockerignore" {
			patterns, _ := ignorefile.ReadAll(bytes.NewReader(rules)) // the build says what is wrong with a broken one
			ignoreFiles = append(ignoreFiles, patterns)
		}
	}
	sources := dockerfile.SourcesOf(d.ReadDockerfile())
	return func(name string) bool {
		letsPass := func(patterns []string) bool {
			isIgnored, _ := patternmatcher.MatchesOrParentMatches(name, patterns)
			return !isIgnored
		}
		return sources.Take(name) && slices.ContainsFunc(ignoreFiles, letsPass)
	}
}
