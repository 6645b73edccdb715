//go:build unix

package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
)

//go:embed playwright.js
var playwrightScript string

// pages times pages that settle at once.
func (b *bench) pages(root string, size int) error {
	return b.measurePages(root, size, "", max(280/size, 1), nil)
}

const (
	pyodideStart = `await new Promise((done) => { new Worker("./worker.js", { type: "module" }).onmessage = done; });` +
		"\n"
	pyodideWork = `import { loadPyodide } from "%s/pyodide.mjs"; ` +
		`postMessage((await loadPyodide()).runPython("round(2.5)"));`
)

// pyodide times pages that start Python in a worker, with the runtime on another origin.
func (b *bench) pyodide(root string, size int) error {
	resolved, err := exec.Command("node", "-p", `require("path").dirname(require.resolve("pyodide"))`).Output()
	if err != nil {
		return errors.New("node does not find pyodide; set NODE_PATH")
	}
	var sent atomic.Int64
	files := http.FileServer(http.Dir(strings.TrimSpace(string(resolved))))
	cdn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "public, max-age=31536000")
		files.ServeHTTP(countingWriter{w, &sent}, r)
	}))
	defer cdn.Close()
	return b.measurePages(root, size, fmt.Sprintf(pyodideWork, cdn.URL), 5, &sent)
}

type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	n, err := w.ResponseWriter.Write(data)
	w.sent.Add(int64(n))
	return n, err
}

// measurePages sets "verdict run", with no flags, beside Playwright on the headless shell.
func (b *bench) measurePages(root string, size int, worker string, rounds int, sent *atomic.Int64) error {
	shell, err := exec.LookPath("chromium-headless-shell")
	if err != nil || exec.Command("node", "-e", `require("playwright-core")`).Run() != nil {
		return errors.New("this needs chromium-headless-shell, and playwright-core in NODE_PATH")
	}
	if err := makeTree(root, size, shape{whole: true, layers: []string{"1_wasm"}, worker: worker}); err != nil {
		return err
	}
	if _, _, err := b.own("genindex stage site").run(root); err != nil {
		return err
	}
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(root, "site"))))
	defer server.Close()
	urls, _ := fs.Glob(os.DirFS(filepath.Join(root, "site")), "repro/*/*")
	for i := range urls {
		urls[i] = server.URL + "/" + urls[i] + "/"
	}
	commands := append([]command{
		{name: "Playwright", args: append([]string{"node", "-e", playwrightScript, shell,
			strconv.Itoa(runtime.GOMAXPROCS(0))}, urls...)},
		b.own("verdict run"),
	}, b.peers...)
	for i := range commands {
		commands[i].family = true
		commands[i].downloaded = sent
	}
	return measure(root, rounds, commands...)
}
