package builddir

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/git"
)

// AsCleanCheckout returns the directory with LF in each file that only this checkout has given CRLF.
// It also returns the scripts that would still reach the build with CRLF, which no shell takes.
// It refuses a Dockerfile that is too large to tell which files it takes.
func (d Dir) AsCleanCheckout() (clean Dir, crlfScripts []string, err error) {
	if info, err := os.Stat(d.Dockerfile); err == nil { // the build says why it cannot be read
		if err := document.MaxDockerfile.Check(d.Shown, info.Size()); err != nil {
			return d, nil, err
		}
	}
	root := cmp.Or(d.Root, d.Path())
	tree, err := git.Open(root)
	if err != nil {
		return d, nil, err
	}
	defer tree.Close()
	files, err := tree.CRLFFiles(disk.RelSlash(root, d.Path()))
	if err != nil {
		return d, nil, err
	}
	isTaken := d.taken()
	for _, f := range files {
		isOmitted := slices.ContainsFunc(d.Omit, func(omitted string) bool { return layout.Within(omitted, f.Name) })
		switch {
		case f.IsLFInIndex:
			d.ToLF = append(d.ToLF, f.Name)
		case !isOmitted && isTaken(f.Name) && d.isScript(f.Name):
			crlfScripts = append(crlfScripts, f.Name)
		}
	}
	return d, crlfScripts, nil
}

func (d Dir) isScript(name string) bool {
	f, err := os.Open(filepath.Join(d.Path(), name))
	if err != nil {
		return false // the build says why it cannot be read
	}
	defer f.Close()
	start := make([]byte, len("\uFEFF#!"))
	n, _ := io.ReadFull(f, start) // it may be shorter
	return IsScript(name, document.Text(start[:n]))
}

// IsScript reports whether a file is run as a script, given the start of its text.
func IsScript(name string, text []byte) bool {
	return path.Ext(name) == ".sh" || bytes.HasPrefix(text, []byte("#!"))
}

// CRLFFault is what is wrong with a script that [Dir.AsCleanCheckout] has returned.
var CRLFFault = finding.Failure{
	Cause: "the script has CRLF line ends, which a container's shell takes for a part of each command",
	Cure:  "save it with LF, or give it eol=crlf in .gitattributes if it needs them",
}
