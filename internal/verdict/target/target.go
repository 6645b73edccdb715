// Package target turns the ways of naming a published reproduction into something to run.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/verdict/fetch"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

const replayPrivileges = "--engine-arg=--cap-add=SYS_PTRACE --engine-arg=--cap-add=PERFMON --engine-arg=--security-opt=seccomp=unconfined"

// ErrReplay refuses a layer 3 reproduction for which the engine has no options.
var ErrReplay = errors.New("layer 3 replays a recording, which needs privileges that only you can grant; if you trust the image, add " + replayPrivileges)

// A Name is how the user has named a reproduction.
type Name struct {
	Image, Slug, Manifest string
	Build                 bool             // the manifest's dockerfile, in place of its image
	Expect                contract.Verdict // "" for the reproduction's own
}

// A Reproduction is what a name stands for.
type Reproduction struct {
	runner.Target
	Layer    int // 0 for a bare image
	Expected contract.Verdict
}

// Resolve finds the reproduction.
func (n Name) Resolve(ctx context.Context, x Index) (Reproduction, error) {
	var r Reproduction
	layer, table, err := n.find(ctx, x, &r.Target)
	r.IsReplay = layer == 3
	r.Layer, r.Expected = layer, cmp.Or(n.Expect, table.ExpectedVerdict, contract.Reproduced)
	switch {
	case err != nil:
		return r, err
	case r.Expected != contract.Any && !r.Expected.Valid() || n.Expect == "" && r.Expected == contract.Any:
		return r, fmt.Errorf("the index expects %q of %s, which is no verdict; pass --expect", r.Expected, n.Slug)
	case n.Build:
		r.Dockerfile, err = findDockerfile(n.Manifest, table.Dockerfile)
		return r, err
	case layer != 1:
		r.Image = table.Image
	case n.Image != "":
		return r, fmt.Errorf("%s is a layer 1 recipe, which runs in a browser; leave out --image", n.Slug)
	case !address.IsWeb(table.PageURL):
		return r, fmt.Errorf("the page_url must be an http or https URL, found %q", table.PageURL)
	default:
		r.URL = table.PageURL
	}
	return r, nil
}

func (n Name) find(ctx context.Context, x Index, t *runner.Target) (layer int, table contract.Table, err error) {
	switch {
	case n.Build && n.Manifest == "":
		return 0, table, errors.New(`--build needs --manifest; to build a recipe of a tree, use "verdict run"`)
	case n.Manifest != "" && n.Slug+n.Image != "":
		return 0, table, errors.New("--manifest names its own target; leave out --slug and --image")
	case n.Manifest != "":
		var m contract.Manifest
		data, err := fetch.File(n.Manifest, kind.Manifest.Limit)
		if err == nil {
			err = kind.Manifest.Decode(n.Manifest, data, &m)
		}
		if err != nil {
			return 0, table, err
		}
		t.Identity, t.AllowFailed = page.Identity{Project: m.Bug.Project, Issue: m.Bug.Issue}, treeSettings().AllowFailed[m.Slug]
		if n.Build {
			t.Image, t.ImageTag = runner.LocalImage(m.Slug), runner.LocalImage(m.Slug)+":latest"
		}
		return m.Layer, m.Table(), nil
	case n.Slug != "":
		e, err := x.Entry(ctx, n.Slug)
		own := treeSettings()
		t.AllowFailed = own.AllowFailed[n.Slug]
		t.Identity = page.Identity{Project: e.Project, Issue: e.Issue, Runtime: e.ExpectedRuntime}
		image := cmp.Or(n.Image, cmp.Or(own.ImagePrefix, site.ImagePrefix(address.DefaultRepo))+n.Slug+":latest")
		return e.Layer, contract.Table{PageURL: e.PageURL, Image: image, ExpectedVerdict: contract.Verdict(e.ExpectedVerdict)}, err
	case n.Image != "":
		return 0, contract.Table{Image: n.Image}, nil
	}
	return 0, table, errors.New("name a target with --image, --slug or --manifest")
}

// treeSettings returns those of the current directory's tree. Outside a tree, or in one that cannot be used, they are empty.
func treeSettings() settings.FileOnly {
	w, err := settings.Open(settings.Flags{}, os.Getenv)
	if err != nil {
		return settings.FileOnly{}
	}
	return w.FileOnly
}
