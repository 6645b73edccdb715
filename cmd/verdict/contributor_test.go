//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestFromAnEmptyDirectoryToAnIndex(t *testing.T) {
	t.Parallel()
	const neither = "neither the wrong result"
	for layer, c := range map[int]struct {
		file, reproduction string
		mistakes           map[string]string // that give no verdict, with what is said of each
	}{
		1: {"index.html", "return { result: 0.1 + 0.2, wrong: 0.30000000000000004, right: 0.3 };", map[string]string{
			"return { result: 1, wrong: 2, right: 3 };":                       neither,
			"return { actual: 1, wrong: 1, expected: 2 };":                    "must return { result, wrong, right }",
			"return { result: new Set([1]), wrong: new Set([2]), right: 1 };": "plain values",
			"return { , };": "SyntaxError",
		}},
		2: {"repro.sh", "result=1 wrong=1 right=2", map[string]string{"result=3 wrong=1 right=2": neither}},
	} {
		root, number := t.TempDir(), fmt.Sprint(os.Getpid(), layer)
		slug := "abacus-" + strings.ReplaceAll(number, " ", "")
		t.Cleanup(func() { _ = exec.Command("podman", "rmi", "localhost/verdict/"+slug).Run() }) // layer 1 has none
		line := fmt.Sprintf(`genindex new https://github.com/o/%s --layer %d --repo o/r --base %s --title '<b> "é"'`,
			strings.Replace(slug, "-", "/issues/", 1), layer, image(t, ""))
		made := testkit.Run(t, root, 0, shell(t, line))
		todo := regexp.MustCompile(`(?m)^(\S+/` + c.file + `):\d+:\d+: note: "TODO:"`).FindStringSubmatch(made.Stderr)
		if todo == nil || !strings.Contains(made.Stderr, "with 1 thing left to do") {
			t.Fatalf("want one spot in %s:\n%s", c.file, made.Stderr)
		}
		testkit.Contains(t, testkit.Run(t, root, 2, browsing(t, "run")).Stdout, "no-verdict", "TODO:")

		filled := regexp.MustCompile(`.*TODO:.*`).ReplaceAllString(testkit.Read(t, root, todo[1]), c.reproduction)
		testkit.Write(t, root+"/"+todo[1], filled)
		testkit.Run(t, root, 0, shell(t, "genindex lint --strict; verdict run --all-pages; genindex --strict"))
		index := testkit.Read(t, root, "docs/site/public/api/recipes.json")
		testkit.Contains(t, index, `"slug": "`+slug+`"`, `"title": "<b> \"é\""`, "https://o.github.io/r/")

		for mistake, mention := range c.mistakes {
			testkit.Write(t, root+"/"+todo[1], strings.Replace(filled, c.reproduction, mistake, 1))
			testkit.Contains(t, testkit.Run(t, root, 2, browsing(t, "run")).Stdout, "no-verdict", mention)
		}
	}
}

func TestServeShowsAnEditOnReload(t *testing.T) {
	t.Parallel()
	root := testkit.Copy(t, testkit.Repo("testdata/catalogue"))
	cmd := exec.Command("verdict", "serve", "--port=0", "--root", root)
	stdout, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	defer func() {
		testkit.Must(t, cmd.Process.Signal(os.Interrupt))
		testkit.Must(t, cmd.Wait())
	}()
	top, err := bufio.NewReader(stdout).ReadString('\n')
	testkit.Must(t, err)
	testkit.Contains(t, top, "http://127.0.0.1:", "/catalogue/\n")

	tab := newTab(t)
	do := func(script string) {
		_, err := tab.Evaluate(t.Context(), `setTimeout(() => `+script+`), ""`)
		testkit.Must(t, err)
	}
	testkit.Must(t, tab.Navigate(t.Context(), strings.TrimSpace(top)))
	waitForText(t, tab, "counter tears")
	do(`document.querySelector("a").click()`)
	waitForText(t, tab, "round(2.5) is 3")
	script := root + "/src/layer1_wasm/abacus-42/repro.js"
	testkit.Write(t, script, strings.Replace(testkit.Read(t, script), "`round(2.5) is", "`it is now", 1))
	do("location.reload()")
	waitForText(t, tab, "it is now 3")
}
