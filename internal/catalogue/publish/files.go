package publish

import (
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/tree"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A File is one that is published. It is a file of the tree, or else has its content.
type File struct {
	Name    string // below its directory on the site
	Source  string // link-free, from the root
	Content []byte
	IfNone  bool // it only stands in, where the site has nothing of its own
}

// maxFiles bounds one directory's files, which links to links can multiply.
const maxFiles = 100_000

// A walk lists what is published of one directory.
type walk struct {
	files []File
	steps int
	log   *finding.Log
}

// Find returns the file with the given name.
func Find(files []File, name string) (File, bool) {
	for _, f := range files {
		if f.Name == name {
			return f, true
		}
	}
	return File{}, false
}

// RecipeFiles lists what is published of a recipe's directory, and logs what cannot be.
func RecipeFiles(recipe *tree.Dir, log *finding.Log) []File { return list(recipe, true, log) }

// list returns the files in and below dir. A recipe's own build directories are left out.
func list(dir *tree.Dir, isRecipe bool, log *finding.Log) []File {
	w := walk{log: log}
	w.visit(dir, "", isRecipe, nil)
	if w.steps > maxFiles {
		log.Add(finding.At(dir.Path).Errorf(finding.TooLarge, "it has more than the limit of %d files to publish; move what the page does not need", maxFiles))
	}
	return w.files
}

// visit adds dir's files, with prefix before their names. It has come by way of the directories above.
func (w *walk) visit(dir *tree.Dir, prefix string, isRecipe bool, above []string) {
	above = append(above, dir.Real)
	for _, e := range dir.Entries {
		name := e.Name()
		if name[0] == '.' || name == "node_modules" || isRecipe && (name == "target" || name == "out") {
			continue
		}
		w.steps++
		if w.steps > maxFiles {
			return
		}
		source, mode, err := dir.Resolve(name)
		at := finding.At(dir.Join(name))
		switch {
		case !w.log.OK(err):
		case strings.Contains("/"+source+"/", "/.git/"):
			w.log.Add(at.Errorf(finding.BadLink, "the symlink leads into .git, which may hold credentials; remove it"))
		case !mode.IsDir():
			if w.log.OK(tree.Regular(at.Path, mode)) {
				w.files = append(w.files, File{Name: prefix + name, Source: source})
			}
		case slices.ContainsFunc(above, func(a string) bool { return layout.Within(source, a) }):
			w.log.Add(at.Errorf(finding.BadLink, "the symlink leads to a directory that it is in, so there is no end to its files; remove it"))
		default:
			if sub, err := dir.OpenDir(name); w.log.OK(err) && sub != nil {
				w.visit(sub, prefix+name+"/", false, above)
			}
		}
	}
}
