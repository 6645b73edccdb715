package versions

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Trial is a recipe on one release of what it pins. The zero value is the recipe as it is.
type Trial struct {
	Release string
	pin     *site.Pin
	dir     string // the recipe's, without links
}

// Edits returns the files that have the pin as they are with the release, by their paths from the root.
func (t Trial) Edits() map[string][]byte {
	if t.pin == nil {
		return nil
	}
	return t.pin.Edits(t.Release)
}

// Apply makes the target of a recipe run the release.
func (t Trial) Apply(to *runner.Target) {
	if t.pin == nil {
		return
	}
	to.Release = t.Release
	if to.Page != nil {
		to.Page.Site.Edits = t.Edits()
		return
	}
	edits := map[string][]byte{}
	for source, content := range t.Edits() {
		edits[strings.TrimPrefix(source, t.dir+"/")] = content
	}
	to.Image.Build.Context.Edits = edits
}

// Latest returns the trial of a recipe's newest release, by its pin in the settings.
func Latest(ctx context.Context, plan *site.Plan, r *recipe.Recipe, with *runner.Runner) (Trial, error) {
	pin, releases, err := Source{}.find(ctx, plan, r, with)
	if err != nil {
		return Trial{}, err
	}
	return Trial{Release: releases[len(releases)-1], pin: pin, dir: r.Files.Real}, nil
}

// find returns a recipe's pin, and the releases that it may be given. What the source lacks, the settings fill in.
func (s Source) find(
	ctx context.Context, plan *site.Plan, r *recipe.Recipe, with *runner.Runner,
) (pin *site.Pin, releases []string, err error) {
	given := plan.Versions[r.Slug]
	s.Pin = cmp.Or(s.Pin, given.Pin)
	s.From = cmp.Or(s.From, given.From)
	if s.Pin == "" {
		return nil, nil, fmt.Errorf(`%s has no pin; pass one such as --pin 'lark=={}' --from pypi:lark`, r.Slug)
	}
	if pin, err = plan.FindPin(r, s.Pin); err != nil {
		return nil, nil, err
	}
	with.Retry(ctx, func() bool {
		ctx, cancel := with.Config.WithTimeout(ctx)
		defer cancel()
		releases, err = s.Releases(ctx, pin.Version)
		return err == nil
	})
	return pin, releases, err
}
