// Package serve serves on loopback what a tree would publish, as GitHub Pages would, without copying it.
package serve

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// types are those that a browser insists on. The system's table may lack them, or have them wrong.
var types = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".json": "application/json; charset=utf-8",
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".wasm": "application/wasm",
}

// A Site is the plan of a catalogue, and its index.
type Site struct {
	Plan *site.Plan
	// Added are files that the site has beside the plan's, or in their place, by their paths from its top.
	Added map[string][]byte
	// Edits are what a trial has in place of some files, by their sources.
	Edits map[string][]byte
	// Prelude, if not empty, is a JavaScript function that each page runs before its own scripts.
	Prelude string
}

// An answer is one that a request has had, and that is worth telling of.
type answer struct {
	url     string
	at      time.Time
	missing *finding.Failure // why there is no such file, if it would be a recipe's
	warning string
}

func (s Site) lookup(name string) (site.File, bool) {
	if content, isAdded := s.Added[name]; isAdded {
		return site.File{Content: content}, true
	}
	if below, isIndex := strings.CutPrefix(name, layout.SiteAPI); isIndex {
		return site.Find(s.Plan.API().Files, below)
	}
	return s.Plan.Lookup(name)
}

// serve answers a request. It first tells note of anything that is missing or worth a warning.
func (s Site) serve(w http.ResponseWriter, r *http.Request, note func(answer)) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		http.Error(w, "the site is static", http.StatusMethodNotAllowed)
		return
	}
	a := answer{url: "http://" + r.Host + r.URL.EscapedPath(), at: time.Now()}
	if why, isOfRecipes := s.Plan.ExplainOffSite(r.URL.Path); isOfRecipes {
		a.missing = &why
		a.warning = why.Error()
		note(a)
		http.Error(w, why.Error(), http.StatusNotFound)
		return
	}
	name, isOnSite := strings.CutPrefix(r.URL.Path, s.Plan.URLs.Top().Path)
	if !isOnSite {
		http.NotFound(w, r)
		return
	}
	for _, candidate := range site.Candidates(name) {
		f, found := s.lookup(candidate)
		if !found {
			continue
		}
		if a.warning = s.checkFresh(candidate, f); a.warning != "" {
			note(a)
		}
		if candidate == name+"/"+layout.Page {
			addSlash(w, r)
		} else {
			s.send(w, r, candidate, f)
		}
		return
	}
	if layout.IsOfRecipes(name) {
		why := s.Plan.Explain(name)
		a.missing = &why.Failure
		if why.IsPrivate {
			a.warning = why.Error()
		}
		note(a)
	}
	http.NotFound(w, r)
}

// addSlash sends the browser on to a directory's own URL, with the query.
func addSlash(w http.ResponseWriter, r *http.Request) {
	target := url.URL{Path: r.URL.Path + "/", RawQuery: r.URL.RawQuery}
	http.Redirect(w, r, target.String(), http.StatusMovedPermanently)
}

func (s Site) send(w http.ResponseWriter, r *http.Request, name string, f site.File) {
	if edited, isEdited := s.Edits[f.Source]; isEdited {
		f = site.File{Content: edited}
	}
	content, err := f.Open(s.Plan.FS)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer content.Close()
	ext := strings.ToLower(path.Ext(name))
	w.Header().Set("Content-Type", cmp.Or(types[ext], mime.TypeByExtension(ext), "application/octet-stream"))
	if ext == ".html" && s.Prelude != "" {
		page, _ := io.ReadAll(content) // what cannot be read breaks the contract
		_, _ = w.Write(withPrelude(document.Text(page), s.Prelude))
		return
	}
	http.ServeContent(w, r, name, time.Time{}, content)
}

var upToDoctype = regexp.MustCompile(`(?is)^(\s|<!--.*?-->)*(<!doctype[^>]*>)?`)

// withPrelude puts a script after the doctype, which must stay first. The script takes itself out again.
func withPrelude(page []byte, function string) []byte {
	start := upToDoctype.Find(page)
	return fmt.Appendf(nil,
		"%s<script>(%s)(); document.currentScript.remove()</script>%s", start, function, page[len(start):])
}

// checkFresh returns a warning if a script is older than what it is built from.
func (s Site) checkFresh(name string, script site.File) string {
	source, ok := s.lookup(site.TypeScriptOf(name))
	if !ok {
		return ""
	}
	built, builtErr := fs.Lstat(s.Plan.FS, script.Source)
	edited, editedErr := fs.Lstat(s.Plan.FS, source.Source)
	if builtErr != nil || editedErr != nil || !built.ModTime().Before(edited.ModTime()) {
		return ""
	}
	return script.Source + " is older than " + path.Base(source.Source) +
		", so the page runs the old code; build the tree again"
}
