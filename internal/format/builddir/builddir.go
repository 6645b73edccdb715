package engine

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A Context is the directory that an image is built from.
type Context struct {
	Dockerfile string            // directly in it
	Shown      string            // the Dockerfile as a message names it
	Omit       []string          // the paths in it that the image may not have
	Edits      map[string][]byte // what a trial has in place of some files, by their paths in it
}

// IsTrial reports whether the image is one of another release, which is not to stay.
func (c Context) IsTrial() bool { return c.Edits != nil }

// Withheld returns those of the omitted paths that a step of the build would otherwise have taken.
func (c Context) Withheld() []string {
	// There may be no such files, and the build says what is wrong with a broken one.
	rules, _ := tree.ReadPath(filepath.Join(filepath.Dir(c.Dockerfile), ".dockerignore"), document.MaxFile)
	patterns, _ := ignorefile.ReadAll(bytes.NewReader(rules))
	sources := dockerfile.SourcesOf(c.readDockerfile())

	var withheld []string
	for _, name := range c.Omit {
		isIgnored, _ := patternmatcher.MatchesOrParentMatches(name, patterns)
		if sources.Take(name) && !isIgnored && !c.steersBuild(name) {
			withheld = append(withheld, name)
		}
	}
	return withheld
}

// readDockerfile returns its text with any edit, or nil if it cannot be read. The build then says why.
func (c Context) readDockerfile() []byte {
	if edited := c.Edits[filepath.Base(c.Dockerfile)]; edited != nil {
		return edited
	}
	text, _ := tree.ReadPath(c.Dockerfile, document.MaxSource)
	return text
}

func (c Context) steersBuild(name string) bool {
	return name == filepath.Base(c.Dockerfile) || strings.HasSuffix(name, ".dockerignore") || name == ".containerignore"
}

// CopyTo makes at dir, which must not exist, the context as the engine is to see it.
func (c Context) CopyTo(dir string) error {
	from := tree.Disk(filepath.Dir(c.Dockerfile))
	return fs.WalkDir(from, ".", func(name string, e fs.DirEntry, err error) error {
		isOmitted := slices.Contains(c.Omit, name) && !c.steersBuild(name)
		switch {
		case isOmitted && e.IsDir():
			return fs.SkipDir
		case isOmitted || err != nil:
			return err
		case e.Type() == fs.ModeSymlink && !c.steersBuild(name) && c.Edits[name] == nil:
			target, err := from.ReadLink(name)
			return cmp.Or(err, os.Symlink(target, filepath.Join(dir, name)))
		}
		return copyEntry(filepath.Join(string(from), name), filepath.Join(dir, name), c.Edits[name])
	})
}

// copyEntry copies a file, or makes a directory, with the mode that COPY would take from the original.
// Edited, if not nil, is the content that it gets.
func copyEntry(from, to string, edited []byte) error {
	info, err := os.Stat(from)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return cmp.Or(os.Mkdir(to, 0o700), os.Chmod(to, info.Mode()|0o700))
	case !info.Mode().IsRegular():
		return nil
	}
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	f, err := os.Create(to)
	if err != nil {
		return err
	}
	if edited != nil {
		_, err = f.Write(edited)
	} else {
		_, err = io.Copy(f, original)
	}
	return cmp.Or(err, f.Close(), os.Chmod(to, info.Mode()))
}
