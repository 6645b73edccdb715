package catalogue

import (
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// CheckSnapshot returns the ways in which a verdict.json cannot be the record of a run of the
// recipe with the given slug, as the tree's policy has them.
func (c *Catalogue) CheckSnapshot(slug string, f *document.File) []finding.Finding {
	claim, image := f.Lookup(document.String, "verdict"), f.Lookup(document.String, "image_tag")
	exitCode := f.Lookup(document.Number, "exit_code")
	var findings []finding.Finding
	verdict := contract.Verdict(claim.Text)
	if verdict.Valid() && exitCode.Text != "" && (exitCode.Text == "0") != (verdict == contract.Reproduced) {
		findings = append(findings, claim.At.Errorf(finding.SnapshotMismatch,
			`the verdict is %q with exit code %s, but 0 and only 0 means "reproduced"`, verdict, exitCode.Text).
			WithCure("capture it again"))
	}
	if owner := c.OwnerOf(image.Text); owner != "" && owner != slug {
		findings = append(findings, image.At.Errorf(finding.SnapshotMismatch,
			"%s is the image of %s", finding.Quote(image.Text), owner).
			WithCure("capture this recipe's own snapshot"))
	}
	return c.Adjust(findings)
}

// OwnerOf returns the longest slug that the name of an image ends with, or "".
// So vivarium-postgres-lost-update is not the image of lost-update.
func (c *Catalogue) OwnerOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	name, tag, _ := strings.Cut(path.Base(image), ":")
	if c.BySlug[tag] != nil {
		return tag
	}
	const longestName = 255 // that a registry takes
	for name != "" && len(name) <= longestName {
		if c.BySlug[name] != nil {
			return name
		}
		_, name, _ = strings.Cut(name, "-")
	}
	return ""
}
