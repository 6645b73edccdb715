package engine

import (
	"fmt"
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
			if got.String() != c.want || len(got.data) > 2*maxTail {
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

func TestPreamble(t *testing.T) {
	const said = "A banner\ntime=\"1\" level=warning msg=\"no cgroups\"\n" +
		"Pulling\nWARNING: wrong platform\nWARN[0000] old\n"
	testkit.Equal(t, []string{"no cgroups", "wrong platform", "old"}, warnings(said))
	const program = "time=\"2\" level=warning msg=\"its own\"\nA banner\nno line end"
	for _, size := range []int{1, 7, 1000} {
		var got strings.Builder
		p := newPreamble(said, &got)
		stream := []byte("A banner\ntime=\"2\" level=warning msg=\"no cgroups\"\n" + program)
		for piece := range slices.Chunk(stream, size) {
			_, _ = p.Write(piece)
		}
		testkit.Must(t, p.flush())
		testkit.Equal(t, program, got.String())
	}
}

func TestProxyPasswordIsMasked(t *testing.T) {
	t.Setenv("https_proxy", "http://me:s3cr%40t-1@proxy.example.com:3128")
	t.Setenv("FTP_PROXY", "you:a@proxy.example.com")
	for said, want := range map[string]string{
		"https_proxy=http://me:s3cr%40t-1@proxy.example.com": "https_proxy=http://me:***@proxy.example.com",
		"the password is s3cr@t-1":                           "the password is ***",
		"Basic bWU6czNjckB0LTE=":                             "Basic ***",
		"a proxy at you:a@proxy.example.com":                 "a proxy at you:***@proxy.example.com",
		"HTTP_PROXY='http://docker:own@example.com'":         "HTTP_PROXY='http://docker:***@example.com'",
		"urlparse(http://user:pass@example.com)":             "urlparse(http://user:pass@example.com)",
	} {
		testkit.Equal(t, want, safeText([]byte(said)))
	}
	var cutInIt tail
	fmt.Fprint(&cutInIt, "s3cr%40t-1"+strings.Repeat(" ", maxTail-5))
	testkit.Equal(t, "***", strings.TrimSpace(cutInIt.String()))
}
