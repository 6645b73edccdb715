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

// ForSite returns the directories of the home page and of each project's page. They show only what is public.
// What it finds wrong on the way is added to the plan.
func ForSite(plan *site.Plan) []site.Dir {
	c := describe(plan, plan.IsPublic, func(*recipe.Recipe) bool { return true })
	dirs := iter.Map(c.Projects, func(p **projectView) site.Dir { return dirOf((*p).Dir, (*p).page()) })
	return append(dirs, dirOf("", c.page()))
}

func dirOf(path string, page []byte) site.Dir {
	return site.Dir{Path: path, Files: []site.File{{Name: layout.Page, Content: page}}, StandsIn: true}
}

// Draft returns the page that has a directory of the site, or nil if there is none. It is for the tree's author,
// so it has the findings, and also names the recipes that the site would leave out.
func Draft(plan *site.Plan, dir string) []byte {
	isInDir := func(r *recipe.Recipe) bool { return projectDir(r.Project) == dir }
	c := describe(plan, func(r *recipe.Recipe) bool { return dir == "" || isInDir(r) }, isInDir)
	c.addFindings(plan)
	switch {
	case dir == "":
		return c.page()
	case len(c.Projects) == 0:
		return nil
	}
	return c.Projects[0].page()
}

// Problem returns a page that says why another cannot be shown.
func Problem(heading string, findings []finding.Finding) []byte {
	return execute("problem", struct {
		Heading  string
		Findings []finding.Finding
	}{heading, findings})
}

func (c *catalogueView) page() []byte { return execute("home", c) }

func (p *projectView) page() []byte { return execute("project", p) }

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

func execute(name string, view any) []byte {
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, name, view); err != nil {
		panic(err) // the templates and the views are our own, and the tests fill in every part
	}
	return page.Bytes()
}
