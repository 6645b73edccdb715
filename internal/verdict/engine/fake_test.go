package engine

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// An answer is what the fake client prints, and how it exits.
type answer struct {
	stdout, stderr string
	code           int
}

func (a answer) Error() string { return fmt.Sprint("exit status ", a.code) }
func (a answer) ExitCode() int { return a.code }

// A fakeClient answers each command by its last word, or else by its first that is no option.
// It succeeds in silence at the others.
type fakeClient struct {
	answers map[string]answer
	verbs   []string
	last    map[string]*exec.Cmd
}

func fake(t *testing.T, answers map[string]answer) *fakeClient {
	t.Helper()
	c, original := &fakeClient{answers: answers, last: map[string]*exec.Cmd{}}, launch
	t.Cleanup(func() { launch = original })
	launch = func(cmd *exec.Cmd) error {
		verb := cmd.Args[slices.IndexFunc(cmd.Args[1:], func(arg string) bool { return arg[0] != '-' })+1]
		c.verbs = append(c.verbs, verb)
		c.last[verb] = cmd
		a := cmp.Or(c.answers[cmd.Args[len(cmd.Args)-1]], c.answers[verb])
		fmt.Fprint(cmd.Stdout, a.stdout)
		fmt.Fprint(cmd.Stderr, a.stderr)
		if a.code != 0 {
			return a
		}
		return nil
	}
	return c
}

func inState(status string, code int) answer {
	return answer{stdout: fmt.Sprintf(`[{"Image": "abc", "State": {"Status": %q, "ExitCode": %d}}]`, status, code)}
}

var docker = Client{Name: "docker"}

func TestRunTakesTheProgramsOwnWords(t *testing.T) {
	client := fake(t, map[string]answer{
		"create":    {stderr: "WARNING: no swap limit\n"},
		"start":     {"fine\n", "WARNING: no swap limit\nverdict=unreproduced\n", 1},
		"container": inState("exited", 1),
		"image":     {stdout: `[{"RepoDigests": ["example/a@sha256:def"]}]`},
	})
	got, err := docker.Run(t.Context(), Spec{Image: "example/a:1"})
	testkit.Must(t, err)
	testkit.Equal(t, Result{
		ExitCode: 1, Stdout: "fine\n", StderrTail: "verdict=unreproduced\n", Remarks: Remarks{Claim: "unreproduced"},
		ImageID: "sha256:abc", Digest: "sha256:def", Warnings: []string{"no swap limit"},
	}, got)
	testkit.Equal(t, []string{"create", "start", "container", "image", "kill", "rm"}, client.verbs)
}

func TestFailureOfTheEngineIsNotThePrograms(t *testing.T) {
	for want, answers := range map[string]map[string]answer{
		"cannot get a container":      {"create": {code: 125}},
		"the program could not start": {"start": {code: 1}, "container": inState("created", 0)},
		"while it was running":        {"start": {code: 1}, "container": inState("running", 1)},
		"while it was exited":         {"start": {code: 125}, "container": inState("exited", 1)},
		"is left":                     {"container": inState("exited", 0), "rm": {code: 1}},
	} {
		client := fake(t, answers)
		_, err := docker.Run(t.Context(), Spec{Image: "example/a:1"})
		testkit.Contains(t, fmt.Sprint(err), want)
		testkit.Equal(t, "rm", client.verbs[len(client.verbs)-1])
	}
}

func TestPushIsTriedAgainUnlessItIsRefused(t *testing.T) {
	for said, want := range map[string]int{
		"unauthorized: log in":                                                         1,
		"denied: requested access to the resource is denied":                           1,
		"unexpected status from HEAD request: 403 Forbidden":                           1,
		"unable to retrieve auth token: invalid username/password":                     1,
		"connection reset":                                                             pushTries,
		"writing blob to registry.example.com/sudo-permission-denied: 502 Bad Gateway": pushTries,
		`Head "https://registry.example.com/v2/forbidden/blobs/a": 502 Bad Gateway`:    pushTries,
	} {
		synctest.Test(t, func(t *testing.T) {
			client := fake(t, map[string]answer{"push": {stderr: said, code: 1}})
			_, err := docker.Push(t.Context(), "built", "registry.example.com/a:1")
			testkit.Contains(t, fmt.Sprint(err), "registry.example.com")
			testkit.Equal(t, want, strings.Count(fmt.Sprint(client.verbs), "push"))
		})
	}
}

