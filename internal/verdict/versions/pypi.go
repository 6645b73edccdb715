package versions

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"deps.dev/util/semver"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// A pythonFile is one of a project's page in the JSON form of a simple index, as PEP 691 and PEP 700 have it.
type pythonFile struct {
	Name     string         `json:"filename"`
	Yanked   jsontext.Value `json:"yanked"` // true, false or a reason
	Uploaded string         `json:"upload-time"`
}

var nameSeparators = regexp.MustCompile(`[-_.]+`)

// fromPyPI returns the index's own versions that have a file which is not yanked. The pinned one may be.
func fromPyPI(ctx context.Context, name, pinned string) (registryList, error) {
	index := strings.TrimSuffix(cmp.Or(os.Getenv("PIP_INDEX_URL"), "https://pypi.org/simple"), "/")
	project := nameSeparators.ReplaceAllString(strings.ToLower(name), "-")
	const asJSON = "application/vnd.pypi.simple.v1+json"
	data, err := target.Download(ctx, index+"/"+url.PathEscape(project)+"/", maxList, asJSON)
	if err != nil {
		return registryList{}, err
	}
	var page struct {
		Versions []string     `json:"versions"`
		Files    []pythonFile `json:"files"`
	}
	if json.Unmarshal(data, &page) != nil || page.Versions == nil {
		return registryList{},
			finding.Failure{Cause: "the index has no list of versions in JSON", Cure: "name the releases with --list"}
	}
	filesOf := map[string][]pythonFile{}
	for _, f := range page.Files {
		version := canonical(f.version(project))
		filesOf[version] = append(filesOf[version], f)
	}
	list := registryList{rules: semver.PyPI}
	for _, version := range page.Versions {
		files := filesOf[canonical(version)]
		switch {
		case len(files) == 0:
			list.leaveOut("without a file", version)
		case !slices.ContainsFunc(files, pythonFile.isOffered) && canonical(version) != canonical(pinned):
			list.leaveOut("yanked", version)
		default:
			list.releases = append(list.releases, Release{Version: version, Published: firstUpload(files)})
		}
	}
	return list, nil
}

func (f pythonFile) isOffered() bool { return f.Yanked.Kind() != 't' && f.Yanked.Kind() != '"' }

var sourceExtension = regexp.MustCompile(`\.(?:tar\.\w+|tar|tgz|zip)$`)

// version returns what follows the project in the file's name: in a source archive all of it, and else one part.
func (f pythonFile) version(project string) string {
	words := nameSeparators.Split(f.Name, strings.Count(project, "-")+2)
	rest := words[len(words)-1]
	if sourceExtension.MatchString(rest) {
		return sourceExtension.ReplaceAllString(rest, "")
	}
	version, _, _ := strings.Cut(rest, "-")
	return version
}

var trailingZeros = regexp.MustCompile(`^((?:\d+!)?\d+(?:\.\d+)*?)(?:\.0)*($|[^\d.]|\.\D)`)

// canonical returns one spelling for all that PEP 440 takes for the same version.
func canonical(version string) string {
	if v, err := semver.PyPI.Parse(version); err == nil {
		return trailingZeros.ReplaceAllString(v.Canon(true), "$1$2")
	}
	return version
}

// firstUpload returns the zero time if the index gives none.
func firstUpload(files []pythonFile) (first time.Time) {
	for _, f := range files {
		if at, err := time.Parse(time.RFC3339, f.Uploaded); err == nil && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}
