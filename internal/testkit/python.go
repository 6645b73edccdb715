package testkit

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

// PythonIndex serves an index in which every package has the given releases, and points PIP_INDEX_URL at it.
func PythonIndex(t *testing.T, versions ...string) {
	t.Helper()
	var quoted, files []string
	for day, version := range versions {
		quoted = append(quoted, strconv.Quote(version))
		files = append(files,
			fmt.Sprintf(`{"filename": "a-%s.tar.gz", "upload-time": "2026-01-%02dT12:00:00Z"}`, version, day+1))
	}
	index := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"versions": [%s], "files": [%s]}`, strings.Join(quoted, ","), strings.Join(files, ","))
	}))
	t.Cleanup(index.Close)
	t.Setenv("PIP_INDEX_URL", index.URL)
}
