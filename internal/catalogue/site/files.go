package site

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A File is one that is published. It is a file of the tree, or else has its content.
type File struct {
	Name    string // below its directory on the site
	Source  string // link-free, from the root
	Content []byte
}

// Open returns the file's content.
func (f File) Open(fsys fs.FS) (io.ReadSeekCloser, error) {
	if f.Source == "" {
		return inMemory{bytes.NewReader(f.Content)}, nil
	}
	file, err := fsys.Open(f.Source)
	if err != nil {
		return nil, err
	}
	return file.(io.ReadSeekCloser), nil // as the files of a disk are
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// Find returns the file with the given name.
func Find(files []File, name string) (File, bool) {
	for _, f := range files {
		if f.Name == name {
			return f, true
		}
	}
	return File{}, false
}

// maxFiles bounds one directory's files, which links to links can multiply.
const maxFiles = 100_000

// A walk lists what is published of one directory in a layer.
type walk struct {
	layer   *tree.Dir
	exclude []string
	log     *finding.Log

	files []File
	steps int
}

// list returns the files in and below dir, and logs what cannot be published.
func (w *walk) list(dir *tree.Dir, isRecipe bool) []File {
	if !w.mayFollow(w.layer, path.Base(dir.Path), dir.Real) {
		return nil
	}
	w.files = make([]File, 0, len(dir.Entries))
	w.visit(dir, "", isRecipe, nil)
	if w.steps > maxFiles {
		w.log.Add(finding.At(dir.Path).Errorf(finding.TooLarge, "it has more than the limit of %d files to publish; move what the page does not need", maxFiles))
	}
	return w.files
}

// visit adds dir's files, with prefix before their names. It has come by way of the directories above.
func (w *walk) visit(dir *tree.Dir, prefix string, isRecipe bool, above []string) {
	above = append(above, dir.Real)
	for _, e := range dir.Entries {
		name := e.Name()
		if isPrivateName(name) || isRecipe && isBuildDir(name) {
			continue
		}
		w.steps++
		if w.steps > maxFiles {
			return
		}
		source, mode, err := dir.Resolve(name)
		switch {
		case !w.log.OK(err) || !w.mayFollow(dir, name, source):
		case mode.IsRegular():
			w.files = append(w.files, File{Name: prefix + name, Source: source})
		case !mode.IsDir():
			w.log.OK(tree.Regular(dir.Join(name), mode))
		case slices.ContainsFunc(above, func(a string) bool { return layout.Within(source, a) }):
			w.log.Add(finding.At(dir.Join(name)).Errorf(finding.BadLink, "the symlink leads to a directory that it is in, so there is no end to its files; remove it"))
		default:
			if sub, err := dir.OpenDir(name); w.log.OK(err) && sub != nil {
				w.visit(sub, prefix+name+"/", false, above)
			}
		}
	}
}

// mayFollow reports whether the entry of dir called name, which is source in truth, is
// fit to be published. A link to what is not is an error. What a linked directory holds is just left out.
func (w *walk) mayFollow(dir *tree.Dir, name, source string) bool {
	isLink := path.Base(source) != name || path.Dir(source) != dir.Real
	if !isLink && dir.Real == dir.Path {
		return true
	}
	part := w.leftOutPart(source)
	if part != "" && isLink {
		w.log.Add(finding.At(dir.Join(name)).Errorf(finding.BadLink,
			"the symlink leads into %s, which is never published and may be private; remove the link, or copy the file in", part))
	}
	return part == ""
}

// leftOutPart returns the name on a link-free path for which that is not published, or "".
func (w *walk) leftOutPart(source string) string {
	if below, ok := strings.CutPrefix(source, w.layer.Real+"/"); ok {
		source = w.layer.Join(below) // the layer itself may be a link to anywhere
	}
	parts := strings.Split(source, "/")
	inLayer := len(parts) > 1 && layout.IsLayerDir(parts[0]+"/"+parts[1])
	for depth, name := range parts {
		switch {
		case source != "." && isPrivateName(name),
			inLayer && (depth == 1 || depth == 2) && (name == layout.Template || layout.Excluded(name, w.exclude)),
			inLayer && depth == 3 && layout.MayBeRecipe(parts[2]) && isBuildDir(name):
			return name
		}
	}
	return ""
}

// isPrivateName reports whether a file or directory is left out at any depth.
func isPrivateName(name string) bool { return name[0] == '.' || name == "node_modules" }

// isBuildDir reports whether one is left out directly inside a recipe.
func isBuildDir(name string) bool { return name == "target" || name == "out" }

// TypeScriptOf returns the file that a tree's build would make a script from, or "" if name is no script.
func TypeScriptOf(name string) string {
	if ext := path.Ext(name); ext == ".js" || ext == ".mjs" {
		return strings.TrimSuffix(name, "js") + "ts"
	}
	return ""
}
