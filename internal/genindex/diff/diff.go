// Package diff compares an earlier index with the present one.
package diff

import (
	"cmp"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// An Entry is a recipe of an index.
type Entry struct {
	Slug, Title string
	Page        string // below /repro/, or "" for a preview
	PageURL     string
	JapaneseURL string
	VerdictURL  string

	value *document.Value
}

// An Index is a recipes.json that has been read.
type Index struct {
	Entries []*Entry
	list    *document.Value
	bySlug  map[string]*Entry
}

// Read parses an index. What keeps it from being one is a finding.
func Read(name string, data []byte) (*Index, error) {
	f, err := schema.OpenIndex(name, data)
	if err != nil {
		return nil, err
	}
	x := &Index{list: f.Root.Get(schema.Entries), bySlug: map[string]*Entry{}}
	for v := range x.list.All() {
		o := document.Fields{File: f, Object: v, Log: new(finding.Log)}
		if v.Get("preview_url") == nil {
			o.Require("page_url", `"https://example.com/repro/project/123/"`)
		}
		e := &Entry{
			Slug: o.String("slug"), Title: o.String("title"), value: v,
			PageURL: o.String("page_url"), JapaneseURL: o.String("page_url_ja"), VerdictURL: o.String("verdict_url"),
		}
		if o.Log.Failed() {
			return nil, o.Log.Findings[0]
		}
		e.Page = pageOf(e.PageURL)
		x.Entries = append(x.Entries, e)
		x.bySlug[e.Slug] = e
	}
	return x, nil
}

// pageOf returns the path below /repro/ of a page's URL.
func pageOf(link string) string {
	link = strings.TrimSuffix(link, "/")
	// The site's base, the project and the page may each be called "repro" too.
	if parts := strings.Split(link, "/"); len(parts) > 3 && parts[len(parts)-3]+"/" == layout.Repro {
		return path.Join(parts[len(parts)-2:]...)
	}
	_, page, _ := strings.Cut(link, "/"+layout.Repro)
	return cmp.Or(page, link)
}

// A Change is what has happened to one recipe. Old is nil if it was added, and New if it was removed.
type Change struct {
	Old, New *Entry
	Fields   []Field
}

// A Field is one that differs. A side that does not have it is "".
type Field struct{ Name, Old, New string }

// Moved reports whether the recipe has another page or slug now.
func (c Change) Moved() bool {
	return c.Old != nil && c.New != nil && (c.Old.Page != c.New.Page || c.Old.Slug != c.New.Slug)
}

// Compare returns the changes from base to now: the removals first, then the rest in the present order.
func Compare(base, now *Index, redirects []site.Redirect) []Change {
	delta := CompareLists(base.list, now.list, "slug")
	oldSlugs := findRenames(base, now, delta, redirects)
	renamed := map[string]bool{}
	for _, old := range oldSlugs {
		renamed[old] = true
	}
	for _, slug := range delta.Changed {
		oldSlugs[slug] = slug
	}

	var changes []Change
	for _, slug := range delta.Removed {
		if !renamed[slug] {
			changes = append(changes, Change{Old: base.bySlug[slug]})
		}
	}
	for _, e := range now.Entries {
		oldSlug, differs := oldSlugs[e.Slug]
		if !differs {
			if base.bySlug[e.Slug] == nil {
				changes = append(changes, Change{New: e})
			}
			continue
		}
		c := Change{Old: base.bySlug[oldSlug], New: e}
		c.Fields = compareMembers("", c.Old.value, e.value)
		if c.Fields != nil || c.Moved() {
			changes = append(changes, c)
		}
	}
	return changes
}

// findRenames maps each added slug to the removed one that a redirect, or else the title, ties it to.
func findRenames(base, now *Index, delta Delta, redirects []site.Redirect) map[string]string {
	redirectedTo := map[string]string{}
	for _, r := range redirects {
		redirectedTo[r.From] = r.To.Slug
	}
	byRedirect, byTitle := map[string]string{}, map[string]string{}
	for _, slug := range delta.Removed {
		old := base.bySlug[slug]
		if to := redirectedTo[layout.Repro+old.Page+"/"]; to != "" && base.bySlug[to] == nil {
			byRedirect[to] = slug
		} else {
			byTitle[old.Title] = slug
		}
	}
	renames := map[string]string{}
	for _, slug := range delta.Added {
		title := now.bySlug[slug].Title
		if old := byRedirect[slug]; old != "" {
			renames[slug] = old
		} else if old := byTitle[title]; old != "" {
			renames[slug] = old
			delete(byTitle, title)
		}
	}
	return renames
}

func compareMembers(prefix string, old, now *document.Value) (fields []Field) {
	var finder document.Finder
	keys := now.Keys()
	for _, key := range old.Keys() {
		if finder.Find(now, key) == nil {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		a, b := finder.Find(old, key), finder.Find(now, key)
		switch {
		case a.Is(document.Object) && b.Is(document.Object):
			fields = append(fields, compareMembers(prefix+key+".", a, b)...)
		case a == nil || b == nil || !same(prefix+key, a, b):
			fields = append(fields, Field{prefix + key, show(a), show(b)})
		}
	}
	return fields
}

// same leaves out what the row of a move says, and the hosts, which differ in every fork.
func same(field string, a, b *document.Value) bool {
	switch field {
	case "page_url", "page_url_ja", "verdict_url":
		return true
	case "source_url":
		inTree := func(link string) string { return link[max(strings.LastIndex(link, "/"+layout.Source+"/layer"), 0):] }
		return inTree(a.Text) == inTree(b.Text)
	}
	return a.Equal(*b)
}

func show(v *document.Value) string {
	switch {
	case v == nil:
		return ""
	case v.Kind == document.String && v.Text != "":
		return v.Text
	}
	return v.Spell()
}
