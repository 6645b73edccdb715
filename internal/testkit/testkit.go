// Package testkit holds what the tests of several packages need.
package testkit

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// Skip skips a test for lack of something, or fails it where .ci/run has
// promised that nothing is lacking. GENINDEX_MAY_LACK names what the system cannot have.
func Skip(t testing.TB, format string, args ...any) {
	t.Helper()
	isExcused := func(name string) bool { return strings.Contains(fmt.Sprintf(format, args...), name) }
	if os.Getenv("GENINDEX_NO_SKIP") != "" &&
		!slices.ContainsFunc(strings.Fields(os.Getenv("GENINDEX_MAY_LACK")), isExcused) {
		t.Fatalf("GENINDEX_NO_SKIP is set, and "+format, args...)
	}
	t.Skipf(format, args...)
}

// Long skips a test under -short, which is for every save.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is too slow for -short")
	}
}

// NeedUnix skips a test on Windows.
func NeedUnix(t testing.TB, why string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("on Windows, " + why)
	}
}

// Need returns the path of a program, or skips the test. Under -short, there are only git and the shells.
func Need(t testing.TB, program string) string {
	t.Helper()
	if program != "git" && !strings.HasSuffix(program, "sh") {
		Long(t)
	}
	path, err := exec.LookPath(program)
	if err != nil {
		Skip(t, "%s is not installed", program)
	}
	return path
}

// NodeModule returns the directory of an npm package in NODE_PATH, or skips the test.
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	Skip(t, "npm's %s is in no directory of NODE_PATH", name)
	return ""
}

// Repo returns the absolute path of a file in this repository.
func Repo(name string) string {
	_, file, _, _ := runtime.Caller(0)
	// A test that was compiled on another system has a path with no drive letter.
	path, _ := filepath.Abs(filepath.Join(filepath.Dir(file), "..", "..", name))
	return path
}

// Vivarium returns the directory of the real catalogue of August, or skips the test.
func Vivarium(t testing.TB) string {
	t.Helper()
	return Shared(t, "vivarium")
}

// Shared returns the path of a file of the real catalogue's, beside the checkout, or skips the test.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := Repo("../shared/" + name)
	if _, err := os.Stat(path); err != nil {
		Skip(t, "there is no ../shared/%s", name)
	}
	return path
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test with a diff unless got is want.
func Equal[T any](t testing.TB, want, got T, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, opts...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Contains fails the test unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.1200s", part, text)
		}
	}
}

// Read returns the content of a file.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)
	return string(data)
}

// Write writes a file, and the directories above it.
func Write(t testing.TB, path, content string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.WriteFile(path, []byte(content), 0o666))
}

// Symlink makes a link, and the directories above it.
func Symlink(t testing.TB, target, path string) {
	t.Helper()
	NeedUnix(t, "making a symlink takes a privilege")
	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.Symlink(target, path))
}

// Copy returns a writable copy of dir.
func Copy(t testing.TB, dir string) string {
	t.Helper()
	to := t.TempDir()
	Must(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}

// Names returns the names in dir.
func Names(t testing.TB, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	Must(t, err)
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// Files are the contents of files by their paths. A content of "-> x" is a symlink to x.
type Files map[string]string

// FS returns the files as a file system.
func (files Files) FS() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return fsys
}

// Brief returns findings without their messages: "path:line:column severity code".
func Brief(findings []finding.Finding) []string {
	var lines []string
	for _, f := range findings {
		at := f.Path
		if f.Line > 0 {
			at += fmt.Sprintf(":%d:%d", f.Line, f.Column)
		}
		lines = append(lines, fmt.Sprintf("%s %s %s", at, f.Severity, f.Code))
	}
	return lines
}

// Savings returns text as editors save it, by the name of each way.
func Savings(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return map[string]string{
		"clean":         text,
		"crlf":          crlf,
		"no-final-line": strings.TrimRight(text, "\n"),
		"utf8-mark":     "\uFEFF" + text,
		"utf16le":       UTF16(crlf, binary.LittleEndian),
		"utf16be":       UTF16(text, binary.BigEndian),
	}
}

// UTF16 returns text in UTF-16, with a byte order mark.
func UTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// Golden compares a text with the file testdata/NAME. With GENINDEX_UPDATE set, it writes that first.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("GENINDEX_UPDATE") != "" {
		Write(t, path, got)
	}
	Equal(t, Read(t, path), got)
}

// Fails fails the test unless err has the given part. For "", it wants no error.
func Fails(t testing.TB, err error, part string) {
	t.Helper()
	switch {
	case err == nil && part != "":
		t.Errorf("there is no error, but there should be one with %q", part)
	case err != nil && part == "":
		t.Errorf("there should be no error, but there is: %v", err)
	case err != nil:
		Contains(t, err.Error(), part)
	}
}
