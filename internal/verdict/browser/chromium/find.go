package chromium

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// find returns the program at path or, if path is "", those to try in turn: a headless shell, and a whole browser.
func find(path string) ([]string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return nil, fmt.Errorf("no browser at %s: %w", path, errors.Unwrap(err))
		}
		found, err = filepath.Abs(found) // it is started in another directory
		return []string{found}, err
	}
	var programs []string
	for _, sort := range [][]string{headlessShells(), wholeBrowsers()} {
		if found := browser.FindPrograms(sort...); found != nil {
			programs = append(programs, found[0])
		}
	}
	if programs == nil {
		return nil, browser.ErrNotInstalled(
			"chromium-headless-shell, Chrome, Chromium or Edge, or name one with --browser")
	}
	return programs, nil
}

// headlessShells returns where one may be. It opens a page in a fraction of the time of a whole browser, which
// makes a window.
func headlessShells() []string {
	cache, _ := os.UserCacheDir()
	playwright := cmp.Or(os.Getenv("PLAYWRIGHT_BROWSERS_PATH"), filepath.Join(cache, "ms-playwright"))
	copies, _ := filepath.Glob(filepath.Join(playwright, "chromium_headless_shell-*", "*", "*headless?shell*"))
	slices.Reverse(copies) // the newest first
	return append([]string{"chromium-headless-shell", "chrome-headless-shell"}, copies...)
}

// products has Chrome first, since the sandbox of the chromium on GitHub's Ubuntu runners does not start.
var products = []struct {
	commands              []string
	darwin, windows, unix string // where each system has it
}{
	{[]string{"google-chrome", "google-chrome-stable", "chrome"}, "Google Chrome",
		`Google\Chrome\Application\chrome.exe`, "/opt/google/chrome/chrome"},
	{[]string{"chromium", "chromium-browser"}, "Chromium", `Chromium\Application\chrome.exe`, "/snap/bin/chromium"},
	{[]string{"microsoft-edge", "microsoft-edge-stable", "msedge"}, "Microsoft Edge",
		`Microsoft\Edge\Application\msedge.exe`, "/opt/microsoft/msedge/msedge"},
}

func wholeBrowsers() (all []string) {
	for _, p := range products {
		all = append(all, p.commands...)
		switch runtime.GOOS {
		case "darwin":
			all = append(all, fmt.Sprintf("/Applications/%[1]s.app/Contents/MacOS/%[1]s", p.darwin))
		case "windows":
			for _, dir := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				all = append(all, filepath.Join(os.Getenv(dir), p.windows))
			}
		default:
			all = append(all, p.unix)
		}
	}
	return all
}
