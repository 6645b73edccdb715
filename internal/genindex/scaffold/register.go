package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// This file enters a new recipe in the two files that the whole catalogue shares. People edit
// those, so only lines are added: the rest stays byte for byte, in the encoding that it has.

// A sharedFile is one of the two.
type sharedFile struct {
	name  string // from the root
	limit document.Limit
	// add returns the file's text with what the recipe needs, given the present one, which is nil for a new file.
	add func(text []byte) ([]byte, error)
}

// register returns the files that have to change for a recipe.
func (d draft) register(c *catalogue.Catalogue, isNewCatalogue bool) (changed []disk.File, err error) {
	var files []sharedFile
	if _, hasRow := c.Overlay.Rows[d.slug.Project]; !hasRow {
		files = append(files, sharedFile{layout.Overlay, document.MaxOverlay, d.addRow})
	}
	var settings []string
	if isNewCatalogue {
		settings = append(settings, fmt.Sprintf("repo = %q\n", c.Repo))
	}
	if _, hasTable := c.Versions[d.name]; d.pkg.name != "" && !hasTable {
		settings = append(settings, d.pkg.versionsTable(d.name))
	}
	if settings != nil {
		add := func(text []byte) ([]byte, error) { return addSettings(text, strings.Join(settings, "\n")) }
		files = append(files, sharedFile{layout.Settings, document.MaxFile, add})
	}
	for _, f := range files {
		file, err := f.edit(c.Workspace)
		if err != nil {
			return nil, finding.Prefixed("cannot add "+d.name+" to "+f.name+": ", err)
		}
		changed = append(changed, file)
	}
	return changed, nil
}

func (f sharedFile) edit(w *settings.Workspace) (disk.File, error) {
	saved, err := tree.ReadFile(w.FS, f.name, f.limit)
	var text []byte
	if err == nil {
		text = append([]byte{}, document.Text(saved)...)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return disk.File{}, err
	}
	if text, err = f.add(text); err != nil {
		return disk.File{}, err
	}
	path, err := disk.Resolve(filepath.Join(w.Root, f.name))
	return disk.File{Path: path, Data: document.SavedLike(saved, text)}, err
}

// addRow adds the row of the recipe's project to the overlay.
func (d draft) addRow(text []byte) ([]byte, error) {
	if text == nil {
		text = []byte("{\n  \"projects\": {}\n}\n")
	}
	f, err := document.Large.Parse(layout.Overlay, text)
	if err != nil {
		return nil, err
	}
	rows := f.Root.Get("projects")
	if !rows.Is(document.Object) || rows.Get(d.slug.Project) != nil {
		return nil, finding.Failure{Cause: `its "projects" is not an object of objects`, Cure: "mend it first"}
	}
	details := fmt.Sprintf(`"display_name": %q`, d.slug.Project)
	if home := "https://github.com/" + d.bug.Repo; strings.HasPrefix(d.bug.url, home+"/") {
		details += fmt.Sprintf(`, "github": %q`, home)
	}
	return f.WithMember(rows, fmt.Sprintf("%q: { %s }", d.slug.Project, details)), nil
}

// addSettings appends lines to genindex.toml, after a blank one.
func addSettings(text []byte, lines string) ([]byte, error) {
	if len(text) > 0 {
		lines = "\n" + lines
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines = "\n" + lines
	}
	text = append(text, document.EndingLinesLike(text, []byte(lines))...)
	if _, err := document.ParseTOML(layout.Settings, text); err != nil {
		return nil, finding.Failure{
			Cause: `its "versions" is an inline table, to which no line can add`,
			Cure:  "write each of them as a table, [versions.SLUG]",
		}
	}
	return text, nil
}
