//go:build unix

// Bench times genindex against the floor, a program that only reads the files.
// Run it from the root of the repository:
//
//	go run ./internal/bench [-sizes 15,1000] [-tree DIR] [-peer COMMAND]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

func main() {
	log.SetFlags(0)
	sizes := flag.String("sizes", "15,1000,10000,100000", "the numbers of recipes in the trees to make")
	tree := flag.String("tree", "", "also time a copy of the tree in `DIR`")
	var peers []string
	flag.Func("peer", "also time `COMMAND`, split at spaces and run in each tree's root; repeatable", func(s string) error {
		if strings.TrimSpace(s) == "" {
			return errors.New("empty command")
		}
		peers = append(peers, s)
		return nil
	})
	flag.Parse()
	if err := run(*sizes, *tree, peers); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(sizes, tree string, peers []string) error {
	work, err := os.MkdirTemp("", "genindex-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	build := exec.Command("go", "build", "-o", work, "./cmd/genindex", "./internal/bench/floor")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr // as a release is
	if err := build.Run(); err != nil {
		return fmt.Errorf("building: %w", err)
	}
	genindex := filepath.Join(work, "genindex")
	commands := []command{
		{name: "floor", args: []string{filepath.Join(work, "floor")}},
		{name: "genindex", args: []string{genindex, "--strict"}, writes: true},
		{name: "genindex check", args: []string{genindex, "check", "--strict"}},
	}
	for _, peer := range peers {
		commands = append(commands, command{name: peer, args: strings.Fields(peer), writes: true})
	}

	fmt.Printf("%s %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	fmt.Println("| Tree | Command | Median | Times the floor | Peak memory |\n| --- | --- | ---: | ---: | ---: |")
	if tree != "" {
		root := filepath.Join(work, "copy")
		if err := os.CopyFS(root, os.DirFS(tree)); err != nil {
			return err
		}
		if err := measure(filepath.Base(tree), root, commands); err != nil {
			return err
		}
	}
	for size := range strings.FieldsFuncSeq(sizes, func(r rune) bool { return r == ',' }) {
		n, err := strconv.Atoi(size)
		if err != nil {
			return fmt.Errorf("-sizes: %w", err)
		}
		root := filepath.Join(work, size)
		if err := makeTree(root, n); err != nil {
			return err
		}
		if err := measure(size, root, commands); err != nil {
			return err
		}
	}
	return nil
}
