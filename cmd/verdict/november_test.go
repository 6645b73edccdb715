//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestAllPagesWaitsForThePaneOfAFix(t *testing.T) {
	t.Parallel()
	root, out := recipeTree(t), t.TempDir()
	const pane = `<pre id="output-fix" data-fix-status="pending">Waiting</pre>`
	const fillPane = `setTimeout(() => document.getElementById("output-fix").dataset.fixStatus = "ok", 1500)`
	for n, script := range []string{fillPane, ""} {
		page := afterScript(t, n+1, "reproduced", script) + pane
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n+1), "", testkit.Files{"index.html": page})
	}
	testkit.Run(t, root, 0, browsing(t, "run"))
	testkit.Run(t, root, 1, browsing(t, "run", "--all-pages", "--timeout=20s", "--out", out))
	got := rows(t, out)
	testkit.Equal(t, "as-expected broken", got[0].Status+" "+got[1].Status)
	testkit.Contains(t, got[1].Message, "#output-fix")
}

func TestFixCandidateOfAPageWithGuests(t *testing.T) {
	t.Parallel()
	for result, want := range map[string]struct {
		code    int
		mention string
	}{
		`fix_candidate: { reproduced: false, corrected: true }`: {0, "unreproduced"},
		`fix_candidate: null, fix_error: "no ELF"`:              {2, "no ELF"},
	} {
		root := recipeTree(t)
		testkit.Write(t, root+"/src/layer1_x/formicarium.pin.json", "{}")
		guests := `, "expected_runtime": "formicarium", "guests": [` +
			testkit.Guest("baseline", true) + "," + testkit.Guest("fix", true) + "]"
		page := conforming(t,
			`name: "browser"`, `name: "formicarium"`,
			"{ sum }", "{ baseline: { reproduced: true, corrected: false }, "+result+" }")
		writeRecipe(t, root, 1, "abacus-1", guests, testkit.Files{"index.html": page})
		cmd := browsing(t, "compare", "--slug=abacus-1", "--fix-candidate", "--confirm=2", "--out=o", "--timeout=1m")
		out := testkit.Run(t, root, want.code, cmd)
		testkit.Contains(t, out.Stderr, want.mention)
	}
}

func TestBrowsersTakeALongTMPDIRAndAProxy(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T, _, flag string) {
		long, seen := filepath.Join(t.TempDir(), strings.Repeat("long", 30)), new(atomic.Int32)
		testkit.Must(t, os.Mkdir(long, 0o777))
		page := conforming(t)
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			entries, _ := os.ReadDir(long) // the test fails if there are none
			seen.Store(int32(len(entries)))
			fmt.Fprint(w, page)
		}))
		defer site.Close()
		cmd := browsing(t, "page", flag, site.URL, "--timeout=2m")
		cmd.Env = append(cmd.Env, "TMPDIR="+long)
		testkit.Run(t, "", 0, cmd)
		testkit.Equal(t, "true []", fmt.Sprint(seen.Load() > 0, testkit.Names(t, long)))
	})
}

func TestFirefoxAsksNoServiceOfMozillas(t *testing.T) {
	t.Parallel()
	needFirefox(t)
	asked := make(chan string, 100)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Host
		w.WriteHeader(http.StatusBadGateway)
	}))
	cmd := browsing(t, "page", "--browser=firefox", servePage(t, afterScript(t, 1, "reproduced", "await pause(8000)")))
	cmd.Env = append(cmd.Env, "http_proxy="+proxy.URL, "https_proxy="+proxy.URL)
	testkit.Run(t, "", 0, cmd)
	proxy.Close()
	close(asked)
	for host := range asked {
		t.Errorf("it has asked for %s", host)
	}
}

func needFirefox(t *testing.T) {
	t.Helper()
	testkit.Long(t)
	if _, err := exec.LookPath("firefox"); err != nil {
		testkit.Need(t, "firefox-esr")
	}
}
