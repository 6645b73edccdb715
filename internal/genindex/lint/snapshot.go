package lint

import (
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/limit"
)

func snapshotMismatch(s *subject) {
	if !s.Listing.Has(layout.Snapshot) {
		return
	}
	data, err := s.Listing.ReadFile(layout.Snapshot, limit.Snapshot)
	if err != nil {
		return // validating it says why
	}
	f, err := document.ParseJSON(s.Listing.Join(layout.Snapshot), data, document.MaxDepth)
	if err != nil {
		return
	}
	if image := f.Root.Get("image_tag"); image.Is(document.String) {
		s.image = located{strings.Clone(image.Text), f.At(image)}
	}
	v, code := f.Root.Get("verdict"), f.Root.Get("exit_code")
	if v == nil || !contract.Verdict(v.Text).Valid() {
		return
	}
	if code.Is(document.Number) && (code.Text == "0") != (contract.Verdict(v.Text) == contract.Reproduced) {
		s.log.Add(f.At(v).Errorf(finding.SnapshotMismatch, `the verdict is %q with exit code %s, but 0 and only 0 means "reproduced"; capture it again`, v.Text, code.Text))
	} else if want := s.Text(scan.ExpectedVerdict); contract.Verdict(want).Valid() && want != v.Text {
		s.log.Add(f.At(v).Errorf(finding.SnapshotMismatch, `the verdict is %q, but recipe.json expects %q; capture it again, or change "expected_verdict"`, v.Text, want))
	}
}

func foreignImage(c *catalogue) {
	slugs := c.slugs()
	for _, r := range c.recipes {
		image := c.facts[r].image
		if owner := ownerOf(image.text, slugs); owner != "" && owner != r.Slug {
			c.log.Add(image.at.Errorf(finding.SnapshotMismatch, "%s is the image of %s; capture this recipe's own snapshot", finding.Quote(image.text), owner))
		}
	}
}

// ownerOf returns the longest slug that the name of an image ends with, or "".
// So vivarium-postgres-lost-update is not the image of lost-update.
func ownerOf(image string, slugs map[string]bool) string {
	image, _, _ = strings.Cut(image, "@")
	name, tag, _ := strings.Cut(path.Base(image), ":")
	if slugs[tag] {
		return tag
	}
	for more := len(name) < 256; more; _, name, more = strings.Cut(name, "-") {
		if slugs[name] {
			return name
		}
	}
	return ""
}
