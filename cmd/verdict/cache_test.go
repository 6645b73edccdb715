//go:build linux

package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestRuntimeIsDownloadedOnce(t *testing.T) {
	t.Parallel()
	root := recipeTree(t)
	runtime, downloads := pyodide(t, "")
	for n := range 3 {
		writePyodide(t, root, n+1, runtime)
	}
	testkit.Run(t, root, 0, browsing(t, "run", "--jobs=2"))
	testkit.Equal(t, 1, int(downloads.Load()))
}

// Three pages in turn ask for each of these files.
func TestOnlyWholePublicFilesAreShared(t *testing.T) {
	t.Parallel()
	const content = "all of the file"
	cases := map[string]struct {
		header    string           // "Name: value", in place of the usual one
		first     http.HandlerFunc // gives the first answer, unless nil
		options   string           // of the fetch
		downloads int
	}{
		"public":      {downloads: 1},
		"compressed":  {header: "Content-Encoding: gzip", downloads: 1},
		"by-encoding": {header: "Vary: Accept-Encoding", downloads: 1},
		"by-origin":   {header: "Vary: Accept-Encoding, Origin", downloads: 3},
		"one-origin":  {header: "Access-Control-Allow-Origin: ORIGIN", downloads: 3},
		"private":     {header: "Cache-Control: max-age=99999, Private", downloads: 3},
		"short-lived": {header: "Cache-Control: max-age=600", downloads: 3},
		"html":        {header: "Content-Type: text/html", downloads: 3},
		"posted":      {options: `method: "POST"`, downloads: 3},
		"ranged":      {options: `headers: { Range: "bytes=0-" }`, downloads: 3},
		"unavailable": {first: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotFound) }, downloads: 2},
		"cut-short": {first: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			_, _ = io.WriteString(w, "all")
		}, downloads: 2},
		"never-answers": {first: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, options: "signal: AbortSignal.timeout(first ? 500 : 60000)", downloads: 2},
	}
	var mu sync.Mutex
	got, want := map[string]int{}, map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path[1:]
		mu.Lock()
		got[name]++
		c, isFirst := cases[name], got[name] == 1
		mu.Unlock()
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "max-age=99999")
		if key, value, ok := strings.Cut(c.header, ": "); ok {
			w.Header().Set(key, strings.ReplaceAll(value, "ORIGIN", r.Header.Get("Origin")))
		}
		switch {
		case isFirst && c.first != nil:
			c.first(w, r)
		case name == "compressed":
			compressor := gzip.NewWriter(w)
			_, _ = io.WriteString(compressor, content)
			_ = compressor.Close()
		default:
			_, _ = io.WriteString(w, content)
		}
	}))
	t.Cleanup(server.Close)

	script := "globalThis.wrong = [];"
	for name, c := range cases {
		want[name] = c.downloads
		script += fmt.Sprintf(`if (await fetch("%s/%s", { %s }).then((r) => r.text()).catch(String) !== %q) wrong.push(1);`, server.URL, name, c.options, content)
	}
	script += fmt.Sprintf(`for (const _ of "ab") if (first) await (await fetch("%s/afresh", { cache: "reload" })).text();`, server.URL)
	want["afresh"] = 2

	root := recipeTree(t)
	for n := 1; n <= 3; n++ {
		// Three first answers fail, and only the first page may meet those.
		page := afterScript(t, n, "reproduced", fmt.Sprintf("globalThis.first = %t; %s", n == 1, script),
			`= "reproduced"`, `= wrong.length === (first ? 3 : 0) ? "reproduced" : "unreproduced"`)
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n), "", testkit.Files{"index.html": page})
	}
	testkit.Run(t, root, 0, browsing(t, "run", "--jobs=1"))
	mu.Lock()
	defer mu.Unlock()
	testkit.Equal(t, want, got)
}
