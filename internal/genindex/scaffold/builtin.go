package scaffold

import (
	"cmp"
	"embed"
	"fmt"
	"maps"

	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

//go:embed builtin
var builtin embed.FS

// A builtinTemplate is one of our own. In each, the author fills in one function, which returns the result
// that it has got, the wrong one and the right one. Any other result, and any error, is no verdict.
type builtinTemplate struct {
	dirs   []string // below builtin, whose files together are the template
	base   string   // the image to build on, unless the user names one
	script string   // the file with the function, which a container's page shows
}

var (
	pageTemplate  = builtinTemplate{dirs: []string{"all", "page"}}
	shellTemplate = builtinTemplate{[]string{"all", "container", "shell"}, "debian:13-slim", "repro.sh"}
	npmTemplate   = builtinTemplate{[]string{"all", "container", "npm"}, "node:24-slim", "repro.js"}
	pypiTemplate  = builtinTemplate{[]string{"all", "container", "pypi"}, "python:3.13-slim", "repro.py"}
)

// readBuiltinTemplate returns the files of the one that suits the draft, and adds the values that only ours have.
func (d draft) readBuiltinTemplate(v values) (files []file, err error) {
	var template builtinTemplate
	switch {
	case d.pkg.name != "":
		template = d.pkg.template
	case d.layer == 1:
		template = pageTemplate
	case d.layer == 2:
		template = shellTemplate
	default:
		return nil, fmt.Errorf(
			"layer 3 has no %s, and genindex has its own only for layers 1 and 2; add one, or copy a recipe",
			layout.Template)
	}
	maps.Copy(v, values{
		"BASE_IMAGE": cmp.Or(d.base, template.base), "ISSUE_URL": d.bug.url, "SCRIPT": template.script,
		"PACKAGE": d.pkg.name, "VERSION": d.pkg.version,
	})
	for _, name := range template.dirs {
		dir, err := tree.OpenDir(builtin, "builtin/"+name)
		if err != nil {
			return nil, err
		}
		found, err := readTemplate(dir, nil)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}
