package versions

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"deps.dev/util/semver"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// tagInPin matches what an image's tag has before and after the version.
var tagInPin = regexp.MustCompile(`(?::([\w.-]*))?\{\}([\w.-]*)`)

// fromRegistry returns the versions in the tags that fit the pin, and have as many numbers as the pinned one.
func fromRegistry(ctx context.Context, name, pin, pinned string) (registryList, error) {
	list := registryList{rules: semver.PyPI} // which sort numbers and dots as numbers
	repository, err := remote.NewRepository(target.ImageName(name, ""))
	if err != nil {
		return list, err
	}
	logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return list, err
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
				list.releases = append(list.releases, Release{Version: m[1]})
			}
		}
		return nil
	})
	return list, err
}
