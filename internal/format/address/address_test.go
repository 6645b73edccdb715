package address_test

import (
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

func TestChecks(t *testing.T) {
	for _, c := range []struct {
		check     func(string) bool
		good, bad []string
	}{
		{
			address.IsRepo,
			[]string{"a/b", "A-1/b_c.d", "a/.github"},
			[]string{"", "a", "a/", "/b", "a/b/c", "a/..", "a b/c", "a.b/c"},
		},
		{
			address.IsHost,
			[]string{"example.com", "a-b.test:8443"},
			[]string{"", "https://example.com", "a/b", "a..b", "a b", "a@b", "a:"},
		},
		{
			address.IsURI,
			[]string{"https://example.com/a%20b?c=d#e", "mailto:a@example.com", "http://[::1]:80/"},
			[]string{
				"", "/a", "https://example.com/a b", "https://example.com/é", "https://example.com/%zz",
				"https://a:b/", "https://example.com/?%zz", "https://example.com/#a#b", "https://example.com/[a]",
			},
		},
		{
			address.IsBase,
			[]string{"https://example.com", "http://localhost:8080/a/"},
			[]string{"example.com", "ftp://example.com", "https://", "https://example.com/?a", "https://example.com/#"},
		},
	} {
		for _, s := range c.good {
			if !c.check(s) {
				t.Errorf("%q is refused", s)
			}
		}
		for _, s := range c.bad {
			if c.check(s) {
				t.Errorf("%q is accepted", s)
			}
		}
	}
}
