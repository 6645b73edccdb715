package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Publish says where the images of layer 2 go.
type Publish struct {
	Tags   []string
	Prefix string // "" for the tree's own
	NoPush bool
}

// imagePrefix returns what the names of the images that are pushed start with.
func (s *Suite) imagePrefix() string {
	return cmp.Or(s.Publish.Prefix, target.ImagePrefix(s.plan.Workspace, s.plan.URLs))
}

// checkPublish refuses, before anything is built, what could not be pushed.
func (s *Suite) checkPublish(named []*recipe.Recipe) error {
	if len(s.Publish.Tags) == 0 {
		return errors.New("publish needs --tag, such as the commit")
	}
	for _, tag := range s.Publish.Tags {
		if tag == "" || reference.TagRegexp.FindString(tag) != tag {
			return fmt.Errorf(`--tag must be up to 128 letters, digits, "_", "." and "-", and start with neither of the last two; found %s`, finding.Quote(tag))
		}
	}
	for _, r := range named {
		if len(s.Names) > 0 && r.Layer != 2 {
			return fmt.Errorf("%s is a layer %d recipe, and publish takes only layer 2", r.Slug, r.Layer)
		}
	}
	// A slug that is none is its recipe's own fault, so a sound one stands in for all.
	prefix := s.imagePrefix()
	if strings.Contains(prefix, "@") {
		return errors.New(`the image prefix may not hold "@"; give credentials to the engine's login command`)
	}
	if name, err := reference.ParseNormalizedNamed(prefix + "a"); err != nil || !reference.IsNameOnly(name) {
		return fmt.Errorf(`the image prefix %s does not start the name of an image; write one in lower case, as in "registry.example.com/owner/name-"`, finding.Quote(prefix))
	}
	return nil
}

// addPublish has a recipe's image pushed, with "latest" last so that it moves only if all went well.
func (s *Suite) addPublish(t *runner.Target, slug string) {
	name := target.ImageName(s.imagePrefix(), slug)
	t.ImageTag, t.Publish = name+":"+s.Publish.Tags[0], &runner.Publish{Name: name}
	if s.Publish.NoPush {
		return
	}
	for _, tag := range s.Publish.Tags {
		if tag != target.Latest && !slices.Contains(t.Publish.Tags, tag) {
			t.Publish.Tags = append(t.Publish.Tags, tag)
		}
	}
	t.Publish.Tags = append(t.Publish.Tags, target.Latest)
}

// Surprises returns a warning for each verdict that is not the expected one, with its path from the root.
func (s *Suite) Surprises(results []Result) (warnings []finding.Finding) {
	for _, r := range results {
		if r.Status == Unexpected && r.SnapshotWritten {
			warnings = append(warnings, finding.At(r.Dir+"/"+layout.Metadata).Warnf(finding.SnapshotMismatch,
				"%s is published as %s, but %s was expected", r.Slug, *r.Verdict, r.Expected))
		}
	}
	return warnings
}
