package main

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// A tree with Vivarium's files, ignore rules and build products stages all that it would without those rules.
func TestVivariumsIgnoreRulesKeepNothingFromItsSite(t *testing.T) {
	root := vivarium(t)
	tracked := strings.Fields(testkit.Read(t, testkit.Shared(t, "vivarium-files.txt")))
	names := slices.Clone(tracked)
	for _, name := range tracked {
		dir := path.Dir(name)
		if script, ok := strings.CutSuffix(name, ".ts"); ok {
			names = append(names, script+".js", script+".js.map", dir+"/repro.highlighted.html")
		}
		switch path.Base(name) {
		case "fix-candidate.json":
			names = append(names, dir+"/wheels/a.whl", dir+"/wheels/manifest.json")
		case "Cargo.toml":
			names = append(names, dir+"/repro.wasm", dir+"/target/a")
		case "Dockerfile":
			names = append(names, dir+"/verdict.json")
		}
	}
	for _, name := range names {
		if !disk.Exists(root, name) {
			testkit.Write(t, filepath.Join(root, name), "")
		}
	}
	genindex(t, root, 0, "stage", "before")
	testkit.Write(t, root+"/.gitignore", "*.wasm\ntarget/\nsrc/layer2_docker/*/verdict.json\n")
	testkit.Write(t, root+"/src/layer1_wasm/.gitignore", "*.js\n*.js.map\nrepro.highlighted.html\nwheels/\n")
	testkit.Git(t, root, "init")
	testkit.Git(t, root, append([]string{"add", "--force"}, tracked...)...)
	genindex(t, root, 0, "stage", "after")
	record := testkit.Read(t, root, "after/.genindex-staged.json")
	testkit.Contains(t, record,
		"repro/lark/1585/wheels/manifest.json", "repro/lark/_shared/loader.js.map", "repro/regex/779/repro.wasm")
	testkit.Equal(t, testkit.Read(t, root, "before/.genindex-staged.json"), record)
}
