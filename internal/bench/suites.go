//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

func (b *bench) generate(root string, size int) error {
	if err := makeTree(root, size, shape{}); err != nil {
		return err
	}
	return b.measureGenerate(root)
}

func (b *bench) measureGenerate(root string) error {
	commands := []command{b.own("floor"), b.own("genindex --strict").onStale(), b.own("genindex check --strict")}
	for _, peer := range b.peers {
		commands = append(commands, peer.onStale())
	}
	return measure(root, minRounds, b.withBase(commands...)...)
}

// rejected has the tree's schema refuse one entry.
func (b *bench) rejected(root string, size int) error {
	builtin, err := os.ReadFile("internal/format/schema/builtin/recipes.schema.json")
	if err != nil {
		return err
	}
	own := bytes.Replace(builtin, []byte(`"project": {`), []byte(`"project": { "not": { "const": "refused" },`), 1)
	if err := makeTree(root, size, shape{}); err != nil {
		return err
	}
	if err := disk.Write(disk.File{Path: filepath.Join(root, schema.Index.SchemaPath()), Data: own}); err != nil {
		return err
	}
	refused := b.own("genindex --override project0-0=refused")
	refused.exit = 1
	return measure(root, minRounds, b.own("genindex").onStale(), refused)
}

func (b *bench) lint(root string, size int) error {
	if err := b.makeCheckout(root, size); err != nil {
		return err
	}
	return measure(root, minRounds, b.withBase(b.own("genindex lint --strict"))...)
}

func (b *bench) stage(root string, size int) error {
	if err := b.makeCheckout(root, size); err != nil {
		return err
	}
	again := b.own("genindex stage site")
	again.name += ", all current"
	copyAll := command{name: "cp -R src site", args: []string{"cp", "-R", "src", "site"}}
	return measure(root, 5, b.withBase(copyAll.onEmptySite(), b.own("genindex stage site").onEmptySite(), again)...)
}

func (b *bench) site(root string, size int) error {
	if err := b.makeCheckout(root, size); err != nil {
		return err
	}
	return measure(root, 5, b.own("genindex stage site").onEmptySite(), b.own("genindex site site").onEmptySite())
}

// onEmptySite sets the last site aside before each run. Removing it would slow the file system for the next.
func (c command) onEmptySite() command {
	c.before = func(root string) error {
		aside := filepath.Join(root, fmt.Sprint("site", time.Now().UnixNano()))
		_ = os.Rename(filepath.Join(root, "site"), aside) // there is none at first
		syscall.Sync()
		return nil
	}
	return c
}
