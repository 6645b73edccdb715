package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/disk"
)

const mainName = "@vivarium-tools/genindex"

var (
	//go:embed launch.js
	launcher []byte
	//go:embed package.md
	mainReadme []byte
)

// A pkg is a package.json, with the files that go beside it. It has no scripts,
// since Bun and pnpm do not run them.
type pkg struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Repository  struct {
		Type string `json:"type"`
		URL  string `json:"url"` // provenance is checked against it
	} `json:"repository"`
	Bin                  map[string]string `json:"bin,omitempty"`
	Engines              map[string]string `json:"engines,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	// Yarn cannot run a binary from its zip files.
	PreferUnplugged bool `json:"preferUnplugged,omitzero"`

	files []file
}

type file struct {
	name string
	data []byte
	runs bool
}

func newPackage(name, version, description string) pkg {
	p := pkg{Name: name, Version: version, Description: description}
	p.Repository.Type = "git"
	p.Repository.URL = "git+https://" + module + ".git"
	return p
}

func mainPackage(version string) pkg {
	p := newPackage(mainName, version, "Build and check the index of a Vivarium catalogue, and run its reproductions")
	p.Bin = map[string]string{}
	p.OptionalDependencies = map[string]string{}
	p.Engines = map[string]string{"node": ">=20"}
	p.files = []file{{name: "README.md", data: mainReadme}, {name: "launch.js", data: launcher}}
	for _, name := range commands {
		p.Bin[name] = "bin/" + name + ".js"
		p.files = append(p.files, file{name: p.Bin[name], data: fmt.Appendf(nil,
			"#!/usr/bin/env node\nrequire(\"../launch.js\")(%q);\n", name), runs: true})
	}
	for _, platform := range platforms {
		p.OptionalDependencies[platform.name()] = version
	}
	return p
}

// write writes the tarball into dir, under the name that "npm pack" would give it.
func (p pkg) write(dir string) error {
	manifest, err := json.Marshal(p, jsontext.WithIndent("  "), json.Deterministic(true))
	if err != nil {
		return err
	}
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	for _, f := range slices.Concat([]file{{name: "package.json", data: append(manifest, '\n')}}, p.files) {
		// Any fixed time gives the same bytes on every build. This one is npm's own.
		header := tar.Header{Name: "package/" + f.name, Size: int64(len(f.data)), Mode: 0o644,
			ModTime: time.Date(1985, 10, 26, 8, 15, 0, 0, time.UTC)}
		if f.runs {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		return err
	}
	path := filepath.Join(dir, strings.NewReplacer("@", "", "/", "-").Replace(p.Name)+"-"+p.Version+".tgz")
	if err := disk.Write(disk.File{Path: path, Data: data.Bytes()}); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}
