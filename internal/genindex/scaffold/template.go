package scaffold

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

//go:embed builtin
var builtin embed.FS

// defaultBase is for our own template. A tree's keeps its placeholder.
const defaultBase = "debian:13-slim"

// A file is one of a template, or of the recipe that is made from it.
type file struct {
	name    string // below its directory
	content []byte
	mode    fs.FileMode
}

// builtinTemplate returns our own for a layer.
func builtinTemplate(layer int) (*tree.Dir, error) {
	if layer == 3 {
		return nil, fmt.Errorf(
			"layer 3 has no %s, and genindex has its own only for layers 1 and 2; add one, or copy a recipe",
			layout.Template)
	}
	return tree.OpenDir(builtin, "builtin/layer"+strconv.Itoa(layer))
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
