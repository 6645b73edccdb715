package tree_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestReadFile(t *testing.T) {
	fsys := testkit.Files{
		"a/b/file": "content", "full": strings.Repeat("x", 1<<20), "big": strings.Repeat("x", 1<<20+1),
		"near": "-> a/b/file", "dir": "-> ./a/b/", "a/up": "-> ../near", "physical": "-> dir/../b/file",
		"absolute": "-> /a/b/file", "a/out": "-> ../../a/b/file",
		"dangling": "-> a/none", "loop": "-> loop", "via": "-> absolute",
	}.FS()
	fsys["fifo"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	fsys["device"] = &fstest.MapFile{Mode: fs.ModeDevice | fs.ModeCharDevice}
	fsys["socket"] = &fstest.MapFile{Mode: fs.ModeSocket}

	for name, want := range map[string]string{
		"near": "content", "dir/file": "content", "a/up": "content", "physical": "content", "full": "xxx",
		"absolute":   `absolute: error: the symlink to "/a/b/file" is absolute`,
		"via":        "is absolute",
		"a/out":      "leads out of the root",
		"dangling":   "is dangling",
		"dangling/x": "dangling: error",
		"loop":       "loop of links",
		"fifo":       "is a FIFO",
		"device":     "is a device",
		"socket":     "is a socket",
		"dir":        "is a directory",
		"big":        "big: error: the file is larger than the limit of 1 MiB",
	} {
		data, err := tree.ReadFile(fsys, name, document.MaxFile)
		if err != nil {
			data = fmt.Append(nil, err)
		}
		testkit.Contains(t, string(data), want)
	}
	for _, name := range []string{"none", "dir/none", "near/below-a-file"} {
		if _, err := tree.ReadFile(fsys, name, document.MaxFile); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, want it absent", name, err)
		}
	}
}

func TestLargeInputs(t *testing.T) {
	for _, size := range []int{1<<20 + 1, 16 << 20, 16<<20 + 1} {
		content := strings.Repeat("0123456", size/7+1)[:size]
		file, err := testkit.Files{"f": content}.FS().Open("f")
		testkit.Must(t, err)
		for _, r := range []io.Reader{file, strings.NewReader(content)} {
			data, err := document.MaxOverlay.ReadAll("f", r)
			if size > 16<<20 {
				testkit.Contains(t, fmt.Sprint(err), "limit of 16 MiB")
			} else if string(data) != content {
				t.Errorf("%T of %d bytes: got %d, %v", r, size, len(data), err)
			}
		}
	}
}
