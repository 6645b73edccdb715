package versions

import (
	"context"
	"errors"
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
	List         []string
	From, Pin    string
	Since, Until string // the oldest and the newest release that count, or ""
}

// A Listing is the releases of a source.
type Listing struct {
	Tree
	Shape   Shape
	LeftOut []LeftOut
}

// A Shape says what the lines of a tree were worked out from.
type Shape int

// The shapes.
const (
	AsGiven   Shape = iota // one line, from --list
	Undated                // one line, since the source gives no dates
	ByDate                 // with side lines, whose fixes are backports
	ByNumbers              // with side lines, of whose fixes it is not known which came first
)

// LeftOut are the versions of a source that are not tried for one reason.
type LeftOut struct {
	Why      string
	Versions []string
}

// A registryList is what a registry says of a package.
type registryList struct {
	releases []Release // in any order
	rules    semver.System
	latest   string // the newest, if the registry names one
	leftOut  []LeftOut
}

func (c *registryList) leaveOut(why, version string) {
	i := slices.IndexFunc(c.leftOut, func(l LeftOut) bool { return l.Why == why })
	if i < 0 {
		i = len(c.leftOut)
		c.leftOut = append(c.leftOut, LeftOut{Why: why})
	}
	c.leftOut[i].Versions = append(c.leftOut[i].Versions, version)
}

// Package returns the name that From has, or "".
func (s Source) Package() string {
	_, name, _ := strings.Cut(s.From, ":")
	return name
}

func (s Source) isOfImages() bool { return s.List == nil && strings.HasPrefix(s.From, "image:") }

// Releases lists them. The pinned one is among them, even if it is not stable.
func (s Source) Releases(ctx context.Context, pinned string) (Listing, error) {
	if s.List != nil {
		return s.listed(pinned)
	}
	c, err := s.fetch(ctx, pinned)
	if err != nil {
		return Listing{}, err
	}
	if err := c.sortStable(pinned); err != nil {
		return Listing{}, err
	}
	for _, bound := range []string{s.Since, s.Until} {
		if _, err := c.rules.Parse(bound); bound != "" && err != nil {
			return Listing{}, fmt.Errorf("since and until take a version, and %s is none", finding.Quote(bound))
		}
	}
	releases, err := s.within(c.releases, pinned, c.rules.Compare)
	if err != nil {
		return Listing{}, err
	}
	switch {
	case s.isOfImages():
		return Listing{newTree(releases, byNumbers), ByNumbers, c.leftOut}, nil
	case slices.ContainsFunc(releases, func(r Release) bool { return r.Published.IsZero() }):
		return Listing{newTree(releases, inOneLine), Undated, c.leftOut}, nil
	}
	return Listing{newTree(releases, byDate), ByDate, c.leftOut}, nil
}

func (s Source) fetch(ctx context.Context, pinned string) (c registryList, err error) {
	kind, name, _ := strings.Cut(s.From, ":")
	switch kind {
	case "npm":
		c, err = fromNPM(ctx, name)
	case "pypi":
		c, err = fromPyPI(ctx, name, pinned)
	case "image":
		c, err = fromRegistry(ctx, name, s.Pin, pinned)
	default:
		return c, fmt.Errorf("name the releases with --list, or with --from %s", settings.SourceForm)
	}
	if err == nil {
		return c, nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	cause := "cannot list the releases of " + s.From
	if failure, ok := errors.AsType[finding.Failure](err); ok {
		return c, finding.Prefixed(cause+": ", failure)
	}
	return c, finding.Fail(cause, "check the name, and that its registry answers", address.HideSecrets(err.Error()))
}

func (s Source) listed(pinned string) (Listing, error) {
	var releases []Release
	for i, version := range s.List {
		if !safeVersion.MatchString(version) || slices.Contains(s.List[:i], version) {
			return Listing{}, fmt.Errorf("--list cannot take %s; give each version once, in letters, digits and .+_-",
				finding.Quote(version))
		}
		releases = append(releases, Release{Version: version, IsNewest: i == len(s.List)-1})
	}
	for _, version := range []string{pinned, s.Since, s.Until} {
		if version != "" && !slices.Contains(s.List, version) {
			return Listing{}, fmt.Errorf("--list lacks %s, which is pinned or a bound; put it in its place", version)
		}
	}
	byPlace := func(a, b string) int { return slices.Index(s.List, a) - slices.Index(s.List, b) }
	releases, err := s.within(releases, pinned, byPlace)
	return Listing{Tree: newTree(releases, inOneLine)}, err
}

// within drops the releases beyond the bounds. Until "22" takes all of 22.x.
func (s Source) within(releases []Release, pinned string, compare func(a, b string) int) ([]Release, error) {
	isBeyond := func(r Release) bool {
		isTooOld := s.Since != "" && compare(r.Version, s.Since) < 0
		isTooNew := s.Until != "" && compare(r.Version, s.Until) > 0 && !strings.HasPrefix(r.Version, s.Until+".")
		return isTooOld || isTooNew
	}
	if isBeyond(Release{Version: pinned}) {
		return nil, fmt.Errorf("the pinned version, %s, is not between since and until", pinned)
	}
	return slices.DeleteFunc(releases, isBeyond), nil
}

// sortStable keeps the stable releases up to the newest, and the pinned one, in order of version.
func (c *registryList) sortStable(pinned string) error {
	listed, hasPinned := c.releases, false
	c.releases = nil
	for _, r := range listed {
		v, err := c.rules.Parse(r.Version)
		switch {
		case err != nil || !safeVersion.MatchString(r.Version):
			c.leaveOut("no version that can be ordered", r.Version)
		case c.isSame(r.Version, pinned):
			hasPinned = true
			r.Version = pinned // it keeps its own spelling, as 1.0 does beside 1.0.0
			c.releases = append(c.releases, r)
		case r.Version != c.latest && isPrerelease(v):
			c.leaveOut("a pre-release", r.Version)
		case c.latest != "" && c.rules.Compare(r.Version, c.latest) > 0:
			c.leaveOut("higher than the registry's latest", r.Version)
		default:
			c.releases = append(c.releases, r)
		}
	}
	if !hasPinned {
		return fmt.Errorf("the source does not list the pinned version, %s; check its name, and the pin", pinned)
	}
	slices.SortStableFunc(c.releases, func(a, b Release) int { return c.rules.Compare(a.Version, b.Version) })
	c.releases = slices.CompactFunc(c.releases, func(a, b Release) bool { return c.isSame(a.Version, b.Version) })
	c.releases[len(c.releases)-1].IsNewest = true
	return nil
}

func (c *registryList) isSame(a, b string) bool {
	_, err := c.rules.Parse(b)
	return err == nil && c.rules.Compare(a, b) == 0
}

// isPrerelease makes up for the library, which does not take PyPI's development releases for such.
func isPrerelease(v *semver.Version) bool {
	return v.IsPrerelease() || strings.Contains(v.Canon(false), "dev")
}
