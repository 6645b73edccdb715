package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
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
	Labels []string // each is KEY=VALUE, and wins over our own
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
			return fmt.Errorf(
				`--tag must be up to 128 letters, digits, "_", "." and "-", and start with neither of the last two; `+
					`found %s`, finding.Quote(tag))
		}
	}
	for _, label := range s.Publish.Labels {
		if strings.Index(label, "=") < 1 {
			return fmt.Errorf("--label must be KEY=VALUE, found %s", finding.Quote(label))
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
		return fmt.Errorf(
			`the image prefix %s does not start the name of an image; `+
				`write one in lower case, as in "registry.example.com/owner/name-"`, finding.Quote(prefix))
	}
	return nil
}

// addPublish has a recipe's image pushed, with "latest" last so that it moves only if all went well.
func (a *attempt) addPublish(t *runner.Target) {
	name, tags := target.ImageName(a.imagePrefix(), a.Slug), a.Publish.Tags
	t.Publish.Name = name
	if !a.hasChanged(a.recipe) {
		t.Publish.Reuse, tags = name+":"+target.Latest, []string{target.Latest}
	}
	t.ImageTag, t.Publish.Labels = name+":"+tags[0], append(a.labels(), a.Publish.Labels...)
	if a.Publish.NoPush {
		return
	}
	for _, tag := range tags {
		if tag != target.Latest && !slices.Contains(t.Publish.Tags, tag) {
			t.Publish.Tags = append(t.Publish.Tags, tag)
		}
	}
	t.Publish.Tags = append(t.Publish.Tags, target.Latest)
}

// labels returns those of the OCI's that the tree has a value for.
func (a *attempt) labels() (labels []string) {
	for _, label := range [][2]string{
		{"title", a.Slug},
		{"description", a.Title},
		{"url", a.plan.URLs.Pages + a.recipe.PageDir()},
		{"documentation", a.SourceURL},
		{"source", "https://github.com/" + a.plan.URLs.Repo}, // by which GitHub links the package to the repository
		{"revision", a.commit},
		{"version", a.Publish.Tags[0]},
		{"created", contract.Now()},
	} {
		if label[1] != "" {
			labels = append(labels, "org.opencontainers.image."+label[0]+"="+label[1])
		}
	}
	return labels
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
