// Package outcome says what running a reproduction has come to.
package outcome

import (
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// An Outcome is exactly one of [Verdict], [UnconfirmedFix], [Breach] and [NoVerdict].
//
// Whatever pushes an image, writes a snapshot, records a proof or ends a range of releases takes
// a Verdict, so it cannot be given one of the others. The linter finds each switch that lacks a kind.
//
//sumtype:decl
type Outcome interface{ isOutcome() }

// A Verdict is a sound run's answer to whether the bug shows.
type Verdict struct {
	// Snapshot is the record of the run. That of a page has the exit code that a container would have had.
	Snapshot contract.Snapshot
	// ImageRef and ImageID name the image that ran, as the engine has it. They are empty for a page.
	ImageRef, ImageID string
}

// An UnconfirmedFix is an "unreproduced" from a browser that cannot show that the run was sound.
type UnconfirmedFix struct{ Doubt finding.Failure }

// A Breach is a page that breaks the contract.
type Breach struct{ Failure finding.Failure }

// A NoVerdict is a run that has failed, or whose answer cannot be believed.
type NoVerdict struct{ Failure finding.Failure }

func (Verdict) isOutcome()        {}
func (UnconfirmedFix) isOutcome() {}
func (Breach) isOutcome()         {}
func (NoVerdict) isOutcome()      {}

// Failed returns the outcome of a run that an error has ended.
func Failed(err error) NoVerdict { return NoVerdict{finding.FailureOf(err)} }

// Word returns "reproduced" or "unreproduced".
func (v Verdict) Word() contract.Verdict { return v.Snapshot.Verdict }

// File returns the snapshot as verdict.json has it.
func (v Verdict) File() ([]byte, error) {
	data, err := document.Marshal(v.Snapshot)
	if err != nil {
		return nil, err
	}
	_, err = schema.Snapshot.ParseValid("the new snapshot", data)
	return data, err
}

// Write writes the snapshot to a path that [disk.Resolve] has returned, or that has no links.
func (v Verdict) Write(path string) error {
	data, err := v.File()
	if err != nil {
		return err
	}
	return disk.WriteAndSweep(disk.File{Path: path, Data: data})
}