func TestPushOfAnotherRunsImageIsNeverRecorded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		digest := "sha256:" + strings.Repeat("a", 64)
		client := fake(t, map[string]answer{"push": {stdout: "digest: " + digest}})
		answerAsGiven := launch
		launch = func(cmd *exec.Cmd) error {
			// During the first push, the name has come to be another image's.
			isTaken := strings.Count(fmt.Sprint(client.verbs), "push") == 1 && slices.Contains(cmd.Args, "a:1")
			client.answers["image"] = answer{stdout: fmt.Sprintf(`[{"Id": "%t"}]`, isTaken)}
			return answerAsGiven(cmd)
		}
		got, err := docker.Push(t.Context(), "built", "a:1")
		testkit.Must(t, err)
		testkit.Equal(t, digest+" [tag push image image tag push image image rmi]", fmt.Sprint(got, " ", client.verbs))
	})
}

func TestBuildSeesNoOmittedFile(t *testing.T) {
	dir := testkit.Files{
		"Dockerfile": "FROM a\nCOPY . /", ".dockerignore": "*.log",
		".env": "", "a.log": "", "venv/a": "", "sub/kept": "kept", "link": "-> .env",
	}.Dir(t)
	testkit.Must(t, os.Chmod(dir+"/sub/kept", 0o444))
	c := builddir.Dir{Dockerfile: dir + "/Dockerfile", Omit: []string{".dockerignore", ".env", "a.log", "venv"}}
	testkit.Equal(t, []string{".env", "venv"}, c.Withheld())
	client := fake(t, nil)
	answerAsGiven := launch
	launch = func(cmd *exec.Cmd) error {
		if slices.Contains(cmd.Args, "--tag") {
			testkit.Equal(t, []string{".dockerignore", "Dockerfile", "link", "sub"}, testkit.Names(t, cmd.Dir))
			info, err := os.Stat(cmd.Dir + "/sub/kept")
			testkit.Must(t, err)
			testkit.Equal(t, "kept -r--r--r--", fmt.Sprint(testkit.Read(t, cmd.Dir, "sub/kept"), " ", info.Mode()))
		}
		return answerAsGiven(cmd)
	}
	_, _, err := docker.Build(t.Context(), Build{Context: c, Name: "a"})
	testkit.Must(t, err)
	testkit.Equal(t, false, disk.Exists(client.last["build"].Dir, "."))
	testkit.Equal(t, true, slices.Contains(client.last["build"].Env, "BUILDX_NO_DEFAULT_ATTESTATIONS=1"))
	testkit.Equal(t, 7, len(testkit.Names(t, dir)))
}

func TestOnlyTheRegistryCanSayThatAnImageIsNotPublished(t *testing.T) {
	for said, want := range map[string]string{
		"manifest for a:latest not found: manifest unknown":           "false <nil>",
		`failed to resolve reference "a:latest": a:latest: not found`: "false <nil>",

		"denied": "cannot tell",
		"docker-credential-x: executable file not found": "cannot tell",
		"503 Service Unavailable":                        "cannot tell",
	} {
		fake(t, map[string]answer{"pull": {stderr: said, code: 1}})
		testkit.Contains(t, fmt.Sprint(docker.pull(t.Context(), "a:latest")), want)
	}
}

func TestPublishedImageIsPinnedByADigestThatTheRegistryHas(t *testing.T) {
	unknown, down := answer{stderr: "manifest unknown", code: 1}, answer{stderr: "503", code: 1}
	published := func(digest string) Published {
		return Published{Ref: "r:5000/a@sha256:" + digest, Labels: map[string]string{"a": "b"}}
	}
	for _, c := range []struct {
		answers map[string]answer
		want    Published
		cause   string
	}{
		{map[string]answer{}, published("1"), ""},
		{map[string]answer{"r:5000/a@sha256:1": unknown}, published("2"), ""},
		{map[string]answer{"pull": unknown}, Published{}, ""},
		{map[string]answer{"r:5000/a@sha256:1": down}, Published{}, "the registry cannot tell"},
		{map[string]answer{"r:5000/a@sha256:1": unknown, "r:5000/a@sha256:2": unknown}, Published{}, "has no digest"},
	} {
		c.answers["image"] = answer{
			stdout: `[{"RepoDigests": ["r:5000/a@sha256:1", "r:5000/a@sha256:2"], "Config": {"Labels": {"a": "b"}}}]`,
		}
		fake(t, c.answers)
		got, err := docker.PullPublished(t.Context(), "r:5000/a:latest")
		testkit.Equal(t, c.want, got)
		testkit.Fails(t, err, c.cause)
	}
}

