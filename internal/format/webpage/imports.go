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
// It stops after more than [MaxReferences].
func Imports(module *document.File) []Reference { return importsIn(module, 0, len(module.Text())) }

// importsIn reads the module between two offsets of a file. It reads tokens, and takes each string that
// follows the word "import" or "from". So it needs no memory, and no syntax is too new for it.
func importsIn(f *document.File, start, end int) (imports []Reference) {
	input := parse.NewInputString(string(f.Text()[start:end]))
	tokens := js.NewLexer(input)
	previous := js.SemicolonToken
	for len(imports) <= MaxReferences {
		before := input.Offset()
		kind, text := tokens.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && !endsOperand(previous) {
			kind, _ = tokens.RegExp()
		}
		switch {
		case input.Offset() == before: // the end
			return imports
		case kind == js.WhitespaceToken || kind == js.LineTerminatorToken || kind == js.CommentToken ||
			kind == js.CommentLineTerminatorToken:
			continue
		case kind == js.StringToken && (previous == js.ImportToken || previous == js.FromToken):
			if written := string(bytes.Trim(text, `"'`)); isURL(written) {
				imports = append(imports, Reference{Written: written, At: f.AtOffset(start + before), IsModule: true})
			}
		case previous == js.DotToken || previous == js.OptChainToken: // any word may name a property
			kind = js.IdentifierToken
		}
		previous = kind
	}
	return imports
}

// endsOperand reports whether a slash after a token divides, and starts no regular expression.
func endsOperand(kind js.TokenType) bool {
	return js.IsIdentifier(kind) || js.IsNumeric(kind) || slices.Contains([]js.TokenType{
		js.CloseParenToken, js.CloseBracketToken, js.StringToken, js.TemplateToken, js.TemplateEndToken,
		js.RegExpToken, js.PrivateIdentifierToken, js.ThisToken, js.IncrToken, js.DecrToken,
	}, kind)
}

// isURL reports whether what a module imports is one. Any other name is one of an import map's.
func isURL(written string) bool {
	first, _, isPath := strings.Cut(written, "/")
	return isPath && slices.Contains([]string{"", ".", "..", "http:", "https:"}, first)
}
