// Package target turns a slug, a manifest or an image into something to run.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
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
func (f Finder) Resolve(ctx context.Context, n Name) (r Reproduction, err error) {
	switch {
	case n.Build && n.Manifest == "":
		err = errors.New(`--build needs --manifest; to build a recipe of a tree, use "verdict run"`)
	case n.Manifest != "" && n.Slug+n.Image != "":
		err = errors.New("--manifest names its own target; leave out --slug and --image")
	case n.Manifest != "":
		r, err = f.declared(n.Manifest, n.Build)
	case n.Slug != "":
		r, err = f.Published(ctx, n.Slug)
	case n.Image != "":
		r.Expected = contract.Reproduced
	default:
		err = errors.New("name a target with --image, --slug or --manifest")
	}
	r.Image = cmp.Or(n.Image, r.Image)
	switch {
	case err != nil:
	case n.Expect == "" && !r.Expected.Valid():
		err = fmt.Errorf("the index expects %q of %s, which is no verdict; pass --expect", r.Expected, n.Slug)
	case r.Layer == 1 && n.Image != "":
		err = fmt.Errorf("%s is a layer 1 recipe, which runs in a browser; leave out --image", n.Slug)
	case r.Layer == 1 && !address.IsWeb(r.URL):
		err = fmt.Errorf("the page_url must be an http or https URL, found %q", r.URL)
	case n.Expect.Valid():
		r.Expected = n.Expect
	}
	return r, err
}

// declared returns the reproduction of a manifest.
func (f Finder) declared(path string, build bool) (Reproduction, error) {
	var m contract.Manifest
	data, err := tree.ReadPath(path, schema.Manifest.Limit)
	if err == nil {
		err = schema.Manifest.Decode(path, data, &m)
	}
	if err != nil {
		return Reproduction{}, err
	}
	w, err := f.Open()
	if err != nil {
		return Reproduction{}, err
	}
	table, id := m.Table(), page.Identity{Project: m.Bug.Project, Issue: m.Bug.Issue}
	r := Reproduction{Target: about(w, m.Slug, m.Layer, id, table.ExpectedVerdict), Layer: m.Layer}
	r.URL, r.Image = table.PageURL, table.Image
	if !build {
		return r, nil
	}
	r.Image, r.ImageTag = localPrefix+m.Slug, localPrefix+m.Slug+":"+Latest
	r.Dockerfile, err = findDockerfile(path, table.Dockerfile)
	if err != nil {
		return r, err
	}
	return r, CheckWritten(tree.Disk(filepath.Dir(r.Dockerfile)), ".")
}