func TestBuildIsTriedAgainOnlyIfTheStoreLostSomething(t *testing.T) {
	const lost = "Error: checking if cached image exists: getting top layer info: layer not known\n"
	c := builddir.Dir{Dockerfile: testkit.Files{"Dockerfile": "FROM a"}.Dir(t) + "/Dockerfile"}
	for _, want := range []struct {
		said             string
		failures, builds int
		isBuilt          bool
	}{
		{lost, 1, 2, true},
		{"Error: preparing container for next step: creating build container: c628373d: image not known\n", 1, 2, true},
		{lost, 99, buildTries, false},
		{lost + "Error: building at STEP 2: exit status 1\n", 1, 1, false},
	} {
		client, builds := fake(t, map[string]answer{"build": {stderr: want.said, code: 125}}), 0
		answerAsGiven := launch
		launch = func(cmd *exec.Cmd) error {
			if slices.Contains(cmd.Args, "--tag") {
				if builds++; builds > want.failures {
					clear(client.answers)
				}
			}
			return answerAsGiven(cmd)
		}
		_, _, err := docker.Build(t.Context(), Build{Context: c, Name: "a"})
		testkit.Equal(t, fmt.Sprint(want.builds, want.isBuilt), fmt.Sprint(builds, err == nil))
	}
}

func TestFaultOfTheMachineGetsNoCureThatBlamesTheRecipe(t *testing.T) {
	amd64 := Client{Name: "docker", architecture: "amd64"}
	build := func() error {
		_, _, err := amd64.Build(t.Context(), Build{Context: builddir.Dir{Shown: "a/Dockerfile"}, Name: "a"})
		return err
	}
	run := func() error {
		result, err := amd64.Run(t.Context(), Spec{Image: "a"})
		if err == nil {
			_, err = Judge(result, ExitCodes{1})
		}
		return err
	}
	open := func() error {
		_, err := Open(t.Context(), "docker")
		return err
	}
	const emulate = "run it on such a machine, or set up emulation with QEMU"
	arm64 := answer{stdout: `[{"Architecture": "arm64"}]`}
	for name, c := range map[string]struct {
		do      func() error
		answers map[string]answer
		want    finding.Failure
	}{
		"a base image cannot be pulled": {
			build, map[string]answer{"build": {stderr: "no such host", code: 1}},
			finding.Fail("a/Dockerfile does not build", "", "no such host"),
		},
		"an image cannot be pulled": {
			run, map[string]answer{"create": {stderr: "no such host", code: 1}},
			finding.Fail("cannot get a container from a", "", "docker create: no such host"),
		},
		"an image for another processor exits": {
			run, map[string]answer{
				"start": {stderr: "exec format error", code: 1}, "container": inState("exited", 1), "image": arm64,
			},
			finding.Fail("exit code 1 came with no verdict line, and the image is for arm64", emulate,
				"exec format error"),
		},
		"an image for another processor does not start": {
			run, map[string]answer{"start": {code: 1}, "container": inState("created", 0), "image": arm64},
			finding.Fail("the program could not start, and the image is for arm64", emulate, ""),
		},
		"no right to the socket": {
			open, map[string]answer{"version": {stderr: "permission denied", code: 1}},
			finding.Fail("no container engine answers", "", "docker version: permission denied"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			fake(t, c.answers)
			testkit.Equal(t, c.want, finding.FailureOf(c.do()))
		})
	}
}

func TestClientIsKnownByWhatItSaysOfItsServer(t *testing.T) {
	const printed = "Client:\n Version: 28.2\n OS/Arch: darwin/arm64\n\nServer:\n Podman Engine:\n  Version: 5.8\n" +
		"  OS/Arch: linux/amd64\n"
	fake(t, map[string]answer{"version": {stdout: printed}})
	got, err := ask(t.Context(), "docker")
	testkit.Must(t, err)
	want := Client{Name: "docker", version: "Podman 5.8", architecture: "amd64", podmanServer: true}
	testkit.Equal(t, want, got, gocmp.AllowUnexported(Client{}))
}

func TestWhatIsSoughtIsFoundAboveTheTail(t *testing.T) {
	for want, start := range map[bool]answer{
		true:  {stderr: "tool 1.2\n" + strings.Repeat("noise\n", maxTail)},
		false: {stdout: "tool 1.3"},
	} {
		fake(t, map[string]answer{"start": start, "container": inState("exited", 0)})
		got, err := docker.Run(t.Context(), Spec{Image: "a", Sought: regexp.MustCompile(`1\.2`)})
		testkit.Must(t, err)
		testkit.Equal(t, want, got.HasSought)
	}
}

func TestBuildUsesTheCacheUnlessToldNotTo(t *testing.T) {
	c := builddir.Dir{Dockerfile: testkit.Files{"Dockerfile": "FROM a"}.Dir(t) + "/Dockerfile"}
	for _, noCache := range []bool{true, false} {
		client := fake(t, nil)
		_, _, err := docker.Build(t.Context(), Build{Context: c, Name: "a", NoCache: noCache})
		testkit.Must(t, err)
		testkit.Equal(t, noCache, slices.Contains(client.last["build"].Args, "--no-cache"))
	}
}
