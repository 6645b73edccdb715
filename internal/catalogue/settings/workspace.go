package settings

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A Workspace is where a command works, and with what settings.
type Workspace struct {
	WorkDir string // absolute and link-free, as Root is
	Root    string // of the tree, or WorkDir where there is none
	FS      fs.FS  // the tree, or nil
	Settings

	flags  Flags
	getenv func(string) string
}

// Open finds the tree of the current directory, if there is one, and merges its
// settings with the flags. A genindex.toml that is wrong is a [finding.Refusal].
func Open(flags Flags, getenv func(string) string) (*Workspace, error) {
	workDir, err := disk.WorkDir()
	if err != nil {
		return nil, err
	}
	var root string
	if flags.Root == "" {
		root = FindRoot(workDir)
	} else {
		root, err = givenRoot(workDir, flags)
	}
	if err != nil {
		return nil, err
	}
	if root == "" && flags.MayBeEmpty && IsEmpty(workDir) {
		root = workDir
	}
	return (&Workspace{WorkDir: workDir, flags: flags, getenv: getenv}).At(root)
}

// At returns the workspace of the tree at root, or of none for "", under w's flags.
func (w *Workspace) At(root string) (*Workspace, error) {
	s, err := w.flags.settings(w.WorkDir)
	at := &Workspace{WorkDir: w.WorkDir, Root: cmp.Or(root, w.WorkDir), Settings: s, flags: w.flags, getenv: w.getenv}
	if err != nil || root == "" {
		return at, err
	}
	env, err := fromEnv(w.getenv)
	if err != nil {
		return nil, err
	}
	var log finding.Log
	at.FS = tree.Disk(root)
	at.Settings = s.over(env).over(read(at.FS, &log))
	return at, at.Refuse(log, "cannot use "+layout.Settings)
}

// Refuse is [finding.Log.Refuse] for a log whose paths start at the root.
func (w *Workspace) Refuse(log finding.Log, reason string) error {
	log.Findings = slices.Clone(log.Findings)
	for i, f := range log.Findings {
		log.Findings[i].Path = w.Show(filepath.Join(w.Root, f.Path))
	}
	return log.Refuse(reason)
}

// NeedTree returns an error if there is no tree.
func (w *Workspace) NeedTree() error {
	if w.FS != nil {
		return nil
	}
	cure := `run inside one, pass --root, or start one with "genindex new"`
	if w.flags.MayBeEmpty {
		cure = "run inside one, or pass --root; " +
			"to start one, name a directory that is empty but for a README and dotfiles"
	}
	for dir := range disk.Upward(w.WorkDir) {
		if disk.Exists(dir, layout.Manifest) {
			manifest := w.Show(filepath.Join(dir, layout.Manifest))
			cure = fmt.Sprintf(
				`a project with a manifest needs none: use "genindex validate" and "verdict capture --manifest %s", `+
					`as docs/your-project.md of genindex shows`, manifest)
			break
		} else if disk.Exists(dir, ".git") {
			break
		}
	}
	return fmt.Errorf("no catalogue: neither %s nor a directory above it in the same checkout has "+
		"src/layer<N>_*; %s", w.WorkDir, cure)
}

// RootIsGiven reports whether a flag has named the tree.
func (w *Workspace) RootIsGiven() bool { return w.flags.Root != "" }

// Show returns an absolute path as a message gives it.
func (w *Workspace) Show(path string) string { return disk.Rel(w.WorkDir, path) }

// OutDir returns the absolute directory of the outputs.
func (w *Workspace) OutDir() string { return disk.Abs(w.Root, cmp.Or(w.Out, layout.API)) }

// GitHubRepo returns the repository that GitHub's two variables name, or "" if
// they name none or a setting beats them.
func (w *Workspace) GitHubRepo() (string, error) {
	envOwner, envRepo := w.getenv("GITHUB_REPOSITORY_OWNER"), w.getenv("GITHUB_REPOSITORY")
	if w.Repo != "" || envOwner == "" && envRepo == "" {
		return "", nil
	}
	owner, name, _ := strings.Cut(cmp.Or(envRepo, address.DefaultRepo), "/")
	repo := cmp.Or(envOwner, owner) + "/" + name
	if !address.IsRepo(repo) {
		return "", fmt.Errorf(
			"GITHUB_REPOSITORY=%q and GITHUB_REPOSITORY_OWNER=%q do not give an OWNER/NAME; mend them, or pass --repo",
			envRepo, envOwner)
	}
	return repo, nil
}

// WithoutGitHub returns w as it would be if GitHub's two variables were not set.
func (w Workspace) WithoutGitHub() *Workspace {
	w.getenv = func(string) string { return "" } // our own variables have been read
	return &w
}

// URLs returns where the tree is published.
func (w *Workspace) URLs() (address.Site, error) {
	repo, err := w.GitHubRepo()
	if err != nil {
		return address.Site{}, err
	}
	return address.NewSite(cmp.Or(w.Repo, repo), w.PagesURL, w.SourceURL)
}

// IndexOptions returns those for building the tree's index. They are never strict: the policy comes first.
func (w *Workspace) IndexOptions() (index.Options, error) {
	if err := w.NeedTree(); err != nil {
		return index.Options{}, err
	}
	urls, err := w.URLs()
	return index.Options{
		Repo: urls.Repo, PagesURL: urls.Pages, SourceURL: urls.Source, Overrides: w.Overrides, Exclude: w.Exclude,
	}, err
}
