//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// onBothEngines runs a test with Podman and with dockerd, each with a store of its own.
func onBothEngines(t *testing.T, test func(*testing.T, way)) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) way{"Podman": podmanOfItsOwn, "dockerd": dockerd} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

func TestImagesAndSnapshotsKeepSecrets(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w way) {
		root, slug, out := recipeTree(t), newSlug(t), t.TempDir()
		testkit.Write(t, root+"/.gitignore", "*.key\n*.log\n*.wasm")
		writeRecipe(t, root, 2, slug, "", testkit.Files{
			"Dockerfile":    "FROM " + w.load(t, image(t, "")) + "\nCOPY . /app\nCMD sh /app/run.sh",
			"run.sh":        "cd /app; echo $(busybox ls -A); env | grep _proxy; env >&2; " + showsBug,
			".env":          "",
			"a.key":         "",
			"a.log":         "",
			"a.wasm":        "",
			".npmrc":        "",
			"big.txt":       "",
			".dockerignore": "big.txt\n*.log",
		})
		w.env = append(w.env, "https_proxy=http://me:hunter2-secret@127.0.0.1:1")
		cmd := w.command("verdict", "run", "--engine", w.client, "--engine-arg=--env=https_proxy",
			"--confirm=1", "--write-snapshots", "--out", out)
		printed := testkit.Run(t, root, 0, cmd)
		testkit.Contains(t, snapshotIn(t, root, slug).Stdout,
			".dockerignore .npmrc Dockerfile a.wasm recipe.json run.sh\n", "http://me:***@")
		everything := fmt.Sprint(printed, snapshotIn(t, root, slug), testkit.Read(t, out, "report.json"))
		testkit.Equal(t, false, strings.Contains(everything, "hunter2"))
	})
}

func TestTwoPublishRunsOnOneEngine(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w way) {
		r, base, slug := newRegistry(t, &w), w.load(t, image(t, "")), newSlug(t)
		for round := range 2 {
			waits := map[string]func(int) testkit.Output{}
			for run := range 2 {
				root := recipeTree(t)
				writeContainer(t, root, slug, base, fmt.Sprint("echo ", round, run, "; ", showsBug))
				cmd := w.command("verdict", "publish", "--engine", w.client, "--tag=c1",
					"--image-prefix", r.host+"/o/n-")
				waits[root] = testkit.Start(t, root, cmd)
			}
			for _, wait := range waits {
				wait(0)
			}
			for root := range waits {
				s := snapshotIn(t, root, slug)
				cmd := w.command("verdict", "capture", "--engine", w.client, "--image", s.ImageDigest, "--pull=always")
				pulled := testkit.Run(t, "", 0, cmd)
				testkit.Equal(t, s.Stdout, decode[contract.Snapshot](t, pulled.Stdout).Stdout)
				_ = w.command(w.client, "rmi", s.ImageDigest).Run() // Podman may know it by its other name
			}
		}
	})
}

func TestPublishedImageHasItsLabelsAndIsReused(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w way) {
		const title = `"$HOME", isn't \ a=b`
		r, root, slug := newRegistry(t, &w), recipeTree(t), newSlug(t)
		writeContainer(t, root, slug, w.load(t, image(t, "")), showsBug)
		recipe := fmt.Sprintf(`{"schema_version": 1, "language": "c", "title": %q}`, title)
		testkit.Write(t, root+"/src/layer2_x/"+slug+"/recipe.json", recipe)
		sha, digests := commit(t, root), map[string]bool{}
		for range 2 { // the first run finds none, and builds it
			cmd := w.command("verdict", "publish", "--engine", w.client, "--tag=c1", "--changed-since=HEAD",
				"--image-prefix", r.host+"/o/n-")
			testkit.Run(t, root, 0, cmd)
			digests[snapshotIn(t, root, slug).ImageDigest] = true
		}
		name := r.host + "/o/n-" + slug
		testkit.Equal(t, map[string]bool{name + "@" + r.digest(t, slug, "latest"): true}, digests)
		inspected := w.run(t, "image", "inspect", "--format={{json .Config.Labels}}", name+":latest")
		labels := decode[map[string]string](t, inspected)
		w.run(t, "rmi", name+":latest")
		for key, want := range map[string]string{
			"title":         slug,
			"description":   title,
			"source":        "https://github.com/o/n",
			"revision":      sha,
			"version":       "c1",
			"documentation": "https://github.com/o/n/tree/main/src/layer2_x/" + slug,
			"url":           "https://o.github.io/n/repro/box/" + slug[len("box-"):] + "/",
		} {
			testkit.Equal(t, want, labels["org.opencontainers.image."+key])
		}
	})
}
