package target

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/limit"
	"github.com/vivarium-tools/genindex/internal/verdict/fetch"
)

const publicIndex = "https://" + address.DefaultOwner + ".github.io/" + address.DefaultName + "/api/" + layout.Recipes

// An Index is where slugs are looked up.
type Index struct {
	Source   string // a file or a URL; if empty, the tree's index, else the public one
	Progress func(string)
	// WithTimeout bounds each download.
	WithTimeout func(context.Context) (context.Context, context.CancelFunc)
}

// Read returns a document from a file or a URL, within the time-out.
func (x Index) Read(ctx context.Context, source string, most limit.Size) ([]byte, error) {
	ctx, cancel := x.WithTimeout(ctx)
	defer cancel()
	return fetch.Read(ctx, source, most, x.Progress)
}

// Entry returns the index's entry for a slug that can be run.
func (x Index) Entry(ctx context.Context, slug string) (index.Entry, error) {
	source, err := x.source()
	if err != nil {
		return index.Entry{}, err
	}
	data, err := x.Read(ctx, source, limit.Index)
	if err != nil {
		return index.Entry{}, fmt.Errorf("no index: %w", err)
	}
	catalogue, err := index.Decode(data)
	if f, ok := errors.AsType[finding.Finding](err); ok {
		f.Path = source
		err = f
	}
	if err != nil {
		return index.Entry{}, fmt.Errorf("no index: %w", err)
	}

	i := slices.IndexFunc(catalogue.Recipes, func(e index.Entry) bool { return e.Slug == slug })
	if i < 0 {
		return index.Entry{}, fmt.Errorf("%s has no recipe %s%s", source, finding.Quote(slug), nearest(slug, catalogue.Recipes))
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

func (x Index) source() (string, error) {
	if x.Source != "" {
		return x.Source, nil
	}
	w, err := settings.Open(settings.Flags{}, os.Getenv)
	if err != nil {
		return "", fmt.Errorf("cannot find the tree's index: %w", err)
	}
	path := filepath.Join(w.OutDir(), layout.Recipes)
	if _, err := os.Lstat(path); w.FS == nil || errors.Is(err, fs.ErrNotExist) {
		return publicIndex, nil
	}
	return w.Show(path), nil
}

// nearest names the slugs that may have been meant.
func nearest(typed string, entries []index.Entry) string {
	var slugs []string
	for _, e := range entries {
		if e.PreviewURL == "" {
			slugs = append(slugs, e.Slug)
		}
	}
	return finding.Suggest(typed, slugs)
}
