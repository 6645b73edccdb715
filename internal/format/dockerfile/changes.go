package dockerfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Changes are made to a Dockerfile before it is built.
type Changes struct {
	// SpellOutShell gives each shell-form CMD and ENTRYPOINT that follows a SHELL the exec form that Docker
	// makes of it.
	SpellOutShell bool
	Label         string // if not empty, the KEY=VALUE that each stage starts with
}

// Apply returns text with the changes, or nil if they change nothing. Only a label moves its lines.
func (c Changes) Apply(text []byte) []byte {
	text = document.WithLF(text)
	parsed, _ := parseUpToError(text)
	if parsed == nil {
		return nil
	}
	lines, changed := slices.Collect(bytes.Lines(text)), false
	shells := map[string][]string{} // by the name of a stage
	var stage string
	for _, instruction := range parsed.AST.Children {
		words, keyword := wordsOf(instruction), strings.ToUpper(instruction.Value)
		isShellForm := (keyword == "CMD" || keyword == "ENTRYPOINT") && !instruction.Attributes["json"]
		switch {
		case keyword == "FROM" && len(words) > 0:
			stage = stageName(words)
			shells[stage] = shells[strings.ToLower(words[0])]
			if last := &lines[instruction.EndLine-1]; c.Label != "" {
				*last = fmt.Appendf(nil, "%s\nLABEL %s\n", bytes.TrimRight(*last, "\n"), c.Label)
				changed = true
			}
		case keyword == "SHELL":
			shells[stage] = words
		case c.SpellOutShell && isShellForm && shells[stage] != nil:
			command, err := json.Marshal(append(slices.Clone(shells[stage]), strings.Join(words, " ")))
			if err != nil {
				continue // it is not text
			}
			lines[instruction.StartLine-1] = []byte(keyword + " " + string(command) + "\n")
			changed = true
			for i := instruction.StartLine; i < instruction.EndLine; i++ {
				lines[i] = []byte("\n")
			}
		}
	}
	if !changed {
		return nil
	}
	return slices.Concat(lines...)
}
