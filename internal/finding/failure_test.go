package finding

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFailureOf(t *testing.T) {
	long := strings.Repeat("é", 121)
	for _, c := range []struct {
		err  error
		want Failure
	}{
		{errors.New("it broke; mend it; now"), Failure{Cause: "it broke", Cure: "mend it; now"}},
		{
			Place{"a/b", 2, 1}.Errorf(BadValue, "it is bad; mend it"),
			Failure{Cause: "a/b:2: it is bad", Cure: "mend it"},
		},
		{At("a/b").Errorf(BadValue, "it is bad"), Failure{Cause: "a/b: it is bad", Cure: "mend that file"}},
		{Fail("a\nb", "mend it", "c\r\n"), Failure{"a", "mend it", []string{"a", "b", "c"}}},
		{errors.New(long), Failure{long[:2*119] + "…", "", []string{long}}},
	} {
		if got := FailureOf(c.err); !cmp.Equal(c.want, got) {
			t.Errorf("got %#v, want %#v", got, c.want)
		}
	}
}
