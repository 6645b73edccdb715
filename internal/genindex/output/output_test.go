package output

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestIsCurrent(t *testing.T) {
	want := strings.Repeat("x\n", 100)
	crlf := strings.ReplaceAll(want, "\n", "\r\n")
	for name, c := range map[string]struct {
		content string
		current bool
	}{
		"same": {want, true}, "crlf": {crlf, true}, "mixed": {crlf[:30] + want[20:], true},
		"empty": {"", false}, "short": {want[:len(want)-1], false}, "long": {want + "\n", false}, "last cr": {want + "\r", false},
		"cr only": {strings.ReplaceAll(want, "\n", "\r"), false}, "cr crlf": {"x\r" + crlf[1:], false}, "mark": {"\uFEFF" + want, false},
	} {
		f := File{Target: filepath.Join(t.TempDir(), "f"), Want: []byte(want)}
		testkit.Write(t, f.Target, c.content)
		if got, err := (Pair{f, f}).Stale(); (got == nil) != c.current || err != nil {
			t.Errorf("%s: got %v, %v", name, len(got), err)
		}
	}
}
