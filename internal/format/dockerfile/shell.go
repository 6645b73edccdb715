package dockerfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// SpellOutShell returns text with each shell-form CMD and ENTRYPOINT that follows a SHELL in
// the exec form that Docker makes of it, or nil if there is none. Every line keeps its number.
func SpellOutShell(text []byte) []byte {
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
		case keyword == "SHELL":
			shells[stage] = words
		case isShellForm && shells[stage] != nil:
			command, err := json.Marshal(append(slices.Clone(shells[stage]), strings.Join(words, " ")))
			if err != nil {
				continue // it is not text
			}
			lines[instruction.StartLine-1], changed = []byte(keyword+" "+string(command)+"\n"), true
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
