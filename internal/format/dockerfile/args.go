package dockerfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/vivarium-tools/genindex/internal/format/document"

	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// unknown stands for the value of a variable that only the command line of a build can give.
const unknown = "\uE000"

// longestValue ends variables that double each other.
const longestValue = 1024

// args are the defaults of a Dockerfile's global variables, as a [shell.EnvGetter].
type args struct {
	lexer    *shell.Lex
	defaults map[string]string
	word     string // that is being expanded
}

func newArgs(escape rune) *args {
	return &args{lexer: shell.NewLex(escape), defaults: map[string]string{}}
}

// define takes the words of an ARG instruction.
func (a *args) define(words []string) {
	for _, word := range words {
		if name, value, hasDefault := strings.Cut(word, "="); hasDefault {
			a.defaults[name] = a.expand(value)
		}
	}
}

// expand fills in the variables of a word.
func (a *args) expand(word string) string {
	if len(word) > longestValue {
		return unknown
	}
	a.word = word
	value, _, err := a.lexer.ProcessWord(word, a)
	if err != nil || len(value) > longestValue {
		return unknown
	}
	return value
}

// Get leaves a variable without a default unset only where the word says what then holds.
func (a *args) Get(name string) (string, bool) {
	if value, ok := a.defaults[name]; ok {
		return value, true
	}
	for _, operator := range []string{"-", ":-", "+", ":+"} {
		if strings.Contains(a.word, "${"+name+operator) {
			return "", false
		}
	}
	return unknown, true
}

func (a *args) Keys() []string { return slices.Collect(maps.Keys(a.defaults)) }

// DeclaresArg reports whether a Dockerfile has an ARG with a name, in any stage.
func DeclaresArg(text []byte, name string) bool {
	parsed, _ := parseUpToError(document.WithLF(document.Text(text)))
	declares := func(word string) bool { return word == name || strings.HasPrefix(word, name+"=") }
	return parsed != nil && slices.ContainsFunc(parsed.AST.Children, func(instruction *parser.Node) bool {
		return strings.EqualFold(instruction.Value, "ARG") && slices.ContainsFunc(wordsOf(instruction), declares)
	})
}
