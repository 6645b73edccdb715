package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// find returns the program at path or, if path is "", all browsers that are installed, the best first.
func find(path string) ([]string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return nil, fmt.Errorf("no browser at %s: %w", path, errors.Unwrap(err))
		}
		return []string{found}, nil
	}
	if found := browser.FindPrograms(candidates()...); found != nil {
		return found[:1], nil
	}
	return nil, errors.New("no browser: install Chrome, Chromium or Edge, or name one with --browser")
}

// products has Chrome first, since the sandbox of the chromium on GitHub's Ubuntu runners does not start.
var products = []struct {
	commands              []string
	darwin, windows, unix string // where each system has it
}{
	{[]string{"google-chrome", "google-chrome-stable", "chrome"}, "Google Chrome", `Google\Chrome\Application\chrome.exe`, "/opt/google/chrome/chrome"},
	{[]string{"chromium", "chromium-browser"}, "Chromium", `Chromium\Application\chrome.exe`, "/snap/bin/chromium"},
	{[]string{"microsoft-edge", "microsoft-edge-stable", "msedge"}, "Microsoft Edge", `Microsoft\Edge\Application\msedge.exe`, "/opt/microsoft/msedge/msedge"},
}

func candidates() (all []string) {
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
