package site

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// VersionPattern matches a version that is safe in a script or a Dockerfile. Python's may start with an epoch.
const VersionPattern = `(?:\d+!)?[0-9A-Za-z](?:[0-9A-Za-z.+_-]*[0-9A-Za-z])?`

// A Pin is where a recipe names the version of what it runs.
type Pin struct {
	Version string
	Lines   []string // that have it, each after its place

	files map[string]pinnedFile // by their sources
}

// A pinnedFile is one that has the pin.
type pinnedFile struct {
	data     []byte // as it is saved
	text     []byte
	mentions []mention
}

// A mention is where a text has the pin. It has offsets into that text.
type mention struct {
	start, versionStart, versionEnd int
	digestStart, end                int // of an image's digest, which would overrule its tag; equal if there is none
}

// FindPin looks for a text, in which {} stands for the version, in the files that a recipe is run with.
func (p *Plan) FindPin(r *recipe.Recipe, text string) (*Pin, error) {
	if strings.Count(text, "{}") != 1 {
		cause := "the pin " + finding.Quote(text) + " needs one {}"
		return nil, finding.Failure{Cause: cause, Cure: `write it as in "lark=={}"`}
	}
	before, after, _ := strings.Cut(text, "{}")
	pattern, err := regexp.Compile(regexp.QuoteMeta(before) + "(" + VersionPattern + ")" + regexp.QuoteMeta(after) +
		`(?:[\w.-]*(@sha256:[0-9a-f]+))?`)
	if err != nil {
		return nil, err
	}
	files, err := p.filesThatRun(r)
	if err != nil {
		return nil, err
	}
	pin, versions := &Pin{files: map[string]pinnedFile{}}, map[string]bool{}
	for _, f := range files {
		data, err := tree.ReadFile(p.FS, f.Source, document.MaxSource)
		file := document.TextFile(f.Source, data)
		isSource := err == nil && !layout.IsRecord(f.Name) && bytes.IndexByte(file.Text(), 0) < 0
		if !isSource {
			continue
		}
		mentions, err := findMentions(pattern, file.Text())
		if err != nil {
			return nil, finding.Prefixed("in "+f.Source+", ", err)
		}
		for _, m := range mentions {
			pin.Version = string(file.Text()[m.versionStart:m.versionEnd])
			versions[pin.Version] = true
			pin.files[f.Source] = pinnedFile{data, file.Text(), mentions}
			pin.Lines = append(pin.Lines,
				fmt.Sprintf("%s:%d: %s", f.Source, file.AtOffset(m.start).Line, lineAround(file.Text(), m.start)))
		}
	}
	switch {
	case len(versions) == 0:
		cause := fmt.Sprintf("the pin %s matches nothing in %s", finding.Quote(text), r.Dir)
		return nil, finding.Failure{Cause: cause, Cure: "write it as the recipe has it"}
	case len(versions) > 1:
		cause := "the pin matches " + finding.Join(slices.Sorted(maps.Keys(versions)), "and")
		return nil, finding.Failure{
			Cause: cause, Cure: "make those one version, or the pin longer", Evidence: pin.Lines,
		}
	}
	return pin, nil
}

// endsLongerName matches a text whose last letter is within the name of a package, and is not its first.
// So lark is not found in skylark, pytest-lark or @scope/lark.
var endsLongerName = document.LazyRegexp(`(?:\w[-.]?|@[\w.-]+/)\w$`)

// maxMentions bounds the places in one file that have the pin.
const maxMentions = 1000

func findMentions(pattern *regexp.Regexp, text []byte) (mentions []mention, err error) {
	const longestName = 214 // that npm takes
	matches := pattern.FindAllSubmatchIndex(text, maxMentions+1)
	if len(matches) > maxMentions {
		cause := fmt.Sprintf("the pin matches more than the limit of %d times", maxMentions)
		return nil, finding.Failure{Cause: cause, Cure: "make the pin longer"}
	}
	for _, m := range matches {
		found := mention{start: m[0], versionStart: m[2], versionEnd: m[3], digestStart: m[1], end: m[1]}
		if m[4] >= 0 {
			found.digestStart = m[4]
		}
		if !endsLongerName().Match(text[max(found.start-longestName, 0) : found.start+1]) {
			mentions = append(mentions, found)
		}
	}
	return mentions, nil
}

// filesThatRun returns those of a recipe's page, or else those of its image.
func (p *Plan) filesThatRun(r *recipe.Recipe) (files []File, err error) {
	if r.Layer == 1 {
		return slices.Concat(p.FilesOf(r), p.byPath[layout.Repro+r.Project+"/"]), nil
	}
	dir, err := p.BuildDir(r)
	if err != nil {
		return nil, err
	}
	pages := []string{layout.Page, layout.PageSource, layout.JapanesePage} // they only show the snapshot
	err = dir.Walk(func(name string, e fs.DirEntry) error {
		if !e.IsDir() && !slices.Contains(pages, name) {
			files = append(files, File{Name: name, Source: r.Files.Real + "/" + name})
		}
		return nil
	})
	return files, err
}

// lineAround returns as much of the line at an offset as is worth reading.
func lineAround(text []byte, offset int) string {
	const before, after = 100, 100
	near := text[max(offset-before, 0):min(offset+after, len(text))]
	offset = min(offset, before)
	line, _, _ := bytes.Cut(near[bytes.LastIndexByte(near[:offset], '\n')+1:], []byte("\n"))
	return strings.ToValidUTF8(string(bytes.TrimSpace(line)), "")
}

// Edits returns the files that have the pin as they are with another version, by their sources.
func (pin *Pin) Edits(version string) map[string][]byte {
	edits := map[string][]byte{}
	for source, f := range pin.files {
		edits[source] = f.data
		if version != pin.Version {
			edits[source] = document.SavedLike(f.data, f.with(version))
		}
	}
	return edits
}

// with returns the text with another version, and without the digests of the old one.
func (f pinnedFile) with(version string) []byte {
	var edited []byte
	done := 0
	for _, m := range f.mentions {
		edited = append(edited, f.text[done:m.versionStart]...)
		edited = append(edited, version...)
		edited = append(edited, f.text[m.versionEnd:m.digestStart]...)
		done = m.end
	}
	return append(edited, f.text[done:]...)
}
