//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// A registry is a real one on loopback, behind a gate that a test may use to spoil requests.
type registry struct {
	host string
	gate atomic.Pointer[func(http.ResponseWriter, *http.Request) (answered bool)]
}

// newRegistry starts one, and lets the way's engine reach it.
func newRegistry(t *testing.T, w *way) *registry {
	t.Helper()
	behind, err := url.Parse(closedPort())
	testkit.Must(t, err)
	config := fmt.Sprintf("version: 0.1\n"+
		"storage: {filesystem: {rootdirectory: %s}}\n"+
		"http: {addr: %q, relativeurls: true}\n", t.TempDir(), behind.Host)
	testkit.Start(t, "", exec.Command(testkit.Need(t, "docker-registry"), "serve", file(t, "config.yml", config)))

	r, proxy := new(registry), httputil.NewSingleHostReverseProxy(behind)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if gate := r.gate.Load(); gate == nil || !(*gate)(w, req) {
			proxy.ServeHTTP(w, req)
		}
	}))
	t.Cleanup(front.Close)
	r.host = front.Listener.Addr().String()
	eventually(t, func() bool { return r.head(t, "/v2/").StatusCode == http.StatusOK })
	registries := file(t, "registries.conf", "[[registry]]\nlocation = '"+r.host+"'\ninsecure = true")
	w.env = append(w.env, "CONTAINERS_REGISTRIES_CONF="+registries)
	return r
}

func (r *registry) setGate(gate func(http.ResponseWriter, *http.Request) bool) { r.gate.Store(&gate) }

type answer struct {
	StatusCode int
	Digest     string
}

func (r *registry) head(t *testing.T, path string) answer {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodHead, "http://"+r.host+path, nil)
	testkit.Must(t, err)
	req.Header.Set("Accept",
		"application/vnd.docker.distribution.manifest.v2+json, application/vnd.oci.image.manifest.v1+json")
	resp, err := http.DefaultClient.Do(req)
	testkit.Must(t, err)
	defer resp.Body.Close()
	return answer{resp.StatusCode, resp.Header.Get("Docker-Content-Digest")}
}

// digest returns what a tag of a recipe's image resolves to, or "".
func (r *registry) digest(t *testing.T, slug, tag string) string {
	t.Helper()
	return r.head(t, "/v2/o/n-"+slug+"/manifests/"+tag).Digest
}

func snapshotIn(t *testing.T, root, slug string) contract.Snapshot {
	t.Helper()
	return decode[contract.Snapshot](t, testkit.Read(t, root, "src/layer2_x", slug, "verdict.json"))
}

