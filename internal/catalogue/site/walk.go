package site

import (
	"io/fs"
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
	privacy *privacy
	log     *finding.Log

	listing listing
	steps   int
	gitErr  error // which ends the walk
}

// list returns the files in and below dir that are published, and logs what cannot be. Its error is Git's.
func (p *Plan) list(dir *tree.Dir, log *finding.Log) (listing, error) {
	w := walk{privacy: &p.privacy, log: log}
	if dir.Real == dir.Path || w.mayFollow(dir.Path, dir.Real, true) {
		w.visit(dir, "", nil)
	}
	if w.steps > maxFiles {
		log.Add(finding.At(dir.Path).Errorf(finding.TooLarge,
			"it has more than the limit of %d files to publish", maxFiles).
			WithCure("move what the page does not need"))
	}
	return w.listing, w.gitErr
}

// visit adds dir's files, with prefix before their names. It has come by way of the directories above.
func (w *walk) visit(dir *tree.Dir, prefix string, above []string) {
	above = append(above, dir.Real)
	for _, e := range dir.Entries {
		if !w.admits(dir, e) {
			continue
		}
		w.steps++
		if w.steps > maxFiles {
			return
		}
		w.add(dir, e, prefix, above)
	}
}

// admits reports whether an entry is public, or may hold something that is. It notes any other as left out.
func (w *walk) admits(dir *tree.Dir, e fs.DirEntry) bool {
	shown := dir.Join(e.Name())
	var r ruling
	if dir.Real == dir.Path {
		r = w.judge(shown, e.IsDir())
	} else if b := w.privacy.hiddenParts(shown); b.why != "" && !w.privacy.include.leadsThrough(b) {
		r = ruling{why: b.why}
	} else { // Git knows it by its other path
		r = w.judge(path.Join(dir.Real, e.Name()), e.IsDir())
	}
	if r.why == "" || r.mayHoldPublic {
		return w.gitErr == nil
	}
	if w.listing.leftOut == nil {
		w.listing.leftOut = map[string]string{}
	}
	w.listing.leftOut[shown] = r.why
	return false
}

func (w *walk) judge(name string, isDir bool) (r ruling) {
	if w.gitErr == nil {
		r, w.gitErr = w.privacy.judge(name, isDir)
	}
	return r
}

func (w *walk) add(dir *tree.Dir, e fs.DirEntry, prefix string, above []string) {
	name, shown := e.Name(), dir.Join(e.Name())
	source, mode, err := dir.Resolve(name)
	if !w.log.OK(err) {
		return
	}
	if isLink := e.Type()&tree.MayBeLink != 0; isLink && !w.mayFollow(shown, source, mode.IsDir()) {
		return
	}
	switch {
	case mode.IsRegular():
		w.listing.files = append(w.listing.files, File{Name: prefix + name, Source: source})
	case !mode.IsDir():
		w.log.OK(tree.Regular(shown, mode))
	case slices.ContainsFunc(above, func(a string) bool { return layout.Within(source, a) }):
		w.log.Add(finding.At(shown).Errorf(finding.BadLink,
			"the symlink leads to a directory that it is in, so there is no end to its files").
			WithCure("remove it"))
	default:
		if sub, err := dir.OpenDir(name); w.log.OK(err) && sub != nil {
			w.visit(sub, prefix+name+"/", above)
		}
	}
}

// mayFollow reports whether what a link leads to may be published, and logs an error if not.
func (w *walk) mayFollow(link, source string, isDir bool) bool {
	if source == "." { // it leads to a directory that it is in, which is an error of its own
		return true
	}
	r := w.judge(source, isDir)
	if r.why == "" || r.mayHoldPublic {
		return true
	}
	w.log.Add(finding.At(link).Errorf(finding.BadLink,
		"the symlink leads to %s, which is left out, since %s", source, r.why).
		WithCure("remove the link, or copy the file in"))
	return false
}

// whyNeverPublished says why the last name of a path keeps it off the site, or returns "".
func (p *Plan) whyNeverPublished(name string) string {
	base := path.Base(name)
	isToolOutput := (base == "target" || base == "out") && isRecipeDir(path.Dir(name))
	if base[0] == '.' || base == "node_modules" || isToolOutput || p.isSetAside(name) {
		return "nothing called " + finding.Quote(base) + " is published there"
	}
	return ""
}

func isRecipeDir(dir string) bool {
	return layout.IsLayerDir(path.Dir(dir)) && layout.MayBeRecipe(path.Base(dir))
}

// isSetAside reports whether a path is that of a template, an excluded directory or a parked recipe.
func (p *Plan) isSetAside(name string) bool {
	base := path.Base(name)
	if base[0] != '_' && !layout.Excluded(base, p.Exclude) {
		return false
	}
	if !layout.IsLayerDir(name) && !layout.IsLayerDir(path.Dir(name)) {
		return false
	}
	isParked := base[0] == '_' && disk.Exists(p.Root, name+"/"+layout.Metadata)
	return isParked || base == layout.Template || layout.Excluded(base, p.Exclude)
}
