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

// listed is what a test asks of a listing.
type listed struct {
	Lines   []string
	Shape   Shape
	LeftOut []LeftOut
}

func list(t *testing.T, s Source, pinned string) listed {
	t.Helper()
	l, err := s.Releases(t.Context(), pinned)
	testkit.Must(t, err)
	return listed{drawing(l.Tree), l.Shape, l.LeftOut}
}

func refuses(t *testing.T, s Source, pinned string, parts ...string) {
	t.Helper()
	_, err := s.Releases(t.Context(), pinned)
	if err == nil {
		t.Fatalf("%+v is not refused", s)
	}
	testkit.Contains(t, err.Error()+strings.Join(finding.FailureOf(err).Evidence, "\n"), parts...)
}

func serving(t *testing.T, handler http.HandlerFunc) (host string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestPyPI(t *testing.T) {
	const page = `{"versions": [
		"2.10", "2.9.0.post0", "2.9.0", "3.0rc1", "2.0.dev9429", "2.8", "2.7", "2.7.1", "2.6", "1!0.1", "2.11$(x)"
	], "files": [
		{"filename": "date_util-2.7-py3-none-any.whl", "yanked": true, "upload-time": "2020-01-01T00:00:00.5Z"},
		{"filename": "date-util-2.7.tar.gz", "yanked": false, "upload-time": "2029-01-01T00:00:00Z"},
		{"filename": "date_util-2.8-py3-none-any.whl", "yanked": "a reason", "upload-time": "2021-01-01T00:00:00Z"},
		{"filename": "date-util-2.8.0.tar.gz", "yanked": true},
		{"filename": "Date.Util-2.9.zip", "upload-time": "2022-01-01T00:00:00Z"},
		{"filename": "date_util-2.7.1-py2.7.egg", "upload-time": "2023-01-01T00:00:00Z"},
		{"filename": "date_util-2.9.0.post0.tar.gz", "upload-time": "2024-01-01T00:00:00Z"},
		{"filename": "date_util-2.10.tar.gz", "upload-time": "2025-01-01T00:00:00Z"},
		{"filename": "date_util-1!0.1.tar.gz", "upload-time": "2026-01-01T00:00:00Z"},
		{"filename": "date-util-2.0-dev-9429.tar.gz"}, {"filename": "date_util-3.0rc1.tar.gz"},
		{"filename": "date_util-2.11$(x).tar.gz"}
	]}`
	host := serving(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/simple/html/" || !strings.Contains(r.Header.Get("Accept"), "v1+json"):
			fmt.Fprint(w, "<html>")
		case r.URL.Path == "/simple/date-util/":
			fmt.Fprint(w, page)
		default:
			http.NotFound(w, r)
		}
	})
	t.Setenv("PIP_INDEX_URL", "http://me:secret@"+host+"/simple/")
	source := Source{From: "pypi:Date_Util"}
	testkit.Equal(t, listed{[]string{"2.7 2.9.0 2.9.0.post0 2.10 1!0.1", "2.7: 2.7.1"}, ByDate, []LeftOut{
		{"yanked", []string{"2.8"}}, {"without a file", []string{"2.6"}},
		{"a pre-release", []string{"3.0rc1", "2.0.dev9429"}}, {"no version that can be ordered", []string{"2.11$(x)"}},
	}}, list(t, source, "2.9.0.post0"))
	testkit.Contains(t, list(t, source, "2.8.0").Lines[0], "2.7 2.8.0 2.9.0")
	refuses(t, source, "9.0", "does not list the pinned version")
	refuses(t, source, "x", "does not list the pinned version")
	refuses(t, Source{From: "pypi:html"}, "1", "name the releases with --list")
	refuses(t, Source{From: "pypi:none"}, "1", "http://"+host+"/simple/none/: status 404")
}

func TestNPM(t *testing.T) {
	const many = `{"versions": ["1.10.0", "1.2.0", "2.0.0-beta.1", "1.9.0", "1.2.1", "27.0.1"],
		"dist-tags": {"latest": "1.10.0"}, "time": {"unpublished": {}, "1.2.0": "2020-01-01T00:00:00.000Z",
		"1.9.0": "2021-01-01T00:00:00Z", "1.10.0": "2022-01-01T00:00:00Z", "1.2.1": "2023-01-01T00:00:00Z"}}`
	bin := t.TempDir()
	testkit.Script(t, bin+"/npm", `case $5 in
		many) echo '`+many+`' ;;
		wrapped) echo '[{"versions": [["1.2.0", "1.3.0"]]}]' ;;
		one) echo '{"versions": "1.2.0"}' ;;
		*) echo "npm error 404" >&2; exit 1 ;;
	esac`)
	t.Setenv("PATH", bin)
	testkit.Equal(t, listed{[]string{"1.2.0 1.9.0 1.10.0", "1.2.0: 1.2.1"}, ByDate, []LeftOut{
		{"a pre-release", []string{"2.0.0-beta.1"}}, {"higher than the registry's latest", []string{"27.0.1"}},
	}}, list(t, Source{From: "npm:many"}, "1.9.0"))
	testkit.Equal(t, listed{Lines: []string{"1.2.0 1.3.0"}, Shape: Undated},
		list(t, Source{From: "npm:wrapped"}, "1.2.0"))
	testkit.Equal(t, listed{Lines: []string{"1.2.0"}, Shape: Undated}, list(t, Source{From: "npm:one"}, "1.2.0"))
	testkit.Equal(t, []string{"1.2.1 1.9.0"},
		list(t, Source{From: "npm:many", Since: "1.2.1", Until: "1.9"}, "1.9.0").Lines)
	refuses(t, Source{From: "npm:many", Until: "1.2"}, "1.9.0", "is not between")
	refuses(t, Source{From: "npm:many", Since: "last year"}, "1.9.0", "take a version")
	refuses(t, Source{From: "npm:none"}, "1.2.0", "cannot list the releases of npm:none", "npm error 404")
}

func TestTagsArePagedAndMustFitThePin(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	host := serving(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("last") == "" {
			w.Header().Set("Link", `</v2/node/tags/list?last=9>; rel="next"`)
			fmt.Fprint(w, `{"tags": ["10-slim", "26", "26-slim", "26.1-slim", "3.9", "3.19", "4.0", "9-slim"]}`)
		} else {
			fmt.Fprint(w, `{"tags": ["27-slim", "27-slim-x", "latest", "lts-slim", "v1-slim"]}`)
		}
	})
	slim := Source{From: "image:" + host + "/node", Pin: host + "/node:{}-slim"}
	testkit.Equal(t, listed{Lines: []string{"9 10 26 27"}, Shape: ByNumbers}, list(t, slim, "26"))
	bare := Source{From: "image:" + host + "/node", Pin: "ARG NODE={}"}
	testkit.Equal(t, []string{"3.9 4.0", "3.9: 3.19"}, list(t, bare, "3.19").Lines)
}

func TestList(t *testing.T) {
	testkit.Equal(t, listed{Lines: []string{"b 1 a"}}, list(t, Source{List: []string{"b", "1", "a"}}, "1"))
	testkit.Equal(t, listed{Lines: []string{"1 a"}}, list(t, Source{List: []string{"b", "1", "a"}, Since: "1"}, "1"))
	refuses(t, Source{List: []string{"1", "$(x)"}}, "1", "cannot take")
	refuses(t, Source{List: []string{"1", "1"}}, "1", "cannot take")
	refuses(t, Source{List: []string{"2"}}, "1", "--list lacks 1")
}
