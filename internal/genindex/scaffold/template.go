package scaffold

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A file is one of a template, or of the recipe that is made from it.
type file struct {
	name    string // below its directory
	content []byte
	mode    fs.FileMode
}

// readOwnTemplate returns the files of a layer's _template.
func readOwnTemplate(layer *tree.Dir) ([]file, error) {
	template, err := layer.OpenDir(layout.Template)
	if err != nil {
		return nil, err
	}
	var files []file
	if template != nil {
		if files, err = readTemplate(template, nil); err != nil {
			return nil, err
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%s is empty; add its files, or remove it", layer.Join(layout.Template))
	}
	isGenerated := func(f file) bool { // the tree's build makes the pages from their source
		return template.Has(layout.PageSource) && (f.name == layout.Page || f.name == layout.JapanesePage)
	}
	return slices.DeleteFunc(files, isGenerated), nil
}

// readTemplate returns the files in and below dir, to which it has come by way of the directories above.
func readTemplate(dir *tree.Dir, above []string) ([]file, error) {
	if slices.Contains(above, dir.Real) {
		return nil, fmt.Errorf("%s leads to a directory that it is in; remove the symlink", dir.Path)
	}
	var files []file
	for _, e := range dir.Entries {
		name := e.Name()
		if name == "node_modules" || name == ".git" {
			continue
		}
		sub, err := dir.OpenDir(name)
		var found []file
		if sub != nil {
			found, err = readTemplate(sub, append(above, dir.Real))
		} else if err == nil {
			found, err = readFile(dir, name)
		}
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			f.name = path.Join(name, f.name)
			files = append(files, f)
		}
	}
	return files, nil
}

func readFile(dir *tree.Dir, name string) ([]file, error) {
	f, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	read := file{mode: 0o666}
	if info.Mode()&0o111 != 0 {
		read.mode = 0o777
	}
	read.content, err = document.MaxSource.ReadAll(dir.Join(name), f)
	return []file{read}, err
}
