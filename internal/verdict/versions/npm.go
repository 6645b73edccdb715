package versions

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"deps.dev/util/semver"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// fromNPM asks the user's own npm, so that their registry and credentials apply.
func fromNPM(ctx context.Context, name string) (registryList, error) {
	printed, err := viewNPM(ctx, name)
	if err != nil {
		return registryList{}, err
	}
	var view struct {
		Versions jsontext.Value            `json:"versions"`
		Time     map[string]jsontext.Value `json:"time"` // not all of which are of versions
		Tags     struct {
			Latest string `json:"latest"`
		} `json:"dist-tags"`
	}
	if err := json.Unmarshal(unwrap(printed, '{'), &view); err != nil {
		return registryList{}, err
	}
	listed := unwrap(view.Versions, '[')
	if listed.Kind() == '"' { // the only one comes bare
		listed = fmt.Appendf(nil, "[%s]", listed)
	}
	var versions []string
	if err := json.Unmarshal(listed, &versions); err != nil {
		return registryList{}, err
	}
	list := registryList{rules: semver.NPM, latest: view.Tags.Latest}
	for _, version := range versions {
		r := Release{Version: version}
		_ = json.Unmarshal(view.Time[version], &r.Published) // a mirror may have no dates
		list.releases = append(list.releases, r)
	}
	return list, nil
}

// unwrap returns the one value of a kind that a list holds, or else v itself. npm 12 wraps its answers so.
func unwrap(v jsontext.Value, kind jsontext.Kind) jsontext.Value {
	var list [1]jsontext.Value
	if json.Unmarshal(v, &list) == nil && list[0].Kind() == kind {
		return list[0]
	}
	return v
}

func viewNPM(ctx context.Context, name string) ([]byte, error) {
	// Without --force, npm refuses to work in a project whose devEngines ask for Bun. Asking for the name
	// makes the answer an object, whichever other fields there are.
	cmd := exec.CommandContext(ctx, "npm", "view", "--json", "--force", "--", name,
		"name", "versions", "time", "dist-tags")
	var said bytes.Buffer
	cmd.Stderr = &said
	cmd.WaitDelay = time.Second
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, finding.Failure{
			Cause: "npm cannot be started", Cure: "install it, or name the releases with --list",
		}
	}
	printed, readErr := maxList.ReadAll(name, stdout)
	stdout.Close()
	if err := errors.Join(readErr, cmd.Wait()); err != nil {
		return nil, fmt.Errorf("%s%w", &said, err)
	}
	return printed, nil
}
