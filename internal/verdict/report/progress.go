package report

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Progress is the state of a run, after a recipe has started or finished.
type Progress struct {
	Done, Total int
	Running     []string // the names of rows
	Finished    *Row     // nil if one has started
}

// FinishedLine returns the line of a log for the recipe that has just finished.
func (p Progress) FinishedLine() string {
	r := p.Finished
	return fmt.Sprintf("[%d/%d] %s: %s in %v: %s", p.Done, p.Total, r.Name(), r.Status, r.Duration(), r.Summary())
}

// StatusLine returns the line of a terminal for what is under way.
func (p Progress) StatusLine() string {
	line := fmt.Sprintf("%d of %d done", p.Done, p.Total)
	if len(p.Running) > 0 {
		line += "; running " + strings.Join(p.Running, ", ")
	}
	return line
}

// A tracker keeps the progress of a run, and tells of each change. It is safe for concurrent use.
type tracker struct {
	tell func(Progress) // or nil

	mu    sync.Mutex
	state Progress
}

func (t *tracker) start(name string) {
	t.update(nil, func(p *Progress) { p.Running = append(p.Running, name) })
}

func (t *tracker) finish(name string, row *Row) {
	t.update(row, func(p *Progress) {
		i := slices.Index(p.Running, name)
		p.Running = slices.Delete(p.Running, i, i+1)
		p.Done++
	})
}

func (t *tracker) update(finished *Row, change func(*Progress)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.state)
	t.state.Finished = finished
	if t.tell != nil {
		t.tell(t.state)
	}
}
