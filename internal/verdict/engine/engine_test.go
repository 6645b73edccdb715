package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// The tests of cmd/verdict run this package on a real engine.

func TestTail(t *testing.T) {
	for name, c := range map[string]struct{ written, want string }{
		"short":          {"a\n", "a\n"},
		"exact":          {strings.Repeat("x", 9000), strings.Repeat("x", 4096)},
		"three bytes":    {strings.Repeat("日", 5000), strings.Repeat("日", 1365)},
		"four bytes":     {strings.Repeat("😀", 5000) + "x", strings.Repeat("😀", 1023) + "x"},
		"invalid":        {"a\xff\xfeb", "a\uFFFD\uFFFDb"},
		"invalid swells": {strings.Repeat("\xff", 4000), strings.Repeat("\uFFFD", 1365)},
	} {
		for _, size := range []int{1, 7, 1 << 20} {
			var got tail
			for piece := range slices.Chunk([]byte(c.written), size) {
				_, _ = got.Write(piece)
			}
			if got.String() != c.want || len(got.data) > 4100 {
				t.Errorf("%s in pieces of %d: got %d bytes, want %d", name, size, len(got.String()), len(c.want))
			}
		}
	}
}

func TestPickDigest(t *testing.T) {
	digests := []string{"example.com/other@sha256:1", "example.com:5000/a/b@sha256:2"}
	for reference, want := range map[string]string{
		"example.com:5000/a/b": "sha256:2", "a/b:tag": "sha256:2", "a/b@sha256:3": "sha256:3", "retagged": "sha256:1",
	} {
		testkit.Equal(t, want, pickDigest(digests, reference))
	}
	testkit.Equal(t, "", pickDigest(nil, "a"))
}

func TestExecFailure(t *testing.T) {
	for output, want := range map[string]bool{
		"exec /run.sh: no such file or directory\n":                                        true,
		"exec ./a b: exec format error\n":                                                  true,
		"standard_init_linux.go:228: exec user process caused: exec format error\n":        true,
		"{\"msg\":\"exec container process `/a`: Exec format error\"}\n":                   true,
		"/usr/bin/env: 'bash\\r': No such file or directory\n/usr/bin/env: use -[v]S to\n": true,
		"exec failed: see /tmp/log: 3\n":                                                   false,
		"starting\nexec /a: exec format error\n":                                           false,
		"exec /a: exec format error\nand on\n":                                             false,
		"sh: x: not found\n":                                                               false,
	} {
		if execFailure.MatchString(output) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}
