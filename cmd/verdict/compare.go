package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/engine"
	"github.com/vivarium-tools/genindex/internal/safewrite"
	"github.com/vivarium-tools/genindex/internal/validate"
)

// The files of a bundle.
const (
	branchFile   = "branch-fix-verdict.json"
	originalFile = "original-verdict.json"
)

type compare struct {
	*job
	slug, branchImage, dir  string
	originalImage, original string
}

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare --slug SLUG --branch-image REF --out DIR [--original-image REF | --original FILE|URL]",
		Short: "Show whether a branch fixes a layer 2 bug",
		Long: `Run the image of a branch, and set its verdict beside the original's. DIR gets
both snapshots. A Markdown table goes to standard output, and is appended to
$GITHUB_STEP_SUMMARY if that is set.`,
		Args: cli.NoArgs,
	}
	c := &compare{job: newJob(cmd, "unreproduced")}
	c.declareContainerFlags()
	set := cmd.Flags()
	set.StringVar(&c.slug, "slug", "", "the layer 2 recipe `SLUG`")
	set.StringVar(&c.branchImage, "branch-image", "", "the image `REF` built from the branch")
	set.StringVar(&c.dir, "out", "", "the `DIR` for "+branchFile+" and "+originalFile)
	set.StringVar(&c.originalImage, "original-image", "", "run the image `REF` for the original verdict")
	set.StringVar(&c.original, "original", "", "take the original snapshot from `FILE|URL` (default: the entry's verdict_url)")
	cmd.RunE = func(*cobra.Command, []string) error { return c.run() }
	return cmd
}

func (c *compare) run() error {
	switch {
	case c.slug == "" || c.branchImage == "" || c.dir == "":
		return errors.New("compare needs --slug, --branch-image and --out")
	case c.original != "" && c.originalImage != "":
		return errors.New("give --original or --original-image, not both")
	}
	if err := c.clear(); err != nil {
		return err
	}
	branchPath, branchErr := resolve(filepath.Join(c.dir, branchFile))
	originalPath, originalErr := resolve(filepath.Join(c.dir, originalFile))
	if err := cmp.Or(branchErr, originalErr, engine.CheckImage(c.branchImage)); err != nil {
		return err
	}
	entry, err := c.lookUp(c.slug)
	if err != nil {
		return err
	}
	if entry.Layer != 2 {
		return fmt.Errorf("%s is a layer %d recipe, and compare takes only layer 2", c.slug, entry.Layer)
	}

	original, originalData, err := c.takeOriginal(entry)
	if err != nil {
		return err
	}
	branch, branchData, err := c.runImage(c.branchImage, "")
	if err != nil {
		return err
	}
	bundle := []safewrite.File{{Path: branchPath, Data: branchData}}
	if original != nil {
		bundle = append(bundle, safewrite.File{Path: originalPath, Data: originalData})
	}
	if err := write(bundle...); err != nil {
		return err
	}

	want := c.expectation(contract.Unreproduced)
	text := summary(c.slug, original, &branch, want)
	if _, err := fmt.Fprint(c.cmd.OutOrStdout(), text); err != nil {
		return err
	}
	if err := appendStepSummary(text); err != nil {
		c.say("warning: no step summary: %v", err)
	}
	return c.conclude(branch.Verdict, want, exitDetail(branch)+" on the branch")
}

// clear removes the files of an earlier run, so that none can pass for this
// run's. One that --original names is this run's input, and stays.
func (c *compare) clear() error {
	input, _ := os.Stat(c.original) // nil, and the same as no file, unless it is one
	for _, name := range []string{branchFile, originalFile} {
		path := filepath.Join(c.dir, name)
		if info, err := os.Stat(path); err == nil && os.SameFile(info, input) {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// takeOriginal returns the original snapshot and its bytes, or nil if it cannot be downloaded.
func (c *compare) takeOriginal(entry index.Entry) (*contract.Snapshot, []byte, error) {
	if c.originalImage != "" {
		snapshot, data, err := c.runImage(c.originalImage, "")
		return &snapshot, data, err
	}
	// An index may come from anywhere, so it does not get to name a local file.
	if c.original == "" && !address.IsWeb(entry.VerdictURL) {
		c.say("warning: going on without the original: the index has no http or https verdict_url for %s", c.slug)
		return nil, nil, nil
	}
	source := cmp.Or(c.original, entry.VerdictURL)
	data, err := c.read(source)
	if err != nil && address.IsWeb(source) && c.cmd.Context().Err() == nil {
		c.say("warning: going on without the original: %v", err)
		return nil, nil, nil
	}
	var snapshot contract.Snapshot
	if err == nil {
		err = c.decode(validate.Snapshot, source, data, &snapshot)
	}
	return &snapshot, data, err
}

func appendStepSummary(text string) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return cmp.Or(err, f.Close())
}
