package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

func (p Printer) annotation(f finding.Finding, sayWhere bool) string {
	command := string(f.Severity)
	if f.Severity == finding.Note {
		command = "notice"
	}
	if p.Workspace != "" {
		f.Path = filepath.ToSlash(p.from(p.Workspace, f.Path))
	}
	properties, where := "file="+escapeProperty.Replace(f.Path), f.Path
	if f.Line > 0 {
		properties += fmt.Sprintf(",line=%d,col=%d", f.Line, f.Column)
		where += fmt.Sprintf(":%d", f.Line)
	}
	if sayWhere {
		f.Message = where + ": " + f.Message
	}
	return finding.Escape(fmt.Sprintf("::%s %s::%s [%s]", command, properties, escapeData.Replace(f.Message), f.Code))
}

// maxAnnotations is how many GitHub keeps of a step. The others are only in its
// log, which shows a message without its place.
const maxAnnotations = 10

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)
