package compare

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// A proof is a pair of verdicts that shows a fix.
type proof struct{ unfixed, fixed outcome.Verdict }

// proofOf returns the proof that a comparison gives, or why it gives none.
func proofOf(r Result) (proof, error) {
	if r.Original == nil {
		return proof{}, errors.New("there is no original")
	}
	if !contract.ProvesFix(r.Original.Claim(), r.Branch.Claim()) {
		return proof{}, fmt.Errorf("the original is %s and the branch is %s, which proves no fix",
			r.Original.Claim(), r.Branch.Claim())
	}
	if unconfirmed, isInDoubt := r.Branch.Outcome.(outcome.UnconfirmedFix); isInDoubt {
		return proof{}, unconfirmed.Doubt
	}
	unfixed, isUnfixed := verdictOf(r.Original)
	fixed, isFixed := verdictOf(&r.Branch.Run)
	if !isUnfixed || !isFixed {
		return proof{}, errors.New("a side has no verdict")
	}
	if digestOf(unfixed) != "" && digestOf(unfixed) == digestOf(fixed) {
		return proof{}, errors.New("the original and the branch are one image")
	}
	return proof{unfixed, fixed}, nil
}

func digestOf(v outcome.Verdict) string {
	digest := v.Snapshot.ImageDigest
	return digest[strings.LastIndex(digest, "@")+1:]
}

// checkOwner refuses to record an original whose image_tag is another recipe's.
func (c *comparison) checkOwner(original *outcome.Run) error {
	v, ok := verdictOf(original)
	if !c.Record || !ok {
		return nil
	}
	owner := target.SlugOf(c.plan.Catalogue, v.Snapshot.ImageTag)
	if owner == c.recipe.Slug || owner == "" && c.recipe.Layer != 1 { // a container's image may have any name
		return nil
	}
	return fmt.Errorf("the original, %s, is another recipe's; --record needs one of %s",
		finding.Quote(v.Snapshot.ImageTag), c.recipe.Slug)
}

// checkRecordable returns what would keep any proof from being recorded.
func (c *comparison) checkRecordable() error {
	if c.BranchImage != "" && c.BranchImage == c.OriginalImage {
		return errors.New("the original and the branch are one image, which proves no fix")
	}
	_, err := c.withProof(contract.NewSnapshot(contract.Reproduced, 0, ""),
		contract.NewSnapshot(contract.Unreproduced, 1, ""))
	return err
}

// recordProof writes the proof into the recipe's roundtrip.json, under --record. The result says how that went.
func (c *comparison) recordProof(result *Result) error {
	if !c.Record {
		return nil
	}
	var p proof
	if p, result.NotRecorded = proofOf(*result); result.NotRecorded != nil {
		return nil //nolint:nilerr // the comparison stands, and its result says why it is no proof
	}
	data, err := c.withProof(p.unfixed.Snapshot, p.fixed.Snapshot)
	if err != nil {
		return err
	}
	name := filepath.Join(c.plan.Root, c.recipe.Dir, layout.Roundtrip)
	path, err := disk.Resolve(name)
	if err != nil {
		return err
	}
	result.Recorded = c.plan.Show(name)
	return disk.WriteAndSweep(disk.File{Path: path, Data: data})
}

// withProof returns the content of roundtrip.json, as that is now, with a proof in it.
func (c *comparison) withProof(unfixed, fixed contract.Snapshot) ([]byte, error) {
	name := c.recipe.Dir + "/" + layout.Roundtrip
	data, err := tree.ReadFile(c.plan.FS, name, schema.Roundtrip.Limit)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = c.newRoundtrip()
	}
	if err != nil {
		return nil, err
	}
	f, err := document.ParseJSON(name, data)
	if err != nil {
		return nil, err
	}
	var log finding.Log
	f.Root.Walk(func(v *document.Value) {
		if f.Rounded(v) {
			log.Add(f.At(v).Errorf(finding.RoundedNumber, "writing the file would make this number %s", v.Text).
				WithCure("write it as a string"))
		}
	})

	source := "layer2-ghcr"
	if c.recipe.Layer == 1 {
		source = "layer1-headless"
	}
	addProof(&f.Root, source, unfixed, fixed)
	rules, err := schema.Roundtrip.Load(c.plan.FS)
	if log.OK(err) {
		schema.Roundtrip.Check(f, rules, &log)
	}
	// Generating lets other tools' keys pass, and they are kept.
	log.Findings = slices.DeleteFunc(log.Findings, func(f finding.Finding) bool {
		return f.Code == string(finding.UnknownKey)
	})

	return document.EndingLinesLike(f.Text(), f.Root.Encode()), c.plan.Refuse(log, "cannot record in "+name)
}

// newRoundtrip returns a roundtrip.json for a recipe that has none.
func (c *comparison) newRoundtrip() ([]byte, error) {
	issue := c.plan.IssueURL(c.recipe)
	if issue == "" {
		return nil, finding.Failure{
			Cause: "--record needs the issue of " + c.recipe.Slug + ", and neither its README nor its title names one",
			Cure:  `add ` + c.recipe.Files.Join(layout.Roundtrip) + ` with "upstream_issue"`,
		}
	}
	return document.Value{Kind: document.Object, Items: []document.Value{
		document.Int("schema_version", 1), document.Str("slug", c.recipe.Slug),
		document.Str("upstream_issue", issue), document.Str("status", contract.Verifying),
	}}.Encode(), nil
}

// wouldRecord reports whether the same request, with Record set, would record what this one has found.
func (c comparison) wouldRecord(result Result) bool {
	if _, err := proofOf(result); err != nil || c.Record {
		return false
	}
	c.Record = true
	if c.findRecipe() != nil || c.checkOwner(result.Original) != nil {
		return false
	}
	if c.BranchSource != "" {
		_, err := c.branchSource()
		return err == nil
	}
	return true
}

func addProof(roundtrip *document.Value, source string, unfixed, fixed contract.Snapshot) {
	if status := roundtrip.Get("status"); status != nil &&
		(status.Text == contract.Draft || status.Text == contract.Verifying) {
		status.Text = contract.Verified
	}
	roundtrip.Set(document.Str("updated_at", contract.Now()))
	set := func(key string, s contract.Snapshot) {
		run := roundtrip.ObjectAt("verdicts").ObjectAt(key)
		run.Set(document.Str("verdict", string(s.Verdict)))
		run.Set(document.Str("captured_at", s.CapturedAt))
		run.Set(document.Str("source", source))
	}
	set("unfixed", unfixed)
	set("fixed", fixed)
}
