package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestSweptFileIsStagedAgain(t *testing.T) {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	testkit.Must(t, err)
	defer root.Close()
	r := replacement{dir: root, name: "out", mode: 0o666, content: strings.NewReader("new")}
	testkit.Must(t, r.stage())
	Sweep(dir)
	testkit.Equal(t, nil, testkit.Names(t, dir))

	testkit.Must(t, r.commit())
	testkit.Equal(t, []string{"out"}, testkit.Names(t, dir))
	testkit.Equal(t, "new", testkit.Read(t, dir, "out"))
}

func TestFailureLeavesTheOldSet(t *testing.T) {
	dir := t.TempDir()
	first := filepath.Join(dir, "first")
	testkit.Write(t, first, "old")
	if Write(File{Path: first, Data: []byte("new")}, File{Path: filepath.Join(first, "below-a-file")}) == nil {
		t.Fatal("no error")
	}
	testkit.Equal(t, []string{"first"}, testkit.Names(t, dir))
	testkit.Equal(t, "old", testkit.Read(t, first))
}

func TestResolveEndsOnALoop(t *testing.T) {
	for _, target := range []string{"link", "missing/../link"} {
		link := filepath.Join(t.TempDir(), "link")
		testkit.Symlink(t, target, link)
		if got, err := Resolve(link); err == nil {
			t.Errorf("a link to %s resolves to %s", target, got)
		}
	}
}

func TestBusyFileIsTriedAgain(t *testing.T) {
	errBusy := errors.New("busy")
	for _, c := range []struct {
		err            error
		failures, want int
	}{{errBusy, 3, 4}, {errBusy, 99, 11}, {fs.ErrPermission, 99, 1}} {
		tries := 0
		err := retryWhileBusy(func() error {
			tries++
			if tries > c.failures {
				return nil
			}
			return c.err
		}, func(err error) bool { return errors.Is(err, errBusy) })
		testkit.Equal(t, c.want, tries)
		testkit.Equal(t, c.failures < tries, err == nil)
	}
}
