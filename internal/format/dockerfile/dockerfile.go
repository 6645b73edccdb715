// Package dockerfile says which images a Dockerfile builds on, and whether it has
// a command. BuildKit's own parser and shell lexer read it.
package dockerfile

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A File is what is known of a Dockerfile.
type File struct {
	// Bases leaves out scratch, earlier stages, and an image whose tag depends on a variable with no default.
	Bases []Base
	// CommandlessLine is that of the last FROM if its stage has no CMD or ENTRYPOINT, and else 0.
	CommandlessLine int
}

// A Base is the image of a FROM instruction.
type Base struct {
	Image  string // with its variables filled in, if all are known
	Line   int
	Pinned bool // it has a digest, or a tag other than "latest"
}

// Parse reads text as far as BuildKit's parser can.
func Parse(text []byte) File {
	parsed, isWhole := parseUpToError(document.WithLF(text))
	if parsed == nil {
		return File{}
	}
	var f File
	args := newArgs(parsed.EscapeToken)
	hasCommand := map[string]bool{"scratch": false} // by the name of a stage
	var stage string
	var fromLine int
	for _, instruction := range parsed.AST.Children {
		words := wordsOf(instruction)
		keyword := strings.ToUpper(instruction.Value)
		switch {
		case keyword == "ARG" && fromLine == 0: // only an ARG before the first FROM can be used in one
			args.define(words)
		case keyword == "CMD" || keyword == "ENTRYPOINT":
			hasCommand[stage] = true
		case keyword == "FROM" && len(words) > 0:
			image := args.expand(words[0])
			inherited, isStage := hasCommand[strings.ToLower(image)]
			if pinned, known := isPinned(image); known && !isStage {
				if strings.Contains(image, unknown) {
					image = words[0]
				}
				f.Bases = append(f.Bases, Base{image, instruction.StartLine, pinned})
			}
			stage = stageName(words)
			fromLine = instruction.StartLine
			hasCommand[stage] = inherited
		}
	}
	if isWhole && !hasCommand[stage] {
		f.CommandlessLine = fromLine
	}
	return f
}

// parseUpToError parses text, or else its lines above the instruction that the parser refuses.
func parseUpToError(text []byte) (parsed *parser.Result, isWhole bool) {
	parsed, err := parser.Parse(bytes.NewReader(text))
	if located, ok := errors.AsType[*parser.LocationError](err); ok {
		lines := slices.Collect(bytes.Lines(text))
		above := min(max(located.Locations[0][0].Start.Line-1, 0), len(lines))
		parsed, _ = parser.Parse(bytes.NewReader(slices.Concat(lines[:above]...))) // nil if nothing is left
	}
	return parsed, err == nil
}

// stageName returns the name that the words of a FROM give their stage.
func stageName(words []string) string {
	if len(words) < 3 {
		return "(unnamed)"
	}
	return strings.ToLower(words[2])
}

func wordsOf(instruction *parser.Node) (words []string) {
	for n := instruction.Next; n != nil; n = n.Next {
		words = append(words, n.Value)
	}
	return words
}

// isPinned judges an image of which some parts may be unknown.
func isPinned(image string) (pinned, known bool) {
	name := path.Base(image) // a colon further left is a registry's port
	switch {
	case strings.Contains(image, "@"):
		return true, true
	case strings.HasSuffix(name, ":latest"):
		return false, true
	}
	_, tag, _ := strings.Cut(name, ":")
	return tag != "", image != "" && !strings.Contains(name, unknown)
}
