package site

import (
	"strconv"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// Readme returns the text of a recipe's README, or nil if it has none that is public.
func (p *Plan) Readme(r *recipe.Recipe) ([]byte, error) {
	f, isPublic := Find(p.FilesOf(r), r.Files.Readme)
	if !isPublic {
		return nil, nil
	}
	data, err := tree.ReadResolved(p.FS, f.Source, document.MaxReadme)
	return document.WithLF(document.Text(data)), err
}

// IssueURL is [IssueOf] for a caller that has not read the README.
func (p *Plan) IssueURL(r *recipe.Recipe) string {
	readme, _ := p.Readme(r) // one that cannot be read has no links
	return IssueOf(r, readme)
}

// IssueOf returns where a recipe's bug is reported, or "". That is what its roundtrip.json says, or else
// the first link of its README to an issue of its number, or else the issue on GitHub that its title names.
func IssueOf(r *recipe.Recipe, readme []byte) string {
	if stated := r.Files.Roundtrip.Lookup(document.String, "upstream_issue").Text; address.IsWeb(stated) {
		return stated
	}
	number := strconv.FormatInt(r.Issue, 10)
	for link := range address.URLsIn(readme) {
		if strings.Contains(link, number) && address.IssueInURL(link) == number && address.IsURI(link) {
			return link
		}
	}
	return address.IssueInTitle(r.Title).URL()
}

// PublishedAt returns where the site has a file or a recipe's directory, given from the root, for a reader
// who comes from the recipe r. A shared file is in several places, so it is that beside r.
func (p *Plan) PublishedAt(r *recipe.Recipe, name string) (onSite string, isPublished bool) {
	l, entry := p.LayerOf(name)
	if l == nil {
		return "", false
	}
	below := strings.TrimPrefix(strings.TrimPrefix(name, l.Real+"/"+entry), "/")
	if owner := p.BySlug[entry]; owner != nil && owner.Files.Layer == l {
		onSite = owner.PageDir() + below
		_, isPublished = p.Lookup(Candidates(onSite)[0])
		return onSite, isPublished && p.IsPublished(owner)
	}
	onSite = layout.Repro + r.Project + "/" + entry + "/" + below
	f, isPublished := p.Lookup(onSite)
	return onSite, isPublished && f.Source == name
}
