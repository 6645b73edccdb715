//go:build linux

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/genindex/pipeline"
	"github.com/vivarium-tools/genindex/internal/limit"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/fetch"
)

func TestEveryURLOfAStagedSiteIsServed(t *testing.T) {
	t.Parallel()
	root, built := testkit.Copy(t, testkit.Repo("testdata/catalogue")), t.TempDir()
	testkit.Write(t, root+"/src/layer1_wasm/abacus-42/i18n.ja.json", "{}")
	testkit.Write(t, root+"/genindex.toml", testkit.Read(t, root, "genindex.toml")+"[redirects]\n'abacus/comma' = 'abacus-locale-comma'\n")
	server := httptest.NewServer(http.StripPrefix("/a/prefix", http.FileServer(http.Dir(built))))
	defer server.Close()
	base := server.URL + "/a/prefix"

	w, err := settings.Open(settings.Flags{Root: root, PagesURL: base}, os.Getenv)
	testkit.Must(t, err)
	_, err = pipeline.Stage(w, built, func(string) {})
	testkit.Must(t, err)
	printed, err := pipeline.Print(w)
	testkit.Must(t, err)

	urls := regexp.MustCompile(regexp.QuoteMeta(base)+`[^"]*`).FindAllString(string(printed.Output), -1)
	testkit.Equal(t, 7, len(urls))
	for _, url := range append(urls, base+"/repro/abacus/comma/verdict.json") {
		body, err := fetch.URL(t.Context(), url, limit.File)
		testkit.Must(t, err)
		if !regexp.MustCompile(`vivarium-contract|"canonical"|"exit_code"`).Match(body) {
			t.Errorf("%s is no page and no snapshot: %s", url, body)
		}
	}
	for path, want := range map[string]string{"/repro/abacus/42/": "round(2.5) is 3", "/ja/repro/abacus/42/": "round(2.5) is 3", "/repro/abacus/comma/": "1,5 + 1 = 16"} {
		testkit.Contains(t, testkit.Run(t, "", 0, browsing(t, "page", base+path, "--timeout=1m")).Stdout, want)
	}
}
