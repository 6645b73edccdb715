package catalogue

import (
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Snapshot is what a verdict.json claims. The zero value claims nothing.
type Snapshot struct{ Verdict, ExitCode, Image document.Located }

// SnapshotIn returns the claims of a file, which need not be valid.
func SnapshotIn(f *document.File) Snapshot {
	return Snapshot{f.Lookup(document.String, "verdict"), f.Lookup(document.Number, "exit_code"), f.Lookup(document.String, "image_tag")}
}

// CheckSnapshot returns the ways in which s cannot be the record of a run of the
// recipe with the given slug, as the tree's policy has them.
func (c *Catalogue) CheckSnapshot(slug string, s Snapshot) []finding.Finding {
	var findings []finding.Finding
	verdict := contract.Verdict(s.Verdict.Text)
	if verdict.Valid() && s.ExitCode.Text != "" && (s.ExitCode.Text == "0") != (verdict == contract.Reproduced) {
		findings = append(findings, s.Verdict.At.Errorf(finding.SnapshotMismatch,
			`the verdict is %q with exit code %s, but 0 and only 0 means "reproduced"; capture it again`, verdict, s.ExitCode.Text))
	}
	if owner := c.OwnerOf(s.Image.Text); owner != "" && owner != slug {
		findings = append(findings, s.Image.At.Errorf(finding.SnapshotMismatch,
			"%s is the image of %s; capture this recipe's own snapshot", finding.Quote(s.Image.Text), owner))
	}
	return c.Adjust(findings)
}

// OwnerOf returns the longest slug that the name of an image ends with, or "".
// So vivarium-postgres-lost-update is not the image of lost-update.
func (c *Catalogue) OwnerOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	name, tag, _ := strings.Cut(path.Base(image), ":")
	if c.Has(tag) {
		return tag
	}
	for more := len(name) < 256; more; _, name, more = strings.Cut(name, "-") {
		if c.Has(name) {
			return name
		}
	}
	return ""
}
