package engine

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
)

// This file tells the client's own words from the program's, with which they share a stream.

var (
	timestamp = regexp.MustCompile(`^(time="[^"]*" |([A-Z]{4})\[\d+\] )`)
	warning   = regexp.MustCompile(`(?i)^(?:warning: |warn |level=warning msg="?)(.*?)"?$`)
)

func withoutTimestamp(line string) string {
	return strings.TrimSpace(timestamp.ReplaceAllString(line, "$2 "))
}

// warnings returns those among what a client has said.
func warnings(said string) (found []string) {
	for line := range strings.Lines(said) {
		if m := warning.FindStringSubmatch(withoutTimestamp(line)); m != nil && !slices.Contains(found, m[1]) {
			found = append(found, m[1])
		}
	}
	return found
}

// A preamble is a writer that drops the lines with which a client starts every
// command, such as a wrapper's banner or a complaint about its settings. They
// are known from an earlier command, since a program's own log may look alike.
type preamble struct {
	to    io.Writer
	known []string // nil once the program has spoken
	line  []byte
}

func newPreamble(said string, to io.Writer) *preamble {
	p := &preamble{to: to}
	for line := range strings.Lines(said) {
		p.known = append(p.known, withoutTimestamp(line))
	}
	return p
}

func (p *preamble) Write(data []byte) (int, error) {
	p.line = append(p.line, data...)
	for len(p.known) > 0 {
		line, rest, whole := bytes.Cut(p.line, []byte("\n"))
		if !whole && len(line) < maxTail {
			return len(data), nil
		}
		if i := slices.Index(p.known, withoutTimestamp(string(line))); i >= 0 {
			p.known = slices.Delete(p.known, i, i+1)
			p.line = rest
		} else {
			p.known = nil
		}
	}
	return len(data), p.flush()
}

func (p *preamble) flush() error {
	_, err := p.to.Write(p.line)
	p.line = p.line[:0]
	return err
}
