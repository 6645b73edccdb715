package builddir

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// Walk calls visit for each file, link and directory that the build gets, in the order of their names.
func (d Dir) Walk(visit func(name string, e fs.DirEntry) error) error {
	omitted := map[string]bool{}
	for _, name := range d.Omit {
		omitted[name] = !d.steersBuild(name)
	}
	return fs.WalkDir(tree.Disk(d.Path()), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case omitted[name] && e.IsDir():
			return fs.SkipDir
		case omitted[name] || name == "." && err == nil:
			return nil
		case err != nil:
			return err
		}
		return visit(name, e)
	})
}

// An entry is one of the directory as the build gets it.
type entry struct {
	mode   fs.FileMode
	target string // of a link
}

// describe takes a link for the file that it leads to, if that is read or changed before the build.
func (d Dir) describe(name string, e fs.DirEntry) (entry, error) {
	onDisk := filepath.Join(d.Path(), name)
	if e.Type() == fs.ModeSymlink && !d.steersBuild(name) && d.Edits[name] == nil {
		target, err := os.Readlink(onDisk)
		return entry{mode: fs.ModeSymlink, target: target}, err
	}
	info, err := os.Stat(onDisk)
	if err != nil {
		return entry{}, err
	}
	return entry{mode: info.Mode()}, nil
}

// writeContent writes that of a regular file, as the build gets it.
func (d Dir) writeContent(w io.Writer, name string) error {
	var content io.Reader = bytes.NewReader(d.Edits[name])
	if d.Edits[name] == nil {
		f, err := os.Open(filepath.Join(d.Path(), name))
		if err != nil {
			return err
		}
		defer f.Close()
		content = f
	}
	if !slices.Contains(d.ToLF, name) {
		_, err := io.Copy(w, content)
		return err
	}
	text, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	_, err = w.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return err
}

// CopyTo makes the directory as the engine is to see it, at a path that must not exist.
// Each entry has the mode that COPY would take from the original.
func (d Dir) CopyTo(dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	return d.Walk(func(name string, e fs.DirEntry) error {
		original, err := d.describe(name, e)
		if err != nil {
			return err
		}
		to := filepath.Join(dir, name)
		switch {
		case original.target != "":
			return os.Symlink(original.target, to)
		case original.mode.IsDir():
			if err := os.Mkdir(to, 0o700); err != nil {
				return err
			}
			return os.Chmod(to, original.mode|0o700)
		case original.mode.IsRegular():
			return d.copyFile(name, to, original.mode)
		}
		return nil // no engine takes a socket or a pipe
	})
}

func (d Dir) copyFile(name, to string, mode fs.FileMode) error {
	f, err := os.Create(to)
	if err != nil {
		return err
	}
	if err := errors.Join(d.writeContent(f, name), f.Close()); err != nil {
		return err
	}
	return os.Chmod(to, mode)
}

// Sum returns a hash of the names, contents and run bits of the build's files, but for those that are left out.
// Directories do not count, since Git does not keep an empty one.
func (d Dir) Sum(isLeftOut func(name string) bool) (string, error) {
	all := sha256.New()
	err := d.Walk(func(name string, e fs.DirEntry) error {
		if isLeftOut(name) {
			return nil
		}
		file, err := d.describe(name, e)
		switch {
		case err != nil:
			return err
		case file.target != "":
			fmt.Fprintf(all, "%q link %q\n", name, filepath.ToSlash(file.target))
		case file.mode.IsRegular():
			content := sha256.New()
			if err := d.writeContent(content, name); err != nil {
				return err
			}
			fmt.Fprintf(all, "%q runs=%t %x\n", name, file.mode&0o100 != 0, content.Sum(nil))
		}
		return nil
	})
	return fmt.Sprintf("sha256:%x", all.Sum(nil)), err
}