func TestPublish(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) way{"Podman": plainPodman, "dockerd": dockerd} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, root := open(t), recipeTree(t)
			r, base := newRegistry(t, &w), w.load(t, image(t, ""))
			testkit.Write(t, root+"/genindex.toml", "image_prefix = '"+r.host+"/o/n-'")
			publish := func(args ...string) *exec.Cmd {
				return w.command("verdict", append([]string{"publish", "--engine", w.client}, args...)...)
			}
			live, fixed, broken := newSlug(t), newSlug(t), newSlug(t)
			writeContainer(t, root, live, base, showsBug)
			writeContainer(t, root, fixed, base, showsFix)
			writeRecipe(t, root, 2, broken, "", testkit.Files{"Dockerfile": "FROM " + base + "\nCOPY absent /"})
			writeRecipe(t, root, 1, "page-1", "", testkit.Files{})

			testkit.Contains(t, testkit.Run(t, root, 2, publish("--tag=c1", "--tag=v1", "--confirm=1")).Stderr,
				"1 recipe could not be published", "warning: "+fixed+" is published as unreproduced")
			files := testkit.Names(t, root+"/src/layer2_x/"+broken)
			testkit.Equal(t, "[Dockerfile recipe.json] ", fmt.Sprint(files, " ", r.digest(t, broken, "latest")))
			for slug, want := range map[string]string{live: "reproduced", fixed: "unreproduced"} {
				s, name := snapshotIn(t, root, slug), r.host+"/o/n-"+slug
				testkit.Equal(t, want+" "+name+":c1", string(s.Verdict)+" "+s.ImageTag)
				for _, tag := range []string{"c1", "v1", "latest"} {
					testkit.Equal(t, s.ImageDigest, name+"@"+r.digest(t, slug, tag))
				}
				testkit.Run(t, "", 0, w.command("verdict", "capture", "--engine", w.client,
					"--image", s.ImageDigest, "--pull=always", "--expect", want))
				_ = w.command(w.client, "rmi", s.ImageDigest).Run() // Podman may know it by its other name
			}

			again := publish("--tag=c1", live, fixed, "--out=reports", "--confirm=1")
			again.Env = append(again.Env, "GITHUB_ACTIONS=true")
			out := testkit.Run(t, root, 0, again)
			testkit.Contains(t, out.Stdout, "\n::warning file=src/layer2_x/"+fixed+"/recipe.json::")
			testkit.Contains(t, testkit.Read(t, root, "reports/junit.xml"), `tests="2" failures="0"`)

			writeContainer(t, root, live, base, "echo changed; "+showsBug)
			testFailedPushes(t, r, root, live, publish)

			testkit.Run(t, root, 0, publish("--tag=c9", "--no-push", live))
			id := w.run(t, "image", "inspect", "--format={{.Id}}", "localhost/verdict/"+live)
			id = strings.TrimPrefix(id, "sha256:")
			testkit.Equal(t, "sha256:"+id+" ", snapshotIn(t, root, live).ImageDigest+" "+r.digest(t, live, "c9"))
		})
	}
}

// testFailedPushes takes a recipe that has been published, and has changed since.
func testFailedPushes(t *testing.T, r *registry, root, slug string, publish func(...string) *exec.Cmd) {
	before, latest := snapshotIn(t, root, slug), r.digest(t, slug, "latest")
	nothingMoved := func() {
		t.Helper()
		r.gate.Store(nil)
		testkit.Equal(t, before, snapshotIn(t, root, slug))
		testkit.Equal(t, latest, r.digest(t, slug, "latest"))
	}

	down := strings.TrimPrefix(closedPort(), "http://")
	out := testkit.Run(t, root, 2, publish("--tag=c2", "--image-prefix", down+"/o/n-", slug))
	testkit.Contains(t, out.Stdout, "in 3 tries")
	nothingMoved()

	r.setGate(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = w.Write([]byte(`{"errors": [{"code": "UNAUTHORIZED", "message": "authentication required"}]}`))
		return true
	})
	testkit.Contains(t, testkit.Run(t, root, 2, publish("--tag=c2", slug)).Stdout, " login "+r.host)
	nothingMoved()

	// The first push is done once the second names its tag.
	between, released := make(chan struct{}, 100), make(chan struct{})
	r.setGate(func(w http.ResponseWriter, req *http.Request) bool {
		if req.Method != http.MethodPut || !strings.HasSuffix(req.URL.Path, "/latest") {
			return false
		}
		between <- struct{}{}
		<-released
		w.WriteHeader(http.StatusBadRequest)
		return true
	})
	cmd := publish("--tag=c3", slug)
	wait := testkit.Start(t, root, cmd)
	eventually(t, func() bool { return len(between) > 0 })
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	testkit.Contains(t, wait(2).Stdout, "interrupted", "the tag may have moved")
	close(released)
	nothingMoved()
	testkit.Contains(t, r.digest(t, slug, "c3"), "sha256:")

	var greetings atomic.Int32
	r.setGate(func(_ http.ResponseWriter, req *http.Request) bool {
		// The connection breaks in the first try.
		if strings.HasSuffix(req.URL.Path, "/v2/") && req.Method == http.MethodGet && greetings.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		return false
	})
	testkit.Run(t, root, 0, publish("--tag=c4", slug))
	namesLatest := strings.HasSuffix(snapshotIn(t, root, slug).ImageDigest, "@"+r.digest(t, slug, "latest"))
	testkit.Equal(t, true, namesLatest && r.digest(t, slug, "latest") != latest)
}
