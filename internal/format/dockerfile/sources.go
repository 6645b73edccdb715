package dockerfile

import (
	"path"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// wholeContext is the source that takes every file.
const wholeContext = "."

// Sources are the patterns by which a Dockerfile takes files from the directory that it is built in.
type Sources []string

// SourcesOf returns those of each COPY, ADD and bind mount. One that cannot be worked out stands for all files.
func SourcesOf(text []byte) Sources {
	parsed, isWhole := parseUpToError(document.WithLF(text))
	if !isWhole {
		return Sources{wholeContext}
	}
	var sources Sources
	for _, instruction := range parsed.AST.Children {
		if strings.EqualFold(instruction.Value, "ONBUILD") && instruction.Next != nil {
			instruction = instruction.Next.Children[0]
		}
		switch strings.ToUpper(instruction.Value) {
		case "COPY", "ADD":
			sources = append(sources, copiedBy(instruction)...)
		case "RUN":
			sources = append(sources, mountedBy(instruction)...)
		}
	}
	for i, source := range sources {
		if strings.ContainsAny(source, `$"'\`) { // a variable, or a word that the builder's shell lexer changes
			sources[i] = wholeContext
		}
	}
	return sources
}

// copiedBy returns what a COPY or an ADD takes from the directory. Its last word is the destination.
func copiedBy(instruction *parser.Node) []string {
	isFromElsewhere := slices.ContainsFunc(instruction.Flags, func(flag string) bool {
		return strings.HasPrefix(flag, "--from=")
	})
	words := wordsOf(instruction)
	if isFromElsewhere || len(words) == 0 {
		return nil
	}
	return slices.DeleteFunc(words[:len(words)-1], func(word string) bool {
		isInlineText, isURL := strings.HasPrefix(word, "<<"), strings.Contains(word, "://")
		return isInlineText || isURL
	})
}

// mountedBy returns what the bind mounts of a RUN take from the directory.
func mountedBy(instruction *parser.Node) (sources []string) {
	for _, flag := range instruction.Flags {
		options, isMount := strings.CutPrefix(flag, "--mount=")
		if !isMount {
			continue
		}
		kind := "bind"
		source := wholeContext
		from := ""
		for option := range strings.SplitSeq(options, ",") {
			key, value, _ := strings.Cut(option, "=")
			switch strings.ToLower(key) {
			case "type":
				kind = value
			case "source", "src":
				source = value
			case "from":
				from = value
			}
		}
		if strings.EqualFold(kind, "bind") && from == "" {
			sources = append(sources, source)
		}
	}
	return sources
}

// Take reports whether one of the sources takes the file or directory at a path, or anything below it.
func (sources Sources) Take(name string) bool {
	return slices.ContainsFunc(sources, func(source string) bool { return overlaps(source, name) })
}

// overlaps reports whether a pattern and a path agree as far as the shorter one goes.
func overlaps(pattern, name string) bool {
	pattern = strings.TrimPrefix(path.Clean("/"+pattern), "/")
	if pattern == "" {
		return true
	}
	patternParts, nameParts := strings.Split(pattern, "/"), strings.Split(name, "/")
	for i := range min(len(patternParts), len(nameParts)) {
		if patternParts[i] == "**" {
			return true
		}
		if fits, _ := path.Match(patternParts[i], nameParts[i]); !fits { // the build refuses a bad pattern
			return false
		}
	}
	return true
}
