package git

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
)

// A CRLFFile is a text file that has CRLF line ends in the working tree, and no eol=crlf that asks for them.
type CRLFFile struct {
	Name string // below the directory that was asked about
	// IsLFInIndex says that only this checkout has given it those line ends, as one on Windows does.
	IsLFInIndex bool
}

// CRLFFiles returns those in and below a directory that Git does not ignore.
func (t *Tree) CRLFFiles(dir string) ([]CRLFFile, error) {
	t.mu.Lock()
	o, err := t.ownerOf(dir)
	t.mu.Unlock()
	if err != nil {
		return nil, err
	}
	asked := t.pathIn(o, dir)
	entries, err := o.list(asked, "--eol")
	if err != nil {
		return nil, err
	}
	var files []CRLFFile
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t") // as in "i/lf w/crlf attr/text=auto"
		name = path.Clean(pathOf(name, asked, "."))
		facts := strings.Fields(about)
		hasCRLF := slices.Contains(facts, "w/crlf") || slices.Contains(facts, "w/mixed")
		isNoFile := slices.Contains(facts, "w/")
		switch {
		case hasCRLF && !strings.Contains(about, "eol=crlf"):
			files = append(files, CRLFFile{Name: name, IsLFInIndex: slices.Contains(facts, "i/lf")})
		case isNoFile && isClone(filepath.Join(t.root, dir, name)):
			inClone, err := t.CRLFFiles(path.Join(dir, name))
			if err != nil {
				return nil, err
			}
			for _, f := range inClone {
				f.Name = name + "/" + f.Name
				files = append(files, f)
			}
		}
	}
	return files, nil
}

func isClone(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && disk.Exists(dir, ".git")
}
