package contract

import "time"

// A Snapshot is verdict.json: the record of one run of a container.
type Snapshot struct {
	Contract    string  `json:"contract"`
	Verdict     Verdict `json:"verdict"`
	ExitCode    int64   `json:"exit_code"`
	ImageTag    string  `json:"image_tag"`
	ImageDigest string  `json:"image_digest"`
	CapturedAt  string  `json:"captured_at"`
	Stdout      string  `json:"stdout"`
	StderrTail  string  `json:"stderr_tail"`
}

// NewSnapshot returns the record of a run that has just ended.
func NewSnapshot(v Verdict, exitCode int64, imageTag string) Snapshot {
	return Snapshot{Contract: Version, Verdict: v, ExitCode: exitCode, ImageTag: imageTag, CapturedAt: Now()}
}

// Now returns the present time as the contract's documents have it.
func Now() string { return time.Now().UTC().Format(time.RFC3339) }

// A Manifest is what manifest.toml says about running a reproduction.
type Manifest struct {
	Slug   string `json:"slug"`
	Bug    Bug    `json:"bug"`
	Layer  int    `json:"layer"`
	Layer1 Table  `json:"layer1"`
	Layer2 Table  `json:"layer2"`
	Layer3 Table  `json:"layer3"`
}

// A Bug is a manifest's [bug].
type Bug struct {
	Project string `json:"project"`
	Issue   int64  `json:"issue"`
}

// A Table is a manifest's [layerN]. Layer 1 has a page, and the others an image.
type Table struct {
	PageURL         string `json:"page_url"`
	Image           string `json:"image"`
	Dockerfile      string `json:"dockerfile"`
	ExpectedVerdict string `json:"expected_verdict"`
}

// Table returns the table of a valid manifest's own layer.
func (m Manifest) Table() Table {
	return [...]Table{m.Layer1, m.Layer2, m.Layer3}[m.Layer-1]
}
