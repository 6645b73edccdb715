package finding

import "errors"

// A Log collects findings, so that one run can report every problem.
// The zero value is ready for use.
type Log struct {
	Findings []Finding
	Err      error // the first error that was not a finding
}

// Add records findings.
func (l *Log) Add(findings ...Finding) {
	l.Findings = append(l.Findings, findings...)
}

// OK reports whether err is nil, and records it if not.
func (l *Log) OK(err error) bool {
	if err == nil {
		return true
	}
	if f, ok := errors.AsType[Finding](err); ok {
		l.Add(f)
	} else if l.Err == nil {
		l.Err = err
	}
	return false
}

// Merge records all that other holds.
func (l *Log) Merge(other Log) {
	l.Add(other.Findings...)
	l.OK(other.Err)
}

// Abridge keeps only the findings that [Sort] would show, so that a flood of them is not held to the end.
func (l *Log) Abridge() { l.Findings = Sort(l.Findings) }

// Failed reports whether l holds an error of either kind.
func (l *Log) Failed() bool {
	return l.Err != nil || Fails(l.Findings, false)
}

// A Refusal says that work could not be done because of an input that it needs,
// such as its settings. The paths of its findings start at the current directory.
type Refusal struct {
	Reason   string
	Findings []Finding
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse returns nil unless l has failed, and then a [Refusal] or l's own error.
func (l *Log) Refuse(reason string) error {
	if l.Err != nil || !l.Failed() {
		return l.Err
	}
	return &Refusal{Reason: reason, Findings: Sort(l.Findings)}
}
