// Package pages makes those pages of a site that belong to no recipe: the home page, and one for each project.
// "genindex site" writes them, and "verdict serve" shows them with the findings.
//
// A page is one file that loads nothing but a README's own images, and all its links within the site are relative.
package pages

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// ForSite returns the directories of the home page and of each project's page. The plan
// must be one that [site.Plan.Public] has returned. What is found wrong on the way is added to it.
func ForSite(plan *site.Plan) []site.Dir {
	c := describe(plan, (*recipe.Recipe).IsListed)
	dirs := make([]site.Dir, len(c.Projects))
	logs := make([]finding.Log, len(c.Projects))
	iter.ForEachIdx(c.Projects, func(i int, p **projectView) {
		dirs[i] = dirOf((*p).Dir, (*p).open(plan, &logs[i]).page())
	})
	for _, log := range logs {
		plan.Record(nil, log)
	}
	return append(dirs, dirOf("", c.page()))
}

func dirOf(path string, page []byte) site.Dir {
	return site.Dir{Path: path, Files: []site.File{{Name: layout.Page, Content: page}}, StandsIn: true}
}

// Draft returns the page that has a directory of the site, or nil if there is none. It is for the tree's author,
// so it has the findings, and also names the recipes that are broken or pending.
func Draft(plan *site.Plan, dir string) []byte {
	c := describe(plan, func(r *recipe.Recipe) bool { return dir == "" || projectDir(r.Project) == dir })
	if dir == "" {
		c.addFindings(plan)
		return c.page()
	} else if len(c.Projects) == 0 {
		return nil
	}
	var log finding.Log
	c.Projects[0] = c.Projects[0].open(plan, &log)
	plan.Record(nil, log)
	c.addFindings(plan)
	return c.Projects[0].page()
}

// Problem returns a page that says why another cannot be shown.
func Problem(heading string, findings []finding.Finding) []byte {
	return execute("problem", 0, struct {
		Heading  string
		Findings []finding.Finding
	}{heading, findings})
}

func (c *catalogueView) page() []byte { return execute("home", 0, c) }

func (p *projectView) page() []byte {
	const aroundReadme = 1 << 10
	size := len(style) + aroundReadme
	for _, r := range p.Recipes {
		size += len(r.Readme) + aroundReadme
	}
	return execute("project", size, p)
}

var (
	//go:embed pages.html
	source string
	//go:embed style.css
	style string
	//go:embed filter.js
	filter string
)

var templates = sync.OnceValue(func() *template.Template {
	// The browser holds each page to this policy, so that no README could run a script or reach another host.
	policy := fmt.Sprintf("default-src 'none'; img-src 'self' data:; style-src %s; script-src %s; base-uri 'none'",
		hashOf(style), hashOf(filter))
	return template.Must(template.New("").Funcs(template.FuncMap{
		"policy": func() string { return policy },
		"style":  func() template.CSS { return template.CSS(style) },
		"filter": func() template.JS { return template.JS(filter) },
		"count":  finding.Count,
	}).Parse(source))
})

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// execute fills in a template. A good guess at the size saves memory, since all pages of a site are kept.
func execute(name string, size int, view any) []byte {
	page := bytes.NewBuffer(make([]byte, 0, size))
	if err := templates().ExecuteTemplate(page, name, view); err != nil {
		panic(err) // the templates and the views are our own, and the tests fill in every part
	}
	return page.Bytes()
}
