package site

import (
	"path"
	"slices"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// maxFiles bounds one directory's files, which links to links can multiply.
const maxFiles = 100_000

// A walk lists what is in and below one directory of a tree.
type walk struct {
	*privacy
	log *finding.Log

	files   []File
	leftOut []finding.Finding
	steps   int
}

// list returns the files in and below dir that are published, and logs what cannot be.
func (p *Plan) list(dir *tree.Dir, log *finding.Log) ([]File, []finding.Finding) {
	w := walk{privacy: p.privacy, log: log}
	if dir.Real == dir.Path || w.mayFollow(dir.Path, dir.Real, true) {
		w.visit(dir, "", nil)
	}
	if w.steps > maxFiles {
		log.Add(finding.At(dir.Path).Errorf(finding.TooLarge,
			"it has more than the limit of %d files to publish", maxFiles).
			WithCure("move what the page does not need"))
	}
	return w.files, w.leftOut
}

// visit adds dir's files, with prefix before their names. It has come by way of the directories above.
func (w *walk) visit(dir *tree.Dir, prefix string, above []string) {
	above = append(above, dir.Real)
	for _, e := range dir.Entries {
		name, at := e.Name(), finding.At(dir.Join(e.Name()))
		why := w.why(at.Path, e.IsDir())
		if why == "" && dir.Real != dir.Path { // Git knows it by its other path
			why = w.why(path.Join(dir.Real, name), e.IsDir())
		}
		if why != "" && !w.leadsToIncluded(e) {
			w.leftOut = append(w.leftOut, at.Notef(finding.LeftOut, "left out, since %s", why))
			continue
		}
		w.steps++
		if w.steps > maxFiles {
			return
		}
		source, mode, err := dir.Resolve(name)
		switch {
		case !w.log.OK(err):
		case e.Type()&tree.MayBeLink != 0 && !w.mayFollow(at.Path, source, mode.IsDir()):
		case mode.IsRegular():
			w.files = append(w.files, File{Name: prefix + name, Source: source})
		case !mode.IsDir():
			w.log.OK(tree.Regular(at.Path, mode))
		case slices.ContainsFunc(above, func(a string) bool { return layout.Within(source, a) }):
			w.log.Add(at.Errorf(finding.BadLink,
				"the symlink leads to a directory that it is in, so there is no end to its files").
				WithCure("remove it"))
		default:
			if sub, err := dir.OpenDir(name); w.log.OK(err) && sub != nil {
				w.visit(sub, prefix+name+"/", above)
			}
		}
	}
}

// mayFollow reports whether what a link leads to may be published, and logs an error if not.
func (w *walk) mayFollow(link, source string, isDir bool) bool {
	why := w.why(source, isDir)
	if why == "" || source == "." {
		return true
	}
	w.log.Add(finding.At(link).Errorf(finding.BadLink,
		"the symlink leads to %s, which is left out, since %s", source, why).
		WithCure("remove the link, or copy the file in"))
	return false
}

// whyNeverPublished says why the last name of a path keeps it off the site, or returns "".
func (p *Plan) whyNeverPublished(name string) string {
	base, dir := path.Base(name), path.Dir(name)
	isRecipeDir := layout.IsLayerDir(path.Dir(dir)) && layout.MayBeRecipe(path.Base(dir))
	if base[0] == '.' || base == "node_modules" || isRecipeDir && (base == "target" || base == "out") ||
		p.isSetAside(name) {
		return "nothing called " + finding.Quote(base) + " is published there"
	}
	return ""
}

// isSetAside reports whether a path is that of a template, an excluded directory or a parked recipe.
func (p *Plan) isSetAside(name string) bool {
	base := path.Base(name)
	if !layout.IsLayerDir(name) && !layout.IsLayerDir(path.Dir(name)) {
		return false
	}
	isParked := base[0] == '_' && disk.Exists(p.Root, name+"/"+layout.Metadata)
	return isParked || base == layout.Template || layout.Excluded(base, p.Exclude)
}
