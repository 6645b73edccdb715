package tree

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// maxLinks bounds the links on the way to one file, as Linux does.
const maxLinks = 40

// MayBeLink holds the types that a link can have. A Windows junction is only "irregular".
const MayBeLink = fs.ModeSymlink | fs.ModeIrregular

// A linkFault is what is wrong with a symlink, in words that follow its name.
type linkFault struct{ cause, cure string }

func (f linkFault) Error() string { return f.cause }

var (
	errAbsolute = linkFault{"is absolute", "make it relative, and keep it inside the root"}
	errEscapes  = linkFault{"leads out of the root", "keep it inside, or copy the file in"}
	errDangles  = linkFault{"is dangling: nothing is there", "mend or remove it"}
	errLoops    = linkFault{"is part of a loop of links", "mend or remove it"}
)

// resolve finds rel below the link-free directory dir. Users know it as name.
func resolve(fsys fs.FS, name, dir, rel string) (node, error) {
	n := node{fsys: fsys, path: name, real: dir, mode: fs.ModeDir}
	links := 0
	for part := range strings.SplitSeq(rel, "/") {
		link := path.Join(n.real, part)
		err := n.step(part, &links)
		if fault, ok := errors.AsType[linkFault](err); ok {
			target, _ := fs.ReadLink(fsys, link) // step has just read it
			cause := "the symlink to " + finding.Quote(target) + " " + fault.cause
			return node{}, finding.At(link).ErrorOf(finding.BadLink, finding.Failure{Cause: cause, Cure: fault.cure})
		} else if err != nil {
			return node{}, err
		}
	}
	return n, nil
}

// step moves n to its entry called part, through any links.
func (n *node) step(part string, links *int) error {
	switch {
	case !n.mode.IsDir():
		return &fs.PathError{Op: "open", Path: n.path, Err: fs.ErrNotExist}
	case part == "" || part == ".":
		return nil
	case part == ".." && n.real == ".":
		return errEscapes
	case part == "..":
		n.real = path.Dir(n.real)
		return nil
	}
	next := join(n.real, part)
	info, err := fs.Lstat(n.fsys, next)
	if err != nil {
		return err
	}
	var target string
	if info.Mode()&MayBeLink != 0 {
		target, err = fs.ReadLink(n.fsys, next)
	}
	if err != nil && info.Mode()&fs.ModeSymlink != 0 {
		return err
	}
	if target == "" { // no link, or an irregular file that is no junction
		n.real = next
		n.mode = info.Mode().Type()
		return nil
	}
	*links++
	if *links > maxLinks {
		return errLoops
	}
	target = filepath.ToSlash(target)
	if path.IsAbs(target) || filepath.VolumeName(target) != "" {
		return errAbsolute
	}
	for part := range strings.SplitSeq(target, "/") {
		if err := n.step(part, links); errors.Is(err, fs.ErrNotExist) {
			return errDangles
		} else if err != nil {
			return err
		}
	}
	return nil
}
