package site

import (
	"io/fs"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// A Missing is a file that a page asks for, and that the plan does not have.
type Missing struct {
	finding.Failure
	IsPrivate  bool // the tree has it, but it is left out
	MayBeBuilt bool // the tree's build, or the site's own, may yet make it
}

// Explain says why the plan has nothing at a path from the top of the site.
func (p *Plan) Explain(name string) Missing {
	const addIt = "add the file, or mend the reference"
	source := p.sourceOf(name)
	if source == "" {
		return Missing{Failure: finding.Failure{Cause: "the site has no " + name, Cure: addIt}, MayBeBuilt: true}
	}
	if r := p.BySlug[layout.SlugOf(source)]; r != nil && p.IgnoredBy(r) != "" {
		cause := r.Dir + " is left out, since " + p.IgnoredBy(r)
		return Missing{Failure: finding.Failure{Cause: cause, Cure: "add it to Git"}, IsPrivate: true}
	}
	m := Missing{Failure: finding.Failure{Cause: source + " is missing", Cure: addIt}}
	_, hasTypeScript := p.Lookup(TypeScriptOf(name))
	why := p.whyPrivate(source)
	switch {
	case why != "":
		m.Cause = source + " is left out, since " + why
		m.Cure = IncludeCure(source)
		m.IsPrivate = true
	case hasTypeScript:
		m.Cure = "there is only " + path.Base(TypeScriptOf(name)) + ", so build the tree first"
		m.MayBeBuilt = true
	case mayBeBuilt(belowHome(source)) || p.privacy.include.all.MatchPath(source, false):
		m.Cure = "build the tree first"
		m.MayBeBuilt = true
	}
	return m
}

// whyPrivate says why a path was left out, or a directory that it is in. For any other path it returns "".
func (p *Plan) whyPrivate(source string) string {
	for upTo := range prefixes(source) {
		if why := p.whyLeftOut[upTo]; why != "" {
			return why
		}
	}
	if disk.Exists(p.Root, source) { // no walk has come by, as in a template
		return p.privacy.hiddenParts(source).why
	}
	return ""
}

// belowHome returns a path of a recipe from that recipe's directory, and a shared one from its layer's.
func belowHome(source string) string {
	parts := strings.SplitN(source, "/", 4)
	if layout.MayBeRecipe(parts[2]) {
		return parts[3]
	}
	return path.Join(parts[2:]...)
}

// sourceOf returns where the tree would have a file of the site, or "" if that is in no recipe or shared directory.
func (p *Plan) sourceOf(name string) (source string) {
	parts := strings.SplitN(name, "/", 4)
	if len(parts) < 4 || parts[0]+"/" != layout.Repro || !fs.ValidPath(strings.TrimSuffix(name, "/")) {
		return ""
	}
	dir, below := parts[2], Candidates(parts[3])[0]
	if r := p.byPage[strings.TrimSuffix(name, parts[3])]; r != nil {
		return r.Dir + "/" + below
	}
	for _, l := range p.Layers {
		candidate := l.Join(dir + "/" + below)
		if dir[0] == '_' && l.Has(dir) && (source == "" || disk.Exists(p.Root, candidate)) {
			source = candidate
		}
	}
	return source
}

// ExplainOffSite says why a URL's path that names a recipe's file, but lacks the site's own path, finds nothing.
func (p *Plan) ExplainOffSite(requested string) (finding.Failure, bool) {
	top := p.URLs.Top().Path
	cause := requested + " is not on the site, which is under " + top
	return finding.Failure{Cause: cause, Cure: "make the reference relative"},
		!strings.HasPrefix(requested, top) && layout.IsOfRecipes(strings.TrimPrefix(requested, "/"))
}

// TypeScriptOf returns the file that a tree's build would make a script from, or "" if name is no script.
func TypeScriptOf(name string) string {
	if ext := path.Ext(name); ext == ".js" || ext == ".mjs" {
		return strings.TrimSuffix(name, "js") + "ts"
	}
	return ""
}
