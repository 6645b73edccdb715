package engine

import (
	"errors"
	"strings"
	"unicode/utf8"
)

const (
	maxStdout = 16 << 20
	maxTail   = 4096
)

var errTooMuchOutput = errors.New("the program printed more than the limit of 16 MiB on standard output")

// A head keeps all that is written, and stops the run past maxStdout.
type head struct {
	data []byte
	stop func(error)
}

func (h *head) Write(p []byte) (int, error) {
	if len(h.data)+len(p) > maxStdout {
		h.stop(errTooMuchOutput)
	} else {
		h.data = append(h.data, p...)
	}
	return len(p), nil
}

// A tail keeps the end of what is written.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 2 * maxTail // so that String cuts off what is left of a character or a password
	t.data = append(t.data, p[max(len(p)-keep, 0):]...)
	if extra := len(t.data) - keep; extra > 0 {
		t.data = t.data[:copy(t.data, t.data[extra:])]
	}
	return len(p), nil
}

// String returns valid text of at most maxTail bytes.
func (t *tail) String() string {
	s := safeText(t.data)
	start := max(len(s)-maxTail, 0)
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return s[start:]
}

// safeText returns output as it may be published: valid UTF-8, and without the password of a proxy.
func safeText(data []byte) string {
	return maskProxyPasswords(strings.Map(func(r rune) rune { return r }, string(data)))
}
