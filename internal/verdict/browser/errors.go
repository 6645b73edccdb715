package browser

import (
	"fmt"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// A PageError is an uncaught exception or rejection of a page, a frame or a worker, or a load that the browser has
// refused. What a page catches, or logs itself, is none.
type PageError struct {
	Text string // in the browser's words
	URL  string // of what was refused, or ""
	At   time.Time

	IsRejection bool
	ID          string // by which a rejection is withdrawn, if the page handles it after all
	// IsFromOtherThread says that it is a worker's, or that of a frame in a process of its own.
	IsFromOtherThread bool

	isWithdrawn, cameWhileLeaving bool
}

const (
	// maxPageErrors bounds those that are kept of one tab.
	maxPageErrors = 1000
	// lateness is how long after a rejection another thread may take to report it. 30 ms have been seen.
	lateness = 100 * time.Millisecond
)

// PageError notes one.
func (j *Journal) PageError(e PageError) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.events.Errors) == maxPageErrors {
		j.events.Blind = true
		return
	}
	e.Text = withoutSecrets(e.Text)
	e.cameWhileLeaving = j.isLeaving
	j.events.Errors = append(j.events.Errors, e)
}

// Withdraw notes that the page has handled a rejection after all.
func (j *Journal) Withdraw(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for i, e := range j.events.Errors {
		if e.IsRejection && e.ID == id {
			j.events.Errors[i].isWithdrawn = true
		}
	}
}

// OtherThread notes that the page has a worker, or a frame in a process of its own.
func (j *Journal) OtherThread() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.events.HasOtherThreads = true
}

// ErrorsBefore returns those that came about before a mark. A rejection is reported only a little later.
func (e Events) ErrorsBefore(m Mark) (found []PageError) {
	for i, pageError := range e.Errors {
		isBefore := m.follows(i < m.errors, pageError.At)
		if pageError.IsRejection && pageError.IsFromOtherThread {
			isBefore = isBefore || pageError.At.Before(m.At.Add(lateness))
		} else if pageError.IsRejection {
			isBefore = isBefore || !m.isFlushed || i < m.rejections
		}
		if isBefore && !pageError.isWithdrawn {
			found = append(found, pageError)
		}
	}
	return found
}

// MayGetErrorsBefore reports whether a rejection from before a mark may still be reported.
func (e Events) MayGetErrorsBefore(m Mark) bool {
	return !m.At.IsZero() && (!m.isFlushed || e.HasOtherThreads && time.Since(m.At) < lateness)
}

// withoutSecrets returns as much of a browser's text as anyone would read, with no credentials or query in its URLs.
func withoutSecrets(text string) string { return address.HideSecrets(fmt.Sprintf("%.5000s", text)) }
