package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
)

// maxLogTail bounds what a result keeps of its log.
const maxLogTail = 4096

// keepEvidence writes the log and the screenshot of a failure or a trial at once, so that a long
// run holds neither. It removes those of an earlier run, which would pass for this one's.
func (a *attempt) keepEvidence() {
	if a.Out == "" {
		return
	}
	var log []byte
	if a.Status.Failed() || a.trial.pin != nil {
		o := a.evidence
		log = []byte(o.Log)
		for _, message := range o.Console {
			log = fmt.Appendf(log, "console error: %s\n", message)
		}
		if o.Report != nil {
			log = append(log, o.Document...)
		}
		a.LogTail = strings.ToValidUTF8(string(log[max(len(log)-maxLogTail, 0):]), "")
	}
	name := strings.ReplaceAll(a.Name(), "/", "_") // that of a page that is no recipe is a path
	a.LogFile = a.keep("logs/"+name+".txt", log)
	a.Screenshot = a.keep("screenshots/"+name+".png", a.evidence.Screenshot)
}

// keep returns name if it has written the file.
func (a *attempt) keep(name string, data []byte) string {
	path := filepath.Join(a.Out, name)
	if len(data) == 0 {
		_ = os.Remove(path) // most likely there is none
		return ""
	}
	if err := disk.Write(disk.File{Path: path, Data: data}); err != nil {
		a.warn(err.Error())
		return ""
	}
	return name
}
