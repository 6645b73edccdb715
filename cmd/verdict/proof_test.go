//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
)

func roundtripOf(slug, status string) string {
	return fmt.Sprintf(`{"updated_at": "2026-01-31T12:00:00Z", "status": %q, "x-own": [1.5], `+
		`"schema_version": 1, "slug": %q, "upstream_issue": "https://example.com/"}`, status, slug)
}

// A proof writes a recipe whose original and branch give a verdict each, or for "fails" none.
// It returns the flag for the branch.
type proof func(t *testing.T, root, slug, original, branch string) string

func proveContainer(t *testing.T, root, slug, original, branch string) string {
	scripts := map[string]string{"reproduced": showsBug, "unreproduced": showsFix, "fails": "exit 2"}
	base, other := image(t, ""), t.TempDir()
	t.Cleanup(func() {
		_ = exec.Command("podman", "rmi", "localhost/verdict/"+slug+"/branch").Run() // there may be none
	})
	writeContainer(t, root, slug, base, scripts[original])
	writeContainer(t, other, slug, base, "# the branch\n"+scripts[branch])
	return "--branch-source=" + other + "/src/layer2_x/" + slug
}

func provePage(t *testing.T, root, slug, original, branch string) string {
	page := afterScript(t, 0, "unreproduced",
		`globalThis.v = (await import("../_shared/v.js")).v(await import("./code.js"))`,
		`= "unreproduced"`, `= globalThis.v ?? "unreproduced"`, `"abacus"`, `"box"`)
	testkit.Write(t, root+"/src/layer1_x/_shared/v.js", "export const v = (code) => code.default")
	writeRecipe(t, root, 1, slug, "", testkit.Files{"index.html": page, "code.js": "export default '" + original + "'"})
	other := t.TempDir()
	files := testkit.Files{"index.html": page, "code.js": "export default '" + branch + "' // the branch"}
	if branch == "fails" {
		delete(files, "code.js") // the original's may not stand in
	}
	writeRecipe(t, other, 1, slug, "", files)
	return "--branch-source=" + other + "/src/layer1_x/" + slug
}

func proveCandidate(t *testing.T, root, slug, original, branch string) string {
	page := afterScript(t, 0, original, "", `"abacus"`, `"box"`, "{ sum }", "{ fix_candidate: null }", "</script>", `
		await pause(300);
		const fixed = await fetch("wheels/manifest.json").then((r) => r.json()).catch(() => "unreproduced");
		__VIVARIUM_RESULT__ = { ...__VIVARIUM_RESULT__, result: { fix_candidate: { verdict: fixed } } };</script>`)
	files := testkit.Files{"wheels/manifest.json": `"` + branch + `"`, "index.html": page}
	if branch == "fails" {
		delete(files, "wheels/manifest.json")
	}
	writeRecipe(t, root, 1, slug, "", files)
	return "--fix-candidate"
}

func TestOnlyAFixThatWorksIsRecorded(t *testing.T) {
	t.Parallel()
	for way, w := range map[string]struct {
		prove       proof
		dir, source string
	}{
		"a container": {proveContainer, "layer2_x", "layer2-ghcr"},
		"a page":      {provePage, "layer1_x", "layer1-headless"},
		"a candidate": {proveCandidate, "layer1_x", "layer1-headless"},
	} {
		for _, c := range []struct {
			original, branch string
			code             int
			mention          string
		}{
			{"reproduced", "unreproduced", 0, "the index needs generating"},
			{"unreproduced", "unreproduced", 1, "this proves no fix"},
			{"reproduced", "fails", 2, "the branch has no verdict"},
		} {
			t.Run(fmt.Sprint(way, ", ", c.original, " and ", c.branch), func(t *testing.T) {
				t.Parallel()
				root, out, slug := recipeTree(t), t.TempDir(), newSlug(t)
				branch := w.prove(t, root, slug, c.original, c.branch)
				path := root + "/src/" + w.dir + "/" + slug + "/roundtrip.json"
				want := roundtripOf(slug, "verifying")
				testkit.Write(t, path, want)
				cmd := browsing(t, "compare", "--slug", slug, branch, "--out", out, "--record", "--confirm=1")
				printed := testkit.Run(t, root, c.code, cmd)
				testkit.Contains(t, printed.Stdout+printed.Stderr, c.mention)

				got := testkit.Read(t, path)
				if c.code == 0 {
					run := `{"verdict":%q,"captured_at":"NOW","source":"` + w.source + `"}`
					format := `{"updated_at":"NOW","status":"verified","x-own":[1.5],"schema_version":1,"slug":%q,` +
						`"upstream_issue":"https://example.com/",` +
						`"verdicts":{"unfixed":` + run + `,"fixed":` + run + "}}"
					want = fmt.Sprintf(format, slug, c.original, c.branch)
					testkit.Equal(t, false, strings.Contains(got, "2026-01-31"))
					compact := strings.Join(strings.Fields(got), "")
					got = regexp.MustCompile(`\d{4}-[^"]*Z`).ReplaceAllString(compact, "NOW")
				}
				testkit.Equal(t, want, got)
				if c.code == 2 {
					testkit.Equal(t, nil, testkit.Names(t, out))
					return
				}
				verdicts := map[string]string{compare.OriginalFile: c.original, compare.BranchFile: c.branch}
				for name, want := range verdicts {
					var s contract.Snapshot
					testkit.Must(t, schema.Snapshot.Decode(name, []byte(testkit.Read(t, out, name)), &s))
					outcome := fmt.Sprint(string(s.Verdict), s.ExitCode == 0)
					testkit.Equal(t, fmt.Sprint(want, want == "reproduced"), outcome)
					isOfPage := strings.HasPrefix(s.ImageTag, "layer1:"+slug+":") && s.ImageDigest == ""
					testkit.Equal(t, w.dir == "layer1_x", isOfPage)
				}
			})
		}
	}
}

