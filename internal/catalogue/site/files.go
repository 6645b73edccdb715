package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
)

// A File is one that is published. It is a file of the tree, or else has its content.
type File struct {
	Name    string // below its directory on the site
	Source  string // link-free, from the root
	Content []byte
}

// Open returns the file's content.
func (f File) Open(fsys fs.FS) (io.ReadSeekCloser, error) {
	if f.Source == "" {
		return inMemory{bytes.NewReader(f.Content)}, nil
	}
	file, err := fsys.Open(f.Source)
	if err != nil {
		return nil, err
	}
	return file.(io.ReadSeekCloser), nil // as the files of a disk are
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// Find returns the file with the given name.
func Find(files []File, name string) (File, bool) {
	for _, f := range files {
		if f.Name == name {
			return f, true
		}
	}
	return File{}, false
}

// Sum returns the SHA-256 of the file's content, in hex digits.
func (f File) Sum(fsys fs.FS) (string, error) {
	content, err := f.Open(fsys)
	if err != nil {
		return "", err
	}
	defer content.Close()
	return SumOf(content)
}

// SumOf is [File.Sum] for content that is open.
func SumOf(content io.Reader) (string, error) {
	const usualSize = 4096 // a larger buffer for each file would cost more than it saves
	hash := sha256.New()
	_, err := io.CopyBuffer(hash, struct{ io.Reader }{content}, make([]byte, usualSize))
	return hex.EncodeToString(hash.Sum(nil)), err
}
