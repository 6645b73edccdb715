package settings_test

import (
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestEachSourceBeatsTheNext(t *testing.T) {
	for _, c := range []struct{ flag, variable, file, want string }{
		{"a/flag", "a/variable", "repo = 'a/file'", "a/flag"},
		{"", "a/variable", "repo = 'a/file'", "a/variable"},
		{"", "", "repo = 'a/file'", "a/file"},
		{"", "", "", "a/github"},
	} {
		root := testkit.Files{"src/layer1_x/a-1/README.md": "", "genindex.toml": c.file}.Dir(t)
		env := map[string]string{"GENINDEX_REPO": c.variable, "GITHUB_REPOSITORY": "a/github"}
		w, err := settings.Open(settings.Flags{Root: root, Repo: c.flag}, func(name string) string { return env[name] })
		testkit.Must(t, err)
		urls, err := w.URLs()
		testkit.Must(t, err)
		testkit.Equal(t, c.want, urls.Repo)
	}
}
