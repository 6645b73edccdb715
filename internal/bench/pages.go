//go:build unix

package main

import (
	_ "embed"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

//go:embed playwright.js
var playwrightScript string

// A loop over "verdict page" takes too long to be worth waiting for beyond this.
const maxLooped = 40

// pages sets "verdict run" beside a loop over "verdict page", and beside Playwright if node finds it.
func (b *bench) pages(root string, size int) error {
	if err := makeTree(root, size, shape{whole: true, layers: []string{"1_wasm"}}); err != nil {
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

	browser, err := exec.LookPath("chromium")
	if err != nil {
		return err
	}
	run := b.own("verdict run --browser=chromium")
	var commands []command
	if size <= maxLooped {
		loop := `for url; do "$0" page --browser=chromium "$url" || exit; done`
		commands = append(commands, command{name: "a loop over verdict page", args: append([]string{"sh", "-c", loop, run.args[0]}, urls...)})
	}
	commands = append(commands, run)
	if exec.Command("node", "-e", `require("playwright-core")`).Run() == nil {
		commands = append(commands, command{name: "Playwright", args: append([]string{"node", "-e", playwrightScript, browser, strconv.Itoa(runtime.GOMAXPROCS(0))}, urls...)})
	}
	for i := range commands {
		commands[i].family = true
	}
	return measure(root, max(3*maxLooped/size, 1), commands...)
}
