package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const module = "github.com/vivarium-tools/genindex"

var commands = []string{"genindex", "verdict"}

// A platform is a system and a processor, by Go's names.
type platform struct{ goos, goarch string }

var platforms = []platform{
	{"darwin", "arm64"}, {"darwin", "amd64"},
	{"linux", "arm64"}, {"linux", "amd64"},
	{"windows", "arm64"}, {"windows", "amd64"},
}

// os and cpu are Node's names.
func (p platform) os() string  { return strings.Replace(p.goos, "windows", "win32", 1) }
func (p platform) cpu() string { return strings.Replace(p.goarch, "amd64", "x64", 1) }

func (p platform) name() string { return mainName + "-" + p.os() + "-" + p.cpu() }

// run runs the go command for p on both commands, with nothing in the
// environment that would make one machine's result differ from another's.
func (p platform) run(args ...string) ([]byte, error) {
	for _, name := range commands {
		args = append(args, module+"/cmd/"+name)
	}
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.goos, "GOARCH="+p.goarch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0",
		"GOWORK=off", "GOFLAGS=-mod=readonly")
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

// build returns p's package.
func (p platform) build(version string) (pkg, error) {
	if !slices.Contains(platforms, p) {
		return pkg{}, errors.New("there is no package for this platform")
	}
	dir, err := os.MkdirTemp("", "genindex-npm-")
	if err != nil {
		return pkg{}, err
	}
	defer os.RemoveAll(dir)
	if _, err := p.run("build", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -X "+module+"/internal/cli.version="+version, "-o", dir); err != nil {
		return pkg{}, err
	}
	licences, err := notices(p)
	if err != nil {
		return pkg{}, err
	}

	out := newPackage(p.name(), version, fmt.Sprintf("The binaries of %s for %s on %s", mainName, p.os(), p.cpu()))
	out.OS = []string{p.os()}
	out.CPU = []string{p.cpu()}
	out.PreferUnplugged = true
	out.files = []file{{name: noticesName, data: licences}}
	for _, name := range commands {
		if p.goos == "windows" {
			name += ".exe"
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return pkg{}, err
		}
		out.files = append(out.files, file{name: "bin/" + name, data: data, runs: true})
	}
	return out, nil
}
