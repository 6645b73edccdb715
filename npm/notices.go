package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
)

const noticesName = "THIRD_PARTY_NOTICES.txt"

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

func writeNotices(path string) error {
	text, err := notices(platforms...)
	if err != nil {
		return err
	}
	return disk.Write(disk.File{Path: path, Data: text})
}

// notices returns the licences of Go and of the modules that are linked for the platforms.
func notices(of ...platform) ([]byte, error) {
	dirs := map[string]string{} // by the name and version of what is in them
	for _, p := range of {
		const format = "{{if .Standard}}The Go standard library\t{{.Root}}{{else if not " +
			".Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}{{end}}"
		out, err := p.run("list", "-deps", "-f", format)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(out)) {
			if name, dir, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
				dirs[name] = dir
			}
		}
	}

	text := []byte("genindex and verdict contain the following software, under the licences given.\n")
	for _, name := range slices.Sorted(maps.Keys(dirs)) {
		entries, err := os.ReadDir(dirs[name])
		if err != nil {
			return nil, err
		}
		before := len(text)
		for _, e := range entries {
			if e.IsDir() || !licenceFile.MatchString(e.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(dirs[name], e.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n==== %s: %s ====\n\n%s\n", name, e.Name(), bytes.TrimSpace(licence))
		}
		if len(text) == before {
			return nil, fmt.Errorf("%s has no licence file in %s", name, dirs[name])
		}
	}
	return text, nil
}
