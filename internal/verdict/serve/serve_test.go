package serve_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

func TestServesOnlyWhatIsPublished(t *testing.T) {
	const dir = "src/layer1_x/a-1/"
	fsys := testkit.Files{
		dir + "README.md": "# T", dir + "index.html": "page", dir + "a.mjs": "", dir + "pkg/a b.wasm": "", dir + ".env": "", dir + "target/x": "",
		dir + "node_modules/x": "", "src/layer1_x/_shared/v.js": "", "src/layer1_x/_template/x": "", "src/layer1_x/package.json": "", "genindex.toml": "",
	}.FS()
	c, err := catalogue.Load(settings.Workspace{FS: fsys}.WithoutGitHub(), catalogue.Options{Site: true})
	testkit.Must(t, err)
	server, err := serve.Start(fsys, c.Site.Dirs)
	testkit.Must(t, err)
	defer server.Close()

	get := func(path, host string) string {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL("repro/a")+path, nil)
		testkit.Must(t, err)
		req.Host = host
		resp, err := http.DefaultClient.Do(req)
		testkit.Must(t, err)
		defer resp.Body.Close()
		return fmt.Sprint(resp.StatusCode, " ", resp.Header.Get("Content-Type"))
	}
	for path, want := range map[string]string{
		"1/": "200 text/html", "1": "200 text/html", "1/a.mjs": "200 text/javascript", "1/pkg/a%20b.wasm": "200 application/wasm", "_shared/v.js": "200 text/javascript",
		"1/.env": "404", "1/target/x": "404", "1/node_modules/x": "404", "1/pkg/": "404", "_template/x": "404", "package.json": "404",
		"1/../../../genindex.toml": "404", "1/..%2f..%2f..%2fgenindex.toml": "404",
	} {
		testkit.Contains(t, path+" "+get(path, ""), path+" "+want)
	}
	testkit.Contains(t, get("1/", "example.com"), "421")
}
