package page

import (
	_ "embed"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
)

//go:embed read.js
var readScript string

// A reading is what read.js returns.
type reading struct {
	Loaded        bool    `json:"loaded"`
	Settled       bool    `json:"settled"`
	Meta          *string `json:"meta"` // the content of the contract's tag
	HasElement    bool    `json:"hasElement"`
	Shown         *string `json:"shown"` // data-verdict
	Global        *string `json:"global"`
	Message       string  `json:"message"`
	Detail        string  `json:"detail"`
	Outline       string  `json:"outline"`  // of the envelope
	Envelope      string  `json:"envelope"` // only if the whole was asked for
	EnvelopeError string  `json:"envelopeError"`

	IsFixPending bool     `json:"isFixPending"` // in #output-fix
	Preloads     []string `json:"preloads"`
	Settling     struct {
		At    int64    `json:"at"` // in milliseconds
		Asked []string `json:"asked"`
	} `json:"settling"` // as signal.js has noted it
}

// gaveUp reports whether the page says "unreproduced" and has no envelope,
// which is how real pages fail to load their runtime.
func (r reading) gaveUp() bool {
	return r.Shown != nil && contract.Verdict(*r.Shown) == contract.Unreproduced && r.Outline == "" &&
		r.EnvelopeError == ""
}

// said returns the report of a page that has no verdict.
func (r reading) said() Report {
	report := Report{Message: strings.TrimSpace(r.Message), Detail: r.Detail, preloads: r.Preloads}
	if r.Settling.At != 0 {
		report.Timeline.Settled = time.UnixMilli(r.Settling.At)
	}
	for _, url := range r.Settling.Asked {
		report.Timeline.Asked = append(report.Timeline.Asked, address.Public(url))
	}
	return report
}
