//go:build linux

package main

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// unpack returns the files of a tarball, and their modes.
func unpack(t *testing.T, path string) (testkit.Files, map[string]int64) {
	t.Helper()
	zipped, err := gzip.NewReader(strings.NewReader(testkit.Read(t, path)))
	testkit.Must(t, err)
	files, modes := testkit.Files{}, map[string]int64{}
	for archive := tar.NewReader(zipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, modes
		}
		testkit.Must(t, err)
		data, err := io.ReadAll(archive)
		testkit.Must(t, err)
		files[header.Name] = string(data)
		modes[header.Name] = header.Mode
	}
}

// registry serves tarballs on loopback as npm's registry does, and returns its URL.
func registry(t *testing.T, tarballs ...string) string {
	t.Helper()
	mux := http.NewServeMux()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawPath = "" // clients escape the slash in a name
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	for _, path := range tarballs {
		files, _ := unpack(t, path)
		var manifest map[string]any
		testkit.Must(t, json.Unmarshal([]byte(files["package/package.json"]), &manifest))
		name, sum := fmt.Sprint("/", manifest["name"]), sha512.Sum512([]byte(testkit.Read(t, path)))
		file := name + "/-/" + filepath.Base(path)
		integrity := "sha512-" + base64.StdEncoding.EncodeToString(sum[:])
		manifest["dist"] = map[string]string{"tarball": server.URL + file, "integrity": integrity}
		mux.HandleFunc(file, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
		mux.HandleFunc(name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.MarshalWrite(w, map[string]any{
				"name":      manifest["name"],
				"dist-tags": map[string]string{"latest": version},
				"versions":  map[string]any{version: manifest},
				"time":      map[string]string{version: "2020-01-01T00:00:00Z"},
			})
		})
	}
	return server.URL + "/"
}

// A project is a Vivarium tree on a machine that has only the given programs.
type project struct {
	root, docs, bin string
	env             []string
}

func newProject(t *testing.T, tree, registry string, programs ...string) project {
	t.Helper()
	p := project{root: testkit.Copy(t, tree), bin: t.TempDir()}
	p.docs = filepath.Join(p.root, "docs")
	// The last four are for pnpm's shims.
	for _, name := range append(programs, "sh", "sed", "dirname", "uname", "readlink") {
		testkit.Must(t, os.Symlink(testkit.Need(t, name), filepath.Join(p.bin, name)))
	}
	testkit.Write(t, filepath.Join(p.docs, "package.json"), testkit.Example(t, "docs/setup.md", "json", `"scripts"`))
	npmrc := "registry=" + registry + "\nupdate-notifier=false\naudit=false\nfund=false\n"
	testkit.Write(t, filepath.Join(p.docs, ".npmrc"), npmrc)
	p.env = []string{"PATH=" + p.bin, "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "CI=true", "DO_NOT_TRACK=1"}
	return p
}

func (p project) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, program), args...)
	cmd.Env = p.env
	return cmd
}

func (p project) run(t *testing.T, wantCode int, program string, args ...string) testkit.Output {
	t.Helper()
	return testkit.Run(t, p.docs, wantCode, p.command(program, args...))
}
