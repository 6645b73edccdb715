//go:build unix

// Bench times the commands as whole processes, each beside a yardstick.
// Run it from the root of the repository:
//
//	go run ./internal/bench [-suite generate] [-sizes 15,1000] [-tree DIR] [-peer COMMAND]
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/vivarium-tools/genindex/internal/git"
)

// A bench is one run of the benchmark.
type bench struct {
	work  string // holds the programs and the trees
	sizes []int
	tree  string
	peers []command

	base          string // a directory with the programs of another release, or ""
	hasGitignores bool   // each recipe has one
}

// A suite measures on trees of these sizes, unless others are asked for.
type suite struct {
	sizes string
	run   func(b *bench, root string, size int) error
}

var suites = map[string]suite{
	"generate": {"15,1000,10000,100000", (*bench).generate},
	"rejected": {"10000", (*bench).rejected},
	"lint":     {"1000,10000", (*bench).lint},
	"pages":    {"40,400", (*bench).pages},
	"pyodide":  {"8", (*bench).pyodide},
	"serve":    {"10000", (*bench).serve},
	"site":     {"1000,10000", (*bench).site},
	"stage":    {"10000", (*bench).stage},
}

func main() {
	log.SetFlags(0)
	var b bench
	name := flag.String("suite", "generate", "what to measure: "+strings.Join(slices.Sorted(maps.Keys(suites)), ", "))
	sizes := flag.String("sizes", "", "the numbers of recipes in the trees to make (default: the suite's own)")
	flag.StringVar(&b.tree, "tree", "", "also time generating a copy of the tree in `DIR`")
	flag.StringVar(&b.base, "base", "", "also time the programs of another release, which are in `DIR`")
	flag.BoolVar(&b.hasGitignores, "gitignores", false, "give each recipe a .gitignore, for lint, stage and serve")
	flag.Func("peer",
		"also time `COMMAND`, split at spaces and run in each tree's root; repeatable", func(s string) error {
			if strings.TrimSpace(s) == "" {
				return errors.New("empty command")
			}
			b.peers = append(b.peers, command{name: s, args: strings.Fields(s)})
			return nil
		})
	flag.Parse()
	s, ok := suites[*name]
	if !ok {
		log.Fatalf("bench: there is no suite %q", *name)
	}
	for size := range strings.SplitSeq(cmp.Or(*sizes, s.sizes), ",") {
		n, err := strconv.Atoi(size)
		if err != nil {
			log.Fatal("bench: -sizes: ", err)
		}
		b.sizes = append(b.sizes, n)
	}
	if err := b.run(s); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(s suite) (err error) {
	b.work, err = os.MkdirTemp("", "genindex-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.work)

	build := exec.Command("go", "build", "-o", b.work, "./cmd/...", "./internal/bench/floor")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr // as a release is
	if err := build.Run(); err != nil {
		return fmt.Errorf("building: %w", err)
	}
	fmt.Printf("%s %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	fmt.Println("| Tree | Command | Median | Times the first | Peak memory |\n| --- | --- | ---: | ---: | ---: |")
	if b.tree != "" {
		root := filepath.Join(b.work, "tree", filepath.Base(b.tree))
		if err := os.CopyFS(root, os.DirFS(b.tree)); err != nil {
			return err
		}
		if err := b.measureGenerate(root); err != nil {
			return err
		}
	}
	for _, size := range b.sizes {
		if err := s.run(b, filepath.Join(b.work, strconv.Itoa(size)), size); err != nil {
			return err
		}
	}
	return nil
}

// own returns a command line of one of the programs that were built.
func (b *bench) own(line string) command {
	args := strings.Fields(line)
	args[0] = filepath.Join(b.work, args[0])
	return command{name: line, args: args}
}

// withBase returns the commands, and after each of our own the same one of the other release, if there is one.
func (b *bench) withBase(commands ...command) (all []command) {
	for _, c := range commands {
		all = append(all, c)
		if b.base != "" && filepath.Dir(c.args[0]) == b.work && filepath.Base(c.args[0]) != "floor" {
			c.name += ", of the base"
			c.args = slices.Concat([]string{filepath.Join(b.base, filepath.Base(c.args[0]))}, c.args[1:])
			all = append(all, c)
		}
	}
	return all
}

// makeCheckout makes a whole tree, and commits it.
func (b *bench) makeCheckout(root string, size int) error {
	if err := makeTree(root, size, shape{whole: true, hasGitignores: b.hasGitignores}); err != nil {
		return err
	}
	for _, line := range []string{
		"init", "add src",
		"-c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit --no-gpg-sign -m tree",
	} {
		if _, err := git.Run(root, strings.Fields(line)...); err != nil {
			return err
		}
	}
	return nil
}
