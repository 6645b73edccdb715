package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// ParseTOML reads data, the content of path, as TOML 1.1. Tables become objects.
// Its error is a [finding.Finding].
//
// Only the library's parser has positions. Its decoder knows the other rules, but
// takes quadratic time over keys, so it gets just the scalars, and the rules for
// defining a key are here. FuzzTOML holds them to the decoder's.
func ParseTOML(path string, data []byte) (*File, error) {
	f := &File{Path: path, text: Text(data)}
	if err := f.checkText(); err != nil {
		return nil, err
	}
	var p unstable.Parser
	p.Reset(f.text)
	root := &tomlNode{value: Value{Kind: Object}, depth: 1}
	table := root
	for p.NextExpression() {
		var err error
		if n := p.Expression(); n.Kind == unstable.KeyValue {
			err = f.tomlPair(table, n)
		} else {
			table, err = f.tomlHeader(root, n)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := p.Error(); err != nil {
		return nil, f.explainTOML(err)
	}
	f.Root = root.finish()
	return f, nil
}

// An origin is how a key came to be defined, which decides what may be added to it.
type origin uint8

const (
	fresh      origin = iota // not yet at all
	implied                  // on the way to a header's table
	header                   // by [key]
	headers                  // by [[key]]
	dotted                   // on the way to a pair's value
	pairsValue               // by key = value, which closes it
)

type tomlNode struct {
	value  Value
	origin origin
	depth  int
	items  []*tomlNode
	byKey  map[string]*tomlNode
}

func (t *tomlNode) add(v Value) *tomlNode {
	item := &tomlNode{value: v, depth: t.depth + 1}
	t.items = append(t.items, item)
	return item
}

func (t *tomlNode) finish() Value {
	for _, item := range t.items {
		t.value.Items = append(t.value.Items, item.finish())
	}
	return t.value
}

// tomlKey follows n's dotted key from table, and makes what is missing. The
// tables on the way get the origin way, and the end must have one of the origins ends.
func (f *File) tomlKey(table *tomlNode, n *unstable.Node, way origin, ends ...origin) (*tomlNode, error) {
	for keys := n.Key(); keys.Next(); {
		key, offset := string(keys.Node().Data), int32(keys.Node().Raw.Offset)
		if table.origin == headers {
			table = table.items[len(table.items)-1]
		}
		if table.depth > MaxDepth {
			return nil, f.tooDeep(int(offset), MaxDepth)
		}
		next := table.byKey[key]
		if next == nil {
			if table.byKey == nil {
				table.byKey = map[string]*tomlNode{}
			}
			next = table.add(Value{Kind: Object, Key: key, offset: offset, keyOffset: offset})
			table.byKey[key] = next
		}
		allowed := slices.Contains(ends, next.origin)
		if !keys.IsLast() {
			next.origin = cmp.Or(next.origin, way)
			allowed = next.origin == dotted || way == implied && next.origin != pairsValue
		}
		if !allowed {
			return nil, f.AtOffset(int(offset)).Errorf(finding.InvalidTOML,
				"not valid TOML: %s is already defined on line %d", finding.Quote(key), f.AtKey(&next.value).Line).
				WithCure("keep one of the two")
		}
		table = next
	}
	return table, nil
}

// tomlHeader returns the table that a [key] or a [[key]] opens.
func (f *File) tomlHeader(root *tomlNode, n *unstable.Node) (*tomlNode, error) {
	again, made := implied, header
	if n.Kind == unstable.ArrayTable {
		again = headers
		made = headers
	}
	table, err := f.tomlKey(root, n, implied, fresh, again)
	if err != nil {
		return nil, err
	}
	table.origin = made
	if made == headers {
		table.value.Kind = Array
		table = table.add(Value{Kind: Object, offset: int32(n.Child().Raw.Offset)})
	}
	return table, nil
}

func (f *File) tomlPair(table *tomlNode, n *unstable.Node) error {
	t, err := f.tomlKey(table, n, dotted, fresh)
	if err != nil {
		return err
	}
	t.origin = pairsValue
	return f.tomlValue(t, n.Value())
}

func (f *File) tomlValue(t *tomlNode, n *unstable.Node) error {
	v, text := &t.value, string(n.Data)
	if n.Raw.Length > 0 { // an array has no position, and keeps that of its key
		v.offset = int32(n.Raw.Offset)
	}
	switch n.Kind {
	case unstable.Array, unstable.InlineTable:
		return f.tomlItems(t, n)
	case unstable.String:
		v.Kind = String
		v.Text = text
		return nil
	}
	var pair struct{ V any }
	if err := toml.Unmarshal([]byte("V = "+text), &pair); err != nil && n.Kind != unstable.Float {
		return f.At(v).Errorf(finding.InvalidTOML, "not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	x, isFloat := pair.V.(float64)
	switch {
	case n.Kind == unstable.Bool:
		v.Kind = Bool
		v.Text = text
	case n.Kind == unstable.Integer:
		v.Kind = Number
		v.Text = fmt.Sprint(pair.V)
	case n.Kind != unstable.Float:
		v.Kind = Date
		v.Text = text
	case !isFloat || math.IsInf(x, 0) || math.IsNaN(x):
		return f.badNumber(v.offset)
	default:
		v.Kind = Number
		v.Text = formatNumber(x)
	}
	return nil
}

func (f *File) tomlItems(t *tomlNode, n *unstable.Node) error {
	if t.depth > MaxDepth {
		return f.tooDeep(int(t.value.offset), MaxDepth)
	}
	t.value.Kind = Object
	if n.Kind == unstable.Array {
		t.value.Kind = Array
	}
	for items := n.Children(); items.Next(); {
		var err error
		if n.Kind == unstable.Array {
			err = f.tomlValue(t.add(Value{offset: t.value.offset}), items.Node())
		} else {
			err = f.tomlPair(t, items.Node())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *File) explainTOML(err error) error {
	syntax, ok := errors.AsType[*unstable.ParserError](err)
	if !ok {
		return finding.At(f.Path).Errorf(finding.InvalidTOML, "not valid TOML: %v", err)
	}
	offset := min(max(cap(f.text)-cap(syntax.Highlight), 0), len(f.text)) // the highlight is a slice of the text
	if strings.Contains(syntax.Message, "nested more than") {             // the parser's own, far higher limit
		return f.tooDeep(offset, MaxDepth)
	}
	at, rest := f.AtOffset(offset), f.text[offset:]
	if mistake, ok := findMistake(rest, tomlMistakes); ok && !bytes.HasPrefix(rest, []byte("\r\n")) {
		return at.Errorf(finding.InvalidTOML, "not valid TOML: %s", mistake.Cause).WithCure("%s", mistake.Cure)
	}
	return at.Errorf(finding.InvalidTOML, "not valid TOML: %v", err)
}
