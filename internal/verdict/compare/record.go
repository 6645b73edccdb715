package compare

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// whyNoProof returns nil if a comparison proves a fix.
func whyNoProof(r Result) error {
	switch {
	case r.Original.Snapshot == nil:
		return errors.New("there is no original")
	case !contract.ProvesFix(r.Original.Verdict, r.Branch.Verdict):
		return fmt.Errorf("the original is %s and the branch is %s, which proves no fix", r.Original.Verdict,
			r.Branch.Verdict)
	case r.Branch.Unconfirmed():
		return errors.New(r.Branch.Doubt)
	case digestOf(*r.Original.Snapshot) != "" && digestOf(*r.Original.Snapshot) == digestOf(*r.Branch.Snapshot):
		return errors.New("the original and the branch are one image")
	}
	return nil
}

func digestOf(s contract.Snapshot) string {
	return s.ImageDigest[strings.LastIndex(s.ImageDigest, "@")+1:]
}

// checkOriginal returns an error if the image_tag of the original's snapshot is another recipe's.
func (c *comparison) checkOriginal(imageTag string) error {
	owner := target.SlugOf(c.plan.Catalogue, imageTag)
	if owner == c.recipe.Slug || owner == "" && c.recipe.Layer != 1 { // a container's image may have any name
		return nil
	}
	return fmt.Errorf("the original, %s, is another recipe's; --record needs one of %s", finding.Quote(imageTag),
		c.recipe.Slug)
}

// sourceOf returns a hash of each file of a recipe that can change a verdict, by its path.
func sourceOf(w *settings.Workspace, r *recipe.Recipe) map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	files, _, _ := site.ImageFiles(w, r) // what cannot be read fails the run, if that needs it
	for _, f := range files {
		if data, err := tree.ReadFile(w.FS, f.Source, document.MaxIndex); err == nil && !layout.IsRecord(f.Name) &&
			!layout.Within(".git", f.Name) {
			sums[f.Name] = sha256.Sum256(data)
		}
	}
	return sums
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

// record writes the proof into the recipe's roundtrip.json, and returns that file's name.
func (c *comparison) record(unfixed, fixed contract.Snapshot) (string, error) {
	data, err := c.withProof(unfixed, fixed)
	if err != nil {
		return "", err
	}
	name := filepath.Join(c.plan.Root, c.recipe.Dir, layout.Roundtrip)
	target, err := disk.Resolve(name)
	if err != nil {
		return "", err
	}
	return c.plan.Show(name), disk.WriteAndSweep(disk.File{Path: target, Data: data})
}

// withProof returns the content of roundtrip.json, as that is now, with a proof in it.
func (c *comparison) withProof(unfixed, fixed contract.Snapshot) ([]byte, error) {
	name := c.recipe.Dir + "/" + layout.Roundtrip
	data, err := tree.ReadFile(c.plan.FS, name, schema.Roundtrip.Limit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil,
			fmt.Errorf("--record needs %s, and there is none; add it with the status %q", name, contract.Verifying)
	} else if err != nil {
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

	addProof(&f.Root, map[int]string{1: "layer1-headless", 2: "layer2-ghcr"}[c.recipe.Layer], unfixed, fixed)
	rules, err := schema.Roundtrip.Load(c.plan.FS)
	if log.OK(err) {
		schema.Roundtrip.Check(f, rules, &log)
	}
	// Generating lets other tools' keys pass, and they are kept.
	log.Findings = slices.DeleteFunc(log.Findings, func(f finding.Finding) bool {
		return f.Code == string(finding.UnknownKey)
	})

	written := f.Root.Encode()
	if bytes.Contains(f.Text(), []byte("\r\n")) {
		written = bytes.ReplaceAll(written, []byte("\n"), []byte("\r\n"))
	}
	return written, c.plan.Refuse(log, "cannot record in "+name)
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
