package diff

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// Lost returns a finding for each URL of base that the catalogue's site would no longer serve.
func Lost(base *Index, changes []Change, c *site.Plan) []finding.Finding {
	l := losses{
		plan: c, recipes: map[string]*recipe.Recipe{}, retired: map[string]bool{}, successors: map[*Entry]*Entry{},
	}
	for _, r := range c.Recipes {
		if c.IsPublished(r) {
			l.recipes[r.PageDir()] = r
		}
	}
	for _, r := range c.Redirects {
		l.recipes[r.From] = l.recipes[r.To.PageDir()]
	}
	for _, page := range c.Retired {
		l.retired[strings.Trim(page, "/")] = true
	}
	for _, change := range changes {
		l.successors[change.Old] = change.New
	}
	for _, e := range base.Entries {
		l.check(e)
	}
	return l.findings
}

type losses struct {
	plan       *site.Plan
	recipes    map[string]*recipe.Recipe // by each page that is theirs, or leads to them
	retired    map[string]bool
	successors map[*Entry]*Entry
	findings   []finding.Finding
}

func (l *losses) check(old *Entry) {
	if old.PageURL == "" || l.retired[old.Page] {
		return
	}
	r := l.recipes[layout.Repro+old.Page+"/"]
	if r == nil {
		l.checkGone(old)
		return
	}
	if !l.plan.HasHTML(r) {
		// Layer 3 may never have had a page, and an index does not tell.
		l.reportMissingFile(r, old.PageURL, layout.Page, r.Layer == 3)
	}
	if translation := layout.Translations + old.Page; !r.Japanese && !l.retired[translation] {
		l.report(old.JapaneseURL, retire(translation))
	}
	// Layer 2's snapshots are made at deploy time.
	if r.Layer == 1 {
		l.report(old.VerdictURL, retire(old.Page))
	} else if r.Layer == 3 && !l.plan.Has(r, layout.Snapshot) {
		l.reportMissingFile(r, old.VerdictURL, layout.Snapshot, false)
	}
}

// checkGone reports the URLs of an entry at whose page there is nothing now.
func (l *losses) checkGone(old *Entry) {
	next := l.successors[old]
	canRedirect := site.CanRedirect(old.Page)
	cure := func(linkOf func(*Entry) string) string {
		switch {
		case canRedirect && next == nil:
			return retire(old.Page) + fmt.Sprintf(`; if it has moved, add %q = "SLUG" under [redirects]`, old.Page)
		case canRedirect && linkOf(next) != "":
			return fmt.Sprintf("add %q = %q under [redirects]", old.Page, next.Slug)
		}
		return retire(old.Page)
	}
	l.report(old.PageURL, cure(func(e *Entry) string { return e.PageURL }))
	l.report(old.VerdictURL, cure(func(e *Entry) string { return e.VerdictURL }))
	if !l.retired[layout.Translations+old.Page] {
		l.report(old.JapaneseURL, cure(func(e *Entry) string { return e.JapaneseURL }))
	}
}

func retire(page string) string {
	return fmt.Sprintf("if it is gone on purpose, add retired = [%q]", page)
}

// report does nothing if the base had no such URL.
func (l *losses) report(link, cure string) {
	if link != "" {
		l.findings = append(l.findings, finding.At(layout.Settings).Errorf(finding.LostURL,
			"%s would no longer be served", link).
			WithCure("%s", cure))
	}
}

// reportMissingFile does nothing if the tree's policy puts up with the recipe's dead URLs.
func (l *losses) reportMissingFile(r *recipe.Recipe, link, name string, isDoubtful bool) {
	at := finding.At(r.Dir)
	if link == "" || l.plan.Adjust([]finding.Finding{at.Warnf(finding.DeadURL, "")}) == nil {
		return
	}
	f := at.Errorf(finding.LostURL, "%s would not be served, since there is no %s", link, name).
		WithCure(`put it back, or add %s = ["dead-url"] under [ignore]`, r.Slug)
	if isDoubtful {
		f.Severity = finding.Warning
	}
	l.findings = append(l.findings, f)
}
