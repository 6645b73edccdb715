package site

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/git"
)

// An ignorer says what Git ignores. [git.Tree] describes its methods.
type ignorer interface {
	Ignores(name string, isDir bool) (rule string, err error)
	RuleFor(name string, isDir bool) (rule string, err error)
	Close()
}

// openIgnorer returns that of a workspace. If another directory stands in for a recipe's, and is in a checkout of
// its own, as a branch is, then that checkout answers for it. A plain copy is held to the rules of the tree.
func openIgnorer(w *settings.Workspace) (ignorer, error) {
	own, err := git.Open(w.Root)
	if err != nil {
		return nil, err
	}
	mount, isMount := w.FS.(tree.Mount)
	if !isMount {
		return own, nil
	}
	other, err := git.Open(string(mount.Instead))
	if err != nil {
		return nil, err
	}
	if !other.IsInCheckout() {
		return own, nil
	}
	return mountedIgnorer{own, other, mount.At}, nil
}

type mountedIgnorer struct {
	own, other *git.Tree
	at         string
}

func (m mountedIgnorer) locate(name string) (*git.Tree, string) {
	if below, ok := strings.CutPrefix(name, m.at+"/"); ok {
		return m.other, below
	}
	return m.own, name
}

func (m mountedIgnorer) Ignores(name string, isDir bool) (string, error) {
	t, name := m.locate(name)
	return t.Ignores(name, isDir)
}

func (m mountedIgnorer) RuleFor(name string, isDir bool) (string, error) {
	t, name := m.locate(name)
	return t.RuleFor(name, isDir)
}

func (m mountedIgnorer) Close() {
	m.own.Close()
	m.other.Close()
}
