package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

const publicIndex = "https://" + address.DefaultOwner + ".github.io/" + address.DefaultName + "/api/" + layout.Recipes

// A Finder finds reproductions under the settings of a tree, if there is one.
type Finder struct {
	Place  settings.Flags // of the tree
	Index  string         // a file or a URL; if empty, the tree's index, else the public one
	Config runner.Config  // for the time-out and the progress of downloads
}

// Open returns the tree's workspace.
func (f Finder) Open() (*settings.Workspace, error) { return settings.Open(f.Place, os.Getenv) }

// Read returns a document from a file or a URL, within the time-out.
func (f Finder) Read(ctx context.Context, source string, most document.Limit) ([]byte, error) {
	if !address.IsWeb(source) {
		return tree.ReadPath(source, most)
	}
	f.Config.Progress("downloading " + source)
	ctx, cancel := f.Config.WithTimeout(ctx)
	defer cancel()
	return Download(ctx, source, most)
}

// Published returns the page or the image that is published for a slug of the index.
func (f Finder) Published(ctx context.Context, slug string) (Reproduction, error) {
	w, err := f.Open()
	if err != nil {
		return Reproduction{}, err
	}
	if w.FS == nil {
		w = w.WithoutGitHub() // a repository that is no catalogue has published no image
	}
	urls, err := w.URLs()
	if err != nil {
		return Reproduction{}, err
	}
	e, err := f.entry(ctx, cmp.Or(f.Index, indexOf(w)), slug)
	if err != nil {
		return Reproduction{}, err
	}
	r := Reproduction{Layer: e.Layer, SnapshotURL: e.VerdictURL}
	r.Expected = contract.Expected(e.ExpectedVerdict)
	if e.Layer == 1 {
		id := page.Identity{Project: e.Project, Issue: e.Issue, Runtime: e.ExpectedRuntime}
		r.Page = &runner.Page{URL: e.PageURL, Identity: id, AllowFailed: w.AllowFailed[slug]}
	} else {
		r.Image = &runner.Image{Ref: ImageName(ImagePrefix(w, urls), slug) + ":" + Latest, IsReplay: e.Layer == 3}
	}
	return r, nil
}

// entry returns an index's entry for a slug that can be run.
func (f Finder) entry(ctx context.Context, source, slug string) (index.Entry, error) {
	data, err := f.Read(ctx, source, document.MaxIndex)
	if err != nil {
		return index.Entry{}, finding.Prefixed("no index: ", err)
	}
	catalogue, err := index.Decode(data)
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		fault.Path = source
		err = fault
	}
	if err != nil {
		return index.Entry{}, finding.Prefixed("no index: ", err)
	}

	i := slices.IndexFunc(catalogue.Recipes, func(e index.Entry) bool { return e.Slug == slug })
	if i < 0 {
		cause := source + " has no recipe " + finding.Quote(slug)
		return index.Entry{}, finding.Unknown(cause, slug, slices.Values(runnableSlugs(catalogue.Recipes)))
	}
	e := catalogue.Recipes[i]
	switch {
	case e.PreviewURL != "":
		return e, fmt.Errorf("%s is a preview, which has no verdict", slug)
	case e.Layer < 1 || e.Layer > 3:
		return e, fmt.Errorf("%s puts %s in layer %d, and there are only 1, 2 and 3", source, slug, e.Layer)
	default:
		return e, nil
	}
}

// indexOf returns the index of a workspace's tree, or else the public one.
func indexOf(w *settings.Workspace) string {
	path := filepath.Join(w.OutDir(), layout.Recipes)
	if _, err := os.Lstat(path); w.FS == nil || errors.Is(err, fs.ErrNotExist) {
		return publicIndex
	}
	return w.Show(path)
}

func runnableSlugs(entries []index.Entry) (slugs []string) {
	for _, e := range entries {
		if e.PreviewURL == "" {
			slugs = append(slugs, e.Slug)
		}
	}
	return slugs
}
