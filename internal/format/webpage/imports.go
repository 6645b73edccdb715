package webpage

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Imports returns the static imports of a module, which are yet to be given to [Resolve].
func Imports(module *document.File) []Reference { return importsIn(module, 0, len(module.Text())) }

// importsIn reads the module between two offsets of a file. One that cannot be parsed imports nothing.
func importsIn(f *document.File, start, end int) (imports []Reference) {
	source := f.Text()[start:end]
	module, err := js.Parse(parse.NewInputString(string(source)), js.Options{})
	if err != nil {
		return nil
	}
	for _, statement := range module.List {
		var quoted []byte
		switch statement := statement.(type) {
		case *js.ImportStmt:
			quoted = statement.Module
		case *js.ExportStmt:
			quoted = statement.Module
		}
		// Any other name is one of an import map's.
		written := string(bytes.Trim(quoted, `"'`))
		if first, _, isPath := strings.Cut(written, "/"); isPath &&
			slices.Contains([]string{"", ".", "..", "http:", "https:"}, first) {
			at := f.AtOffset(start + bytes.Index(source, quoted))
			imports = append(imports, Reference{Written: written, At: at, IsModule: true})
		}
	}
	return imports
}
