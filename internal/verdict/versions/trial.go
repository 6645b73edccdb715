package versions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/recipe"
)

// releasedArg is the variable by which a Dockerfile can install dependencies as they were at a release.
const releasedArg = "RELEASED"

// A subject is a recipe, its pin, and the releases that the pin may be given.
type subject struct {
	recipe  *recipe.Recipe
	source  Source
	pin     *site.Pin
	listing Listing
}

// findSubject fills in what a source lacks from the settings, and then from recipe.json.
func findSubject(
	ctx context.Context, plan *site.Plan, r *recipe.Recipe, source Source, with *runner.Runner,
) (s *subject, err error) {
	given := plan.VersionsOf(r)
	source.Pin = cmp.Or(source.Pin, given.Pin)
	source.From = cmp.Or(source.From, given.From)
	source.Since = cmp.Or(source.Since, given.Since)
	source.Until = cmp.Or(source.Until, given.Until)
	if source.Pin == "" {
		return nil, fmt.Errorf(`%s has no pin; pass one such as --pin 'lark=={}' --from pypi:lark`, r.Slug)
	}
	s = &subject{recipe: r, source: source}
	if s.pin, err = plan.FindPin(r, source.Pin); err != nil {
		return nil, err
	}
	with.Retry(ctx, func() bool {
		ctx, cancel := with.Config.WithTimeout(ctx)
		defer cancel()
		s.listing, err = source.Releases(ctx, s.pin.Version)
		return err == nil
	})
	return s, err
}

// A Trial is a recipe on one release of what it pins. The zero value is the recipe as it is.
type Trial struct {
	Release Release
	subject *subject
}

// Latest returns the trial of a recipe's newest release, by its pin in the settings.
func Latest(ctx context.Context, plan *site.Plan, r *recipe.Recipe, with *runner.Runner) (Trial, error) {
	s, err := findSubject(ctx, plan, r, Source{}, with)
	if err != nil {
		return Trial{}, err
	}
	return Trial{s.listing.Releases[s.listing.Newest()], s}, nil
}

// Edits returns the files that have the pin as they are with the release, by their paths from the root.
func (t Trial) Edits() map[string][]byte {
	if t.subject == nil {
		return nil
	}
	return t.subject.pin.Edits(t.Release.Version)
}

// Apply makes the target of a recipe run the release.
func (t Trial) Apply(to *runner.Target) {
	if t.subject == nil {
		return
	}
	to.Release = t.Release.Version
	if to.Page != nil {
		to.Page.Site.Edits = t.Edits()
		return
	}
	build := to.Image.Build
	to.ImageTag = build.Name + ":" + t.Release.Version // it is not the published image
	build.Context.Edits = map[string][]byte{}
	for source, content := range t.Edits() {
		build.Context.Edits[strings.TrimPrefix(source, t.subject.recipe.Files.Real+"/")] = content
	}
	if t.subject.source.isOfImages() {
		build.Pull = "always" // a tag moves, and the engine may have an old copy
	}
	if value, ok := t.released(); ok && declaresReleased(*to) {
		build.Args = []string{releasedArg + "=" + value}
	}
}

// released returns the time by which the release's dependencies were there. For the newest that is now, or "".
func (t Trial) released() (value string, isKnown bool) {
	if t.Release.IsNewest {
		return "", true
	}
	return t.Release.Published.UTC().AddDate(0, 0, 1).Format(time.RFC3339), !t.Release.Published.IsZero()
}

func declaresReleased(t runner.Target) bool {
	return t.Image != nil && dockerfile.DeclaresArg(t.Image.Build.Context.ReadDockerfile(), releasedArg)
}
