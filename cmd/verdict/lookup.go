package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/fetch"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/settings"
	"github.com/vivarium-tools/genindex/internal/tree"
)

const publicIndex = "https://" + address.DefaultOwner + ".github.io/" + address.DefaultName + "/api/" + layout.Recipes

// lookUp returns the index's entry for a slug that can be run.
func (j *job) lookUp(slug string) (index.Entry, error) {
	source, err := j.indexSource()
	if err != nil {
		return index.Entry{}, err
	}
	data, err := j.read(source)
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
	switch e := catalogue.Recipes[i]; {
	case e.PreviewURL != "":
		return e, fmt.Errorf("%s is a preview, which has no verdict", slug)
	case e.Layer < 1 || e.Layer > 3:
		return e, fmt.Errorf("%s puts %s in layer %d, and there are only 1, 2 and 3", source, slug, e.Layer)
	default:
		return e, nil
	}
}

// indexSource returns --index, else the tree's index, else the public one.
func (j *job) indexSource() (string, error) {
	workDir, err := tree.WorkDir()
	if j.index != "" || err != nil {
		return j.index, err
	}
	root := tree.FindRoot(workDir)
	if root == "" {
		return publicIndex, nil
	}
	var log finding.Log
	s := settings.Read(tree.Disk(root), &log)
	if log.Failed() {
		return "", cmp.Or(log.Err, fmt.Errorf("cannot find the tree's index: %v", log.Findings))
	}
	path := filepath.Join(s.OutDir(root), layout.Recipes)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return publicIndex, nil
	}
	return tree.Rel(workDir, path), nil
}

// read returns an index or a snapshot from a file or a URL.
func (j *job) read(source string) ([]byte, error) {
	if !address.IsWeb(source) {
		return fetch.File(source, tree.IndexLimit)
	}
	j.say("downloading %s", source)
	return fetch.URL(j.cmd.Context(), source, tree.IndexLimit)
}

// nearest names the slugs that may have been meant.
func nearest(typed string, entries []index.Entry) string {
	distance := map[string]int{}
	for _, e := range entries {
		if e.PreviewURL == "" {
			distance[e.Slug] = finding.Distance(typed, e.Slug)
		}
		if e.PreviewURL == "" && strings.Contains(e.Slug, typed) {
			distance[e.Slug] = 0
		}
	}
	slugs := slices.SortedFunc(maps.Keys(distance), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), strings.Compare(a, b))
	})
	if len(slugs) == 0 {
		return ""
	}
	return "; did you mean " + finding.Join(finding.QuoteAll(slugs[:min(len(slugs), 3)]), "or") + "?"
}
