package diff

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// Lost returns a finding for each URL of base that the site would no longer serve.
func Lost(base, now *Index, changes []Change, redirects []publish.Redirect, retired []string) []finding.Finding {
	pages, snapshots := map[string]bool{}, map[string]bool{}
	for _, e := range now.Entries {
		pages[e.Page], snapshots[e.Page] = true, e.VerdictURL != ""
	}
	for _, r := range redirects {
		pages[r.From.String()], snapshots[r.From.String()] = true, r.To.Layer.Number > 1
	}
	for _, page := range retired {
		page = strings.Trim(page, "/")
		pages[page], snapshots[page] = true, true
	}
	successor := map[*Entry]*Entry{}
	for _, c := range changes {
		successor[c.Old] = c.New
	}

	var findings []finding.Finding
	for _, e := range base.Entries {
		next := successor[e]
		check := func(link string, served map[string]bool, nextServes bool) {
			_, page := site.Split(link)
			if link == "" || served[page] {
				return
			}
			cure := fmt.Sprintf("if it is gone on purpose, add retired = [%q]", page)
			if _, plain := site.ParsePage(page); plain && !pages[page] && nextServes {
				cure = fmt.Sprintf("add %q = %q under [redirects]", page, next.Slug)
			} else if plain && !pages[page] && next == nil {
				cure += fmt.Sprintf(`; if it has moved, add %q = "SLUG" under [redirects]`, page)
			}
			findings = append(findings, finding.At(layout.Settings).Errorf(finding.LostURL, "%s would no longer be served; %s", link, cure))
		}
		check(e.PageURL, pages, next != nil && next.PageURL != "")
		check(e.VerdictURL, snapshots, next != nil && next.VerdictURL != "")
	}
	return findings
}
