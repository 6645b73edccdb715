package versions

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func releases(t *testing.T, s Source, pinned string) string {
	t.Helper()
	list, err := s.Releases(t.Context(), pinned)
	if err != nil {
		return fmt.Sprint(finding.FailureOf(err).Error(), finding.FailureOf(err).Evidence)
	}
	return strings.Join(list, " ")
}

func serving(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestPyPI(t *testing.T) {
	host := serving(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/simple/html/" || !strings.Contains(r.Header.Get("Accept"), "v1+json"):
			fmt.Fprint(w, "<html>")
		case r.URL.Path != "/simple/date-util/":
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, `{"versions": [
				"2.10", "2.9.0.post0", "2.9.0", "3.0rc1", "3.0.dev1", "2.8", "2.7", "2.6", "1!0.1", "2.11$(x)"
			], "files": [
				{"filename": "date_util-2.8-py3-none-any.whl", "yanked": "a reason"},
				{"filename": "date-util-2.8.0.tar.gz", "yanked": true},
				{"filename": "date_util-2.7-py3-none-any.whl", "yanked": true},
				{"filename": "date-util-2.7.tar.gz", "yanked": false}
			]}`)
		}
	})
	t.Setenv("PIP_INDEX_URL", "http://me:secret@"+host+"/simple/")
	testkit.Equal(t, "2.6 2.7 2.9.0 2.9.0.post0 2.10", releases(t, Source{From: "pypi:Date_Util"}, "2.9.0.post0"))
	testkit.Equal(t, "2.6 2.7 2.8 2.9.0 2.9.0.post0 2.10", releases(t, Source{From: "pypi:date.util"}, "2.8"))
	testkit.Contains(t, releases(t, Source{From: "pypi:date-util"}, "9.0"), "does not list the pinned version")
	testkit.Contains(t, releases(t, Source{From: "pypi:date-util"}, "x"), "does not list the pinned version")
	testkit.Contains(t, releases(t, Source{From: "pypi:html"}, "1"), "does not answer in JSON")
	testkit.Contains(t, releases(t, Source{From: "pypi:none"}, "1"), "http://"+host+"/simple/none/: status 404")
}

func TestNPM(t *testing.T) {
	bin := t.TempDir()
	testkit.Script(t, bin+"/npm", `case $4 in
		many) echo '["1.10.0", "1.2.0", "2.0.0-beta.1", "1.9.0"]' ;;
		one) echo '"1.2.0"' ;;
		*) echo "npm error 404" >&2; exit 1 ;;
	esac`)
	t.Setenv("PATH", bin)
	testkit.Equal(t, "1.2.0 1.9.0 1.10.0", releases(t, Source{From: "npm:many"}, "1.9.0"))
	testkit.Equal(t, "1.2.0", releases(t, Source{From: "npm:one"}, "1.2.0"))
	testkit.Contains(t, releases(t, Source{From: "npm:none"}, "1.2.0"),
		"cannot list the releases of npm:none", "npm error 404")
}

func TestTagsArePagedAndMustFitThePin(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	host := serving(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("last") == "" {
			w.Header().Set("Link", `</v2/node/tags/list?last=9>; rel="next"`)
			fmt.Fprint(w, `{"tags": ["10-slim", "26", "26-slim", "26.1-slim", "3.9", "3.19", "9-slim"]}`)
		} else {
			fmt.Fprint(w, `{"tags": ["27-slim", "27-slim-x", "latest", "lts-slim", "v1-slim"]}`)
		}
	})
	slim := Source{From: "image:" + host + "/node", Pin: host + "/node:{}-slim"}
	testkit.Equal(t, "9 10 26 27", releases(t, slim, "26"))
	testkit.Equal(t, "3.9 3.19", releases(t, Source{From: "image:" + host + "/node", Pin: "ARG NODE={}"}, "3.19"))
}

func TestList(t *testing.T) {
	for list, want := range map[string]string{
		"b 1 a":  "b 1 a",
		"1 $(x)": "cannot take",
		"1 1":    "cannot take",
		"2":      "lacks the pinned version",
	} {
		testkit.Contains(t, releases(t, Source{List: strings.Fields(list)}, "1"), want)
	}
}
