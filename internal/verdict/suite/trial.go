package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/internal/verdict/versions"
	"github.com/vivarium-tools/genindex/recipe"
)

// A trial is the run of a recipe on one release of what it pins. The zero value is none.
type trial struct {
	pin     *site.Pin
	version string
	// pinnedImage, if not empty, is the ID of an image that cannot be this release's.
	pinnedImage string
}

// A pin may match only text that never runs, and then every release would seem to have the bug.
var (
	errPinNeverRuns = errors.New("the page requests no file that the pin changes; pin what it really loads")
	errPinnedImage  = errors.New("other releases build the pinned image; pin what the Dockerfile really installs")
)

func (t trial) edits() map[string][]byte {
	if t.pin == nil {
		return nil
	}
	return t.pin.Edits(t.version)
}

// edit has the image of a recipe built with the trial's edits.
func (t trial) edit(image *runner.Target, r *recipe.Recipe) {
	if t.pin == nil {
		return
	}
	image.Edits, image.IsReference = map[string][]byte{}, t.version == t.pin.Version
	for source, content := range t.edits() {
		image.Edits[strings.TrimPrefix(source, r.Files.Real+"/")] = content
	}
}

// releases returns a recipe's pin, and the releases that it may be given. What the source lacks, the settings fill in.
func (s *Suite) releases(ctx context.Context, r *recipe.Recipe, source versions.Source) (*site.Pin, []string, error) {
	given := s.plan.Versions[r.Slug]
	source.Pin, source.From = cmp.Or(source.Pin, given.Pin), cmp.Or(source.From, given.From)
	if source.Pin == "" {
		return nil, nil, fmt.Errorf(`%s has no pin; pass one such as --pin 'lark=={}' --from pypi:lark`, r.Slug)
	}
	pin, err := s.plan.FindPin(r, source.Pin)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := s.Config.WithTimeout(ctx)
	defer cancel()
	releases, err := source.Releases(ctx, pin.Version)
	return pin, releases, err
}

// chooseLatest makes the attempt a trial of the newest release.
func (a *attempt) chooseLatest(ctx context.Context) error {
	pin, releases, err := a.releases(ctx, a.recipe, versions.Source{})
	if err != nil {
		a.retryable = true
		return err
	}
	a.Release = releases[len(releases)-1]
	a.trial = trial{pin: pin, version: pin.Version}
	if t, err := target.ImageOf(a.plan, a.recipe); a.Layer == 2 && a.Release != pin.Version && err == nil {
		a.trial.edit(&t, a.recipe)
		a.trial.pinnedImage = a.runner.Build(ctx, t).ImageID
	}
	a.trial.version = a.Release
	return nil
}
