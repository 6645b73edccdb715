package output

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/vivarium-tools/genindex/internal/disk"
)

// maxDiffLines is the length past which a diff helps nobody.
const maxDiffLines = 2000

// Past these, a diff is not worth its memory.
const (
	maxDiffBytes     = 1 << 20
	maxComparedLines = 3_000_000
)

// makePatch returns a patch for "git apply" to take from root, or nil if it would be too long.
func makePatch(root string, stale []file) []byte {
	var patch []byte
	for _, f := range stale {
		// A diff has at least as many lines as the files differ in length.
		oldLines, lines := bytes.Count(f.old, lf), bytes.Count(f.want, lf)
		isTooLarge := len(f.old)-len(f.want) > maxDiffBytes || lines > maxComparedLines ||
			f.unread != nil && !f.isMissing()
		if isTooLarge || max(oldLines-lines, lines-oldLines) > maxDiffLines {
			return nil
		}
		path := disk.RelSlash(root, f.target)
		from, want := label("a/"+path), f.want
		if f.isMissing() {
			from = "/dev/null"
		}
		if 2*bytes.Count(f.old, crlf) > oldLines {
			want = bytes.ReplaceAll(want, lf, crlf)
		}
		// This diff anchors on unique lines, such as slugs, so it stays fast and
		// short on a large index. Its first line is not for git.
		_, hunks, _ := bytes.Cut(diff.Diff(from, f.old, label("b/"+path), want), lf)
		patch = append(patch, hunks...)
	}
	if bytes.Count(patch, lf) > maxDiffLines {
		return nil
	}
	return patch
}

// label writes a path as git does in the header of a patch.
func label(path string) string {
	var b strings.Builder
	for _, c := range []byte(path) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	switch {
	case b.Len() > len(path):
		return `"` + b.String() + `"`
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}

var crlf, lf = []byte("\r\n"), []byte("\n")
