// Package target turns a slug, a manifest or an image into something to run.
package target

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

const replayPrivileges = "--engine-arg=--cap-add=SYS_PTRACE --engine-arg=--cap-add=PERFMON " +
	"--engine-arg=--security-opt=seccomp=unconfined"

// ErrReplay refuses a layer 3 reproduction for which the engine has no options.
var ErrReplay = errors.New(
	"layer 3 replays a recording, which needs privileges that only you can grant; if you trust the image, add " +
		replayPrivileges)

// A Name is how the user has named a reproduction.
type Name struct {
	Image, Slug, Manifest string
	Build                 bool             // the manifest's dockerfile, in place of its image
	Expect                contract.Verdict // "" for the reproduction's own
}

// A Reproduction is what a name stands for.
type Reproduction struct {
	runner.Target
	Layer       int    // 0 for a bare image
	SnapshotURL string // of a slug, as its index has it
}

// Resolve finds the reproduction that is named.
func (f Finder) Resolve(ctx context.Context, n Name) (Reproduction, error) {
	r, err := f.find(ctx, n)
	switch {
	case err != nil:
		return r, err
	case n.Expect == "" && !r.Expected.Valid():
		return r, fmt.Errorf("the index expects %q of %s, which is no verdict; pass --expect", r.Expected, n.Slug)
	case r.Page != nil && n.Image != "":
		return r, fmt.Errorf("%s is a layer 1 recipe, which runs in a browser; leave out --image", n.Slug)
	case r.Page != nil && !address.IsWeb(r.Page.URL):
		return r, fmt.Errorf("the page_url must be an http or https URL, found %q", r.Page.URL)
	}
	if n.Image != "" {
		r.Image.Ref = n.Image
	}
	if n.Expect.Valid() {
		r.Expected = n.Expect
	}
	return r, nil
}

func (f Finder) find(ctx context.Context, n Name) (Reproduction, error) {
	switch {
	case n.Build && n.Manifest == "":
		return Reproduction{}, errors.New(`--build needs --manifest; to build a recipe of a tree, use "verdict run"`)
	case n.Manifest != "" && (n.Slug != "" || n.Image != ""):
		return Reproduction{}, errors.New("--manifest names its own target; leave out --slug and --image")
	case n.Manifest != "":
		return f.declared(n.Manifest, n.Build)
	case n.Slug != "":
		return f.Published(ctx, n.Slug)
	case n.Image != "":
		return Reproduction{Target: runner.Target{Image: new(runner.Image), Expected: contract.Reproduced}}, nil
	}
	return Reproduction{}, errors.New("name a target with --image, --slug or --manifest")
}

// declared returns the reproduction of a manifest.
func (f Finder) declared(path string, build bool) (Reproduction, error) {
	data, err := tree.ReadPath(path, schema.Manifest.Limit)
	if err != nil {
		return Reproduction{}, err
	}
	var m contract.Manifest
	if err := schema.Manifest.Decode(path, data, &m); err != nil {
		return Reproduction{}, err
	}
	w, err := f.Open()
	if err != nil {
		return Reproduction{}, err
	}
	table := m.Table()
	r := Reproduction{Layer: m.Layer}
	r.Expected = contract.Expected(table.ExpectedVerdict)
	switch {
	case build:
		dockerfile, err := findDockerfile(path, table.Dockerfile)
		if err != nil {
			return r, err
		}
		from, err := asCleanCheckout(builddir.Dir{Dockerfile: dockerfile, Shown: table.Dockerfile})
		if err != nil {
			return r, err
		}
		r.Image = &runner.Image{Build: &engine.Build{Context: from, Name: LocalName(m.Slug)}, IsReplay: m.Layer == 3}
		r.ImageTag = LocalName(m.Slug) + ":" + Latest
		return r, CheckWritten(tree.Disk(filepath.Dir(dockerfile)), ".")
	case m.Layer == 1:
		id := page.Identity{Project: m.Bug.Project, Issue: m.Bug.Issue}
		r.Page = &runner.Page{URL: table.PageURL, Identity: id, AllowFailed: w.AllowFailed[m.Slug]}
	default:
		r.Image = &runner.Image{Ref: table.Image, IsReplay: m.Layer == 3}
	}
	return r, nil
}