func TestRecordChecksItsFileFirst(t *testing.T) {
	t.Parallel()
	root, slug := recipeTree(t), newSlug(t)
	path := root + "/src/layer1_x/" + slug + "/roundtrip.json"
	branch := proveCandidate(t, root, slug, "reproduced", "unreproduced")
	args := []string{"compare", "--slug", slug, branch, "--out=bundle", "--record", "--confirm=1"}
	refuses := func(mention string) {
		out := testkit.Run(t, root, 2, exec.Command("verdict", append(args, "--browser=/absent")...))
		testkit.Contains(t, out.Stderr, mention)
	}
	refuses("needs the issue")
	testkit.Write(t, path, roundtripOf(slug, "almost"))
	refuses(`"status" must be`)
	testkit.Write(t, path, strings.Replace(roundtripOf(slug, "draft"), "1.5", "12345678901234567890", 1))
	refuses("rounded-number")

	testkit.Write(t, path, roundtripOf(slug, "upstream_open")+"\r\n")
	testkit.Run(t, root, 0, browsing(t, args...))
	testkit.Contains(t, testkit.Read(t, path), "\"upstream_open\",\r\n", `"fixed"`)
}

func TestFixCandidateThatNeverComes(t *testing.T) {
	t.Parallel()
	root := recipeTree(t)
	writeRecipe(t, root, 1, "abacus-1", "", testkit.Files{"index.html": conforming(t)})
	page := afterScript(t, 2, "reproduced", `setTimeout(() => fetch("wheels/manifest.json"), 100)`)
	writeRecipe(t, root, 1, "abacus-2", "", testkit.Files{"index.html": page})
	cmd := browsing(t, "compare", "--slug=abacus-1", "--fix-candidate", "--out=o", "--timeout=10s")
	testkit.Contains(t, testkit.Run(t, root, 2, cmd).Stderr, "timed out", "no verdict in result.fix_candidate")
	cmd = browsing(t, "compare", "--slug=abacus-2", "--fix-candidate", "--out=o")
	testkit.Contains(t, testkit.Run(t, root, 2, cmd).Stderr,
		"abacus-2/wheels/manifest.json is missing", "the page has given no")
}

func TestProvingAFixAsTheManualSays(t *testing.T) {
	t.Parallel()
	root := t.TempDir() + "/tree"
	testkit.Must(t, os.CopyFS(root, os.DirFS(testkit.Repo("testdata/catalogue"))))
	testkit.Run(t, root, 0, shell(t, testkit.Example(t, "docs/proving-a-fix.md", "sh", "--branch-source")))
	testkit.Contains(t, testkit.Read(t, root, "docs/site/public/api/recipes.json"), `"status": "verified"`)
}

func TestAnotherProjectAsTheManualSays(t *testing.T) {
	t.Parallel()
	const guide = "docs/your-project.md"
	slug := newSlug(t)
	declared := strings.ReplaceAll(testkit.Example(t, guide, "toml", ""), `"abacus-42"`, `"`+slug+`"`)
	outside := file(t, "Dockerfile", "FROM scratch")
	root := testkit.Files{
		".vivarium/manifest.toml": declared, "repro/run.sh": "echo built here; " + showsBug, "linked": "-> " + outside,
		"repro/Dockerfile": "FROM " + image(t, "") + "\nCOPY run.sh /\nCMD sh /run.sh",
	}.Dir(t)
	testkit.Contains(t, testkit.Run(t, root, 0, shell(t, testkit.Example(t, guide, "sh", ""))).Stdout, `"built here\n"`)
	out := testkit.Run(t, root+"/repro", 2, exec.Command("verdict", "run"))
	testkit.Contains(t, out.Stderr, "no catalogue", "--manifest ../.vivarium/manifest.toml", guide)

	r := newActions(t, "")
	r.workspace = root
	inputs := testkit.Inputs{"manifest": ".vivarium/manifest.toml", "build": "true", "timeout_minutes": "2"}
	r.run(t, 0, consumer, "verdict", inputs)

	for path, mention := range map[string]string{
		"../x":   "leads out",
		outside:  "leads out",
		"linked": "leads out",
		"absent": "is not in",
		"repro":  "is a directory",
	} {
		testkit.Write(t, root+"/.vivarium/manifest.toml", strings.Replace(declared, "repro/Dockerfile", path, 1))
		cmd := exec.Command("verdict", "capture", "--manifest=.vivarium/manifest.toml", "--build")
		testkit.Contains(t, testkit.Run(t, root, 2, cmd).Stderr, mention)
	}
}
