package cli

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// This file prints findings for people, for programs and for GitHub.

// A Format is a way to print findings.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github"
)

// A Printer prints findings whose paths are relative to Root.
type Printer struct {
	Format         Format
	Stdout, Stderr io.Writer

	// All three are absolute.
	Root      string
	WorkDir   string // where text paths start, so that terminals link them
	Workspace string // where GitHub's paths start, if not at Root
}

// Print prints findings, in their order.
func (p Printer) Print(findings []finding.Finding) error {
	if p.Format == JSON {
		data, err := json.Marshal(struct {
			Findings []finding.Finding `json:"findings"`
		}{findings}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
		if err == nil {
			_, err = p.Stdout.Write(append(finding.EscapeJSON(data), '\n'))
		}
		return err
	}
	w, line := bufio.NewWriter(p.Stderr), p.Line
	if p.Format == GitHub {
		w = bufio.NewWriter(p.Stdout)
		line = func(f finding.Finding) string { return p.annotation(f, len(findings) > maxAnnotations) }
	}
	for _, f := range findings {
		fmt.Fprintln(w, line(f))
	}
	return w.Flush()
}

// Line returns f in the text format.
func (p Printer) Line(f finding.Finding) string {
	f.Path = p.from(p.WorkDir, f.Path)
	return Line(f)
}

// Line returns f in the text format, with its path as it is.
func Line(f finding.Finding) string {
	// GitHub's runner takes any line that starts so for a command.
	if strings.HasPrefix(strings.TrimSpace(f.Path), "::") {
		f.Path = "./" + f.Path
	}
	return f.Error()
}

func (p Printer) from(dir, path string) string {
	if path == finding.Stdin {
		return path
	}
	return disk.Rel(dir, disk.Abs(p.Root, filepath.FromSlash(path)))
}
