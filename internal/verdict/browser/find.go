package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// find returns the program at path or, if path is "", the first browser that is installed.
func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("no browser at %s: %w", path, errors.Unwrap(err))
		}
		return found, nil
	}
	for _, c := range candidates() {
		if found, err := exec.LookPath(c); err == nil {
			return found, nil
		}
	}
	return "", errors.New("no browser: install Chrome, Chromium or Edge, or name one with --browser")
}

// candidates has Chrome first, since the sandbox of the chromium on GitHub's Ubuntu runners does not start.
func candidates() (all []string) {
	for _, b := range []struct {
		names           []string
		darwin, windows string
		unix            string
	}{
		{[]string{"google-chrome", "google-chrome-stable", "chrome"}, "Google Chrome", `Google\Chrome\Application\chrome.exe`, "/opt/google/chrome/chrome"},
		{[]string{"chromium", "chromium-browser"}, "Chromium", `Chromium\Application\chrome.exe`, "/snap/bin/chromium"},
		{[]string{"microsoft-edge", "microsoft-edge-stable", "msedge"}, "Microsoft Edge", `Microsoft\Edge\Application\msedge.exe`, "/opt/microsoft/msedge/msedge"},
	} {
		all = append(all, b.names...)
		switch runtime.GOOS {
		case "darwin":
			all = append(all, fmt.Sprintf("/Applications/%[1]s.app/Contents/MacOS/%[1]s", b.darwin))
		case "windows":
			for _, dir := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				all = append(all, filepath.Join(os.Getenv(dir), b.windows))
			}
		default:
			all = append(all, b.unix)
		}
	}
	return all
}
