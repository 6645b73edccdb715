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

// These are the words of programs that the tests' images do not have.
func TestNeverRan(t *testing.T) {
	for _, c := range []struct {
		code   int64
		stderr string
		want   bool
	}{
		{1, "exec /run.sh: no such file or directory\n", true},
		{255, "a banner\nexec ./a b: exec format error\n", true},
		{1, "standard_init_linux.go:228: exec user process caused: exec format error\n", true},
		{1, "{\"msg\":\"exec container process `/a`: Exec format error\"}\n", true},
		{127, "/usr/bin/env: 'bash\\r': No such file or directory\n/usr/bin/env: use -[v]S to\n", true},
		{127, "/run.sh: line 3: node: command not found\ncleaning up\n", true},
		{127, "app: error while loading shared libraries: libssl.so.3: cannot open shared object file\n", true},
		{126, "bash: ./a: cannot execute binary file\n", true},
		{2, "sh: 0: cannot open /absent: No such file\n", true},
		{2, "python3: can't open file '/repro.py': [Errno 2] No such file or directory\n", true},
		{2, "[dumb-init] /absent: No such file or directory\n", true},
		{1, "ERROR (catatonit:2): failed to exec pid1: No such file or directory\n", true},
		{1, "  code: 'MODULE_NOT_FOUND',\n  requireStack: []\n}\n\nNode.js v20.1.0\n", true},

		{1, "exec failed: see /tmp/log: 3\n", false},
		{1, "exec /a: exec format error\nand on\n", false},
		{1, "sh: x: not found\n", false},
		{2, "cat: can't open 'x': No such file or directory\n", false},
		{127, "giving up\n", false},
		{0, "sh: can't open '/absent'\n", false},
	} {
		if err := neverRan(Result{ExitCode: c.code, StderrTail: c.stderr}); (err != nil) != c.want {
			t.Errorf("%d, %q: got %v", c.code, c.stderr, err)
		}
	}
}

func TestPreamble(t *testing.T) {
	const said = "A banner\ntime=\"1\" level=warning msg=\"no cgroups\"\nPulling\nWARNING: wrong platform\nWARN[0000] old\n"
	testkit.Equal(t, []string{"no cgroups", "wrong platform", "old"}, warnings(said))
	const program = "time=\"2\" level=warning msg=\"its own\"\nA banner\nno line end"
	for _, size := range []int{1, 7, 1000} {
		var got strings.Builder
		p := newPreamble(said, &got)
		for piece := range slices.Chunk([]byte("A banner\ntime=\"2\" level=warning msg=\"no cgroups\"\n"+program), size) {
			_, _ = p.Write(piece)
		}
		testkit.Must(t, p.flush())
		testkit.Equal(t, program, got.String())
	}
}

func TestIsBareInterpreter(t *testing.T) {
	for command, want := range map[string]bool{
		"/bin/sh": true, "bash,-l": true, "python3": true, "docker-entrypoint.sh,node": true, "/busybox,sh": true,
		"": false, "/run.sh": false, "sh,/run.sh": false, "sh,-c,test -x /bin/sh": false, "test,-x,/bin/sh": false, "entrypoint.sh": false,
	} {
		if isBareInterpreter(strings.Split(command, ",")) != want {
			t.Errorf("%q: want %v", command, want)
		}
	}
}
