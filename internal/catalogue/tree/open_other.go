//go:build !unix

package tree

import (
	"io/fs"
	"os"
)

func openFile(path string) (fs.File, error) { return os.Open(path) }
