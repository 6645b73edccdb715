package finding

import (
	"errors"
	"fmt"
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
		{errors.New("it broke; badly"), Failure{Cause: "it broke; badly"}},
		{
			Place{"a/b", 2, 1}.Errorf(BadValue, `found "yes; mostly"`).WithCure("mend it"),
			Failure{Cause: `a/b:2: found "yes; mostly"`, Cure: "mend it"},
		},
		{At("a/b").Errorf(BadValue, `found "yes; mostly"`), Failure{Cause: `a/b: found "yes; mostly"`}},
		{
			Prefixed("no index: ", Fail("it is down", "wait", "503")),
			Failure{"no index: it is down", "wait", []string{"503"}},
		},
		{fmt.Errorf("no index: %w", Fail("it is down", "wait", "")), Failure{Cause: "no index: it is down; wait"}},
		{Fail("a\nb", "mend it", "c\r\n"), Failure{"a", "mend it", []string{"a", "b", "c"}}},
		{errors.New(long), Failure{long[:2*119] + "…", "", []string{long}}},
	} {
		if got := FailureOf(c.err); !cmp.Equal(c.want, got) {
			t.Errorf("got %#v, want %#v", got, c.want)
		}
	}
}
