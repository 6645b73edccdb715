package slug_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/slug"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		name, project string
		issue         int64
		path          string
	}{
		{"lost-update", "pthread", 0, "lost-update"},
		{"php-src-12167", "php-src", 12167, "12167"},
		{"foo-007", "foo", 7, "007"},
		{"bash-local-shadows-exit", "bash", 0, "local-shadows-exit"},
		{"foo-1-2", "foo", 0, "1-2"},
		{"7zip-42", "7zip", 0, "42"},
		{"solo", "solo", 0, "solo"},
		{"123", "123", 0, "123"},
		{"h2-db-5", "h2-db", 5, "5"},
		{"foo-1a", "foo", 0, "1a"},
		{"constructor", "constructor", 0, "constructor"},
		{"foo-9007199254740991", "foo", 9007199254740991, "9007199254740991"},
		{"foo-000000000000000000001", "foo", 1, "000000000000000000001"},
		{"mapped-12", "other", 0, "mapped-12"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := slug.Parse(c.name, map[string]string{"mapped-12": "other"})
			testkit.Must(t, err)
			testkit.Equal(t, slug.Slug{Project: c.project, Issue: c.issue, Path: c.path}, got)
		})
	}
}

func TestOverrideBeatsBuiltIn(t *testing.T) {
	got, err := slug.Parse("lost-update", map[string]string{"lost-update": "libc"})
	testkit.Must(t, err)
	testkit.Equal(t, "libc", got.Project)
}

func TestIssueTooLarge(t *testing.T) {
	for _, name := range []string{"foo-9007199254740992", "foo-99999999999999999999"} {
		if got, err := slug.Parse(name, nil); !errors.Is(err, slug.ErrIssueTooLarge) || got.Project != "foo" {
			t.Errorf("Parse(%q) = %v, %v", name, got, err)
		}
	}
}

func TestInvalidGetsSuggestion(t *testing.T) {
	for name, want := range map[string]string{
		"Foo_Bar": "foo-bar", "a--b": "a-b", "-a-": "a", "a b\n": "a-b",
		"": "project-123", "日本": "project-123", "a\xff": "a",
	} {
		_, err := slug.Parse(name, map[string]string{name: "x"})
		testkit.Contains(t, fmt.Sprint(err), fmt.Sprintf("as in %q", want))
	}
}

func ExampleParse() {
	for _, name := range []string{"php-src-12167", "bash-set-e", "torn-counter"} {
		s, _ := slug.Parse(name, map[string]string{"torn-counter": "tickd"})
		fmt.Printf("%+v\n", s)
	}
	// Output:
	// {Project:php-src Issue:12167 Path:12167}
	// {Project:bash Issue:0 Path:set-e}
	// {Project:tickd Issue:0 Path:torn-counter}
}

func ExampleCheck() {
	fmt.Println(slug.Check("Foo_Bar"))
	// Output:
	// "Foo_Bar" is not a slug: use lower-case letters, digits and single dashes, as in "foo-bar"
}
