package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// maxLogTail bounds what a row keeps of a log.
const maxLogTail = 4096

// evidence is what a row has of its runs.
type evidence struct {
	runs     outcome.Series // until the row is finished, since a long run cannot hold them all
	setbacks []setback

	logTail             string
	logFile, screenshot string // in the directory of the reports, or ""
}

// A setback is a run that went wrong before the one that counts.
type setback struct{ what, log string }

func (e *evidence) addSetback(what string, run outcome.Run) {
	e.setbacks = append(e.setbacks, setback{what, run.Log()})
}

// LogFile returns where the row's log is in the directory of the reports, or "".
func (r *Row) LogFile() string { return r.evidence.logFile }

// keepEvidence writes into dir the log and the screenshot of a row that needs them, and keeps
// only the ends of its logs. It removes the files of an earlier run, which would pass for this one's.
func (r *Row) keepEvidence(dir string) {
	e := &r.evidence
	var log strings.Builder
	for i, s := range e.setbacks {
		fmt.Fprintf(&log, "=== an earlier run: %s\n%s\n", s.what, s.log)
		e.setbacks[i].log = tailOf(s.log)
	}
	if len(e.setbacks) > 0 {
		log.WriteString("=== the last run\n")
	}
	if r.Status.Failed() || r.Release != "" || len(e.setbacks) > 0 {
		last := e.runs.Log()
		log.WriteString(last)
		e.logTail = tailOf(last)
	}
	if dir != "" {
		name := strings.ReplaceAll(r.Name(), "/", "_") // that of a page that is no recipe is a path
		e.logFile = r.keep(dir, "logs/"+name+".txt", []byte(log.String()))
		e.screenshot = r.keep(dir, "screenshots/"+name+".png", e.runs.Screenshot)
	}
	e.runs = outcome.Series{}
}

func tailOf(log string) string {
	return strings.Clone(strings.ToValidUTF8(log[max(len(log)-maxLogTail, 0):], ""))
}

// keep returns name if it has written the file.
func (r *Row) keep(dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	if len(data) == 0 {
		_ = os.Remove(path) // most likely there is none
		return ""
	}
	if err := disk.Write(disk.File{Path: path, Data: data}); err != nil {
		r.Warn(err.Error())
		return ""
	}
	return name
}
