package output

import (
	"strings"
	"testing"
)

func TestIsCurrent(t *testing.T) {
	want := strings.Repeat("x\n", 100)
	crlf := strings.ReplaceAll(want, "\n", "\r\n")
	for name, c := range map[string]struct {
		content string
		current bool
	}{
		"same":    {want, true},
		"crlf":    {crlf, true},
		"mixed":   {crlf[:30] + want[20:], true},
		"empty":   {"", false},
		"short":   {want[:len(want)-1], false},
		"long":    {want + "\n", false},
		"last cr": {want + "\r", false},
		"cr only": {strings.ReplaceAll(want, "\n", "\r"), false},
		"cr crlf": {"x\r" + crlf[1:], false},
		"mark":    {"\uFEFF" + want, false},
	} {
		if got := (file{old: []byte(c.content), want: []byte(want)}).isCurrent(); got != c.current {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
