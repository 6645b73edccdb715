package versions

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// The limits of a list of releases.
const (
	maxList  document.Limit = 64 << 20
	maxPages                = 1000
)

// A version goes into a script or a Dockerfile, so nothing else is taken for one.
var safeVersion = regexp.MustCompile("^" + site.VersionPattern + "$")

// A Source says where the releases come from: List, or else From.
type Source struct {
	List      []string
	From, Pin string
}

// Releases returns them from the oldest to the newest. The pinned one is among them, even if it is not stable.
func (s Source) Releases(ctx context.Context, pinned string) ([]string, error) {
	if s.List != nil {
		return s.List, checkList(s.List, pinned)
	}
	kind, name, _ := strings.Cut(s.From, ":")
	var listed []string
	err, rules := fmt.Errorf("name the releases with --list, or with --from %s", settings.SourceForm), semver.PyPI
	switch kind {
	case "npm":
		listed, err = fromNPM(ctx, name)
		rules = semver.NPM
	case "pypi":
		listed, err = fromPyPI(ctx, name, pinned)
	case "image": // PyPI's rules sort numbers and dots as numbers
		listed, err = fromRegistry(ctx, name, s.Pin, pinned)
	default:
		return nil, err
	}
	if err != nil {
		said := address.HideSecrets(cmp.Or(context.Cause(ctx), err).Error())
		return nil, finding.Fail("cannot list the releases of "+s.From,
			"check the name, and that its registry answers", said)
	}
	return sortStable(listed, pinned, rules)
}

func checkList(list []string, pinned string) error {
	for i, version := range list {
		if !safeVersion.MatchString(version) || slices.Contains(list[:i], version) {
			return fmt.Errorf("--list cannot take %s; give each version once, in letters, digits and .+_-",
				finding.Quote(version))
		}
	}
	if !slices.Contains(list, pinned) {
		return fmt.Errorf("--list lacks the pinned version, %s; put it in its place", pinned)
	}
	return nil
}

func sortStable(listed []string, pinned string, rules semver.System) ([]string, error) {
	isPinned := func(version string) bool { return rules.Compare(version, pinned) == 0 }
	if _, err := rules.Parse(pinned); err != nil || !slices.ContainsFunc(listed, isPinned) {
		return nil, fmt.Errorf("the source does not list the pinned version, %s; check its name, and the pin", pinned)
	}
	stable := slices.DeleteFunc(listed, func(version string) bool {
		v, err := rules.Parse(version)
		// The library does not take PyPI's development releases for pre-releases.
		return err != nil || !safeVersion.MatchString(version) || v.IsPrerelease() ||
			strings.Contains(v.Canon(false), "dev")
	})
	// The pinned version keeps its own spelling, as 1.0 does beside 1.0.0.
	all := append([]string{pinned}, stable...)
	slices.SortStableFunc(all, rules.Compare)
	return slices.CompactFunc(all, func(a, b string) bool { return rules.Compare(a, b) == 0 }), nil
}
