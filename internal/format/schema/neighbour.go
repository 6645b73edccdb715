package schema

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// readNeighbour reads the file that the schema called id refers to as u. The site is published at the
// parent of the schema's own directory, so a schema may refer to any file of it. Nothing else is ever loaded.
func (s *Schema) readNeighbour(fsys fs.FS, id, u string) (io.ReadCloser, error) {
	why := fmt.Errorf("it refers to %s, and schemas are never loaded from the network or from outside %s",
		u, layout.Site)
	for _, up := range []string{".", ".."} {
		rest, isBelow := strings.CutPrefix(u, resolve(id, up))
		name, _ := url.PathUnescape(rest)
		if !isBelow || !fs.ValidPath(name) || strings.Contains(name, `\`) {
			continue
		}
		name = path.Join(path.Dir(s.Path), up, name)
		_, source, err := s.read(fsys, u, name)
		if !errors.Is(err, fs.ErrNotExist) {
			return io.NopCloser(source), err
		}
		why = fmt.Errorf("it refers to %s, but %s is missing, and schemas are never loaded from the network", u, name)
	}
	return nil, why
}
