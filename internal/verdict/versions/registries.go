package versions

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"deps.dev/util/semver"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// fromNPM asks the user's own npm, so that their registry and credentials apply.
func fromNPM(ctx context.Context, name string) (listed []string, err error) {
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, "npm", "view", "--json", "--", name, "versions")
	cmd.Stderr = &said
	cmd.WaitDelay = time.Second
	stdout, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return nil, err
	}
	data, err := maxList.ReadAll(name, stdout)
	stdout.Close()
	if err := cmp.Or(err, cmd.Wait()); err != nil {
		return nil, fmt.Errorf("%s%w", &said, err)
	} else if bytes.HasPrefix(data, []byte(`"`)) { // the only one comes bare
		data = fmt.Appendf(nil, "[%s]", data)
	}
	err = json.Unmarshal(data, &listed)
	return listed, err
}

var (
	nameSeparators = regexp.MustCompile(`[-_.]+`)
	// The version is the second part of the name of a wheel or an egg, and the last of a source archive.
	versionInFile = regexp.MustCompile(`^[^-]+-([^-]+)-.*\.(?:whl|egg)$|-([^-]+)\.(?:tar\.\w+|tgz|zip)$`)
)

// fromPyPI reads the JSON form of a simple index, as PEP 691 and PEP 700 have it.
func fromPyPI(ctx context.Context, name, pinned string) ([]string, error) {
	index := strings.TrimSuffix(cmp.Or(os.Getenv("PIP_INDEX_URL"), "https://pypi.org/simple"), "/")
	project := url.PathEscape(nameSeparators.ReplaceAllString(strings.ToLower(name), "-"))
	data, err := target.Download(ctx, index+"/"+project+"/", maxList, "application/vnd.pypi.simple.v1+json")
	if err != nil {
		return nil, err
	}
	var page struct {
		Versions []string `json:"versions"`
		Files    []struct {
			Name   string         `json:"filename"`
			Yanked jsontext.Value `json:"yanked"` // true, false or a reason
		} `json:"files"`
	}
	if json.Unmarshal(data, &page) != nil {
		return nil, errors.New("the index does not answer in JSON")
	}
	var kept, yanked []string
	for _, f := range page.Files {
		m := versionInFile.FindStringSubmatch(f.Name)
		isYanked := f.Yanked.Kind() == 't' || f.Yanked.Kind() == '"'
		if m != nil && isYanked && semver.PyPI.Compare(m[1]+m[2], pinned) != 0 {
			yanked = append(yanked, m[1]+m[2])
		} else if m != nil {
			kept = append(kept, m[1]+m[2])
		}
	}
	// A release is yanked if all its files are. The pinned one can still be installed.
	return append(slices.DeleteFunc(page.Versions, func(version string) bool {
		return slices.ContainsFunc(yanked, func(other string) bool { return semver.PyPI.Compare(version, other) == 0 })
	}), kept...), nil
}

// tagInPin matches what an image's tag has before and after the version.
var tagInPin = regexp.MustCompile(`(?::([\w.-]*))?\{\}([\w.-]*)`)

// fromRegistry returns the versions in the tags that fit the pin, and have as many numbers as the pinned one.
func fromRegistry(ctx context.Context, name, pin, pinned string) (listed []string, err error) {
	repository, err := remote.NewRepository(target.ImageName(name, ""))
	if err != nil {
		return nil, err
	}
	logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return nil, err
	}
	repository.Client = &auth.Client{
		Client: retry.DefaultClient, Cache: auth.NewCache(), Credential: credentials.Credential(logins),
	}
	repository.PlainHTTP = serve.IsLoopback(repository.Reference.Registry)
	repository.TagListMaxPages = maxPages
	around := tagInPin.FindStringSubmatch(pin)
	fits := regexp.MustCompile(fmt.Sprintf(`^%s(\d+%s)%s$`,
		regexp.QuoteMeta(around[1]), strings.Repeat(`\.\d+`, strings.Count(pinned, ".")), regexp.QuoteMeta(around[2])))
	err = repository.Tags(ctx, "", func(tags []string) error {
		for _, tag := range tags {
			if m := fits.FindStringSubmatch(tag); m != nil {
				listed = append(listed, m[1])
			}
		}
		return nil
	})
	return listed, err
}
