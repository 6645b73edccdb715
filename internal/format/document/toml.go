package document

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// ParseTOML reads data, the content of path, into the values that a conversion
// to JSON gives: tables are objects, and dates are strings. Its error is a
// [finding.Finding].
func ParseTOML(path string, data []byte) (*File, error) {
	f := &File{Path: path, text: Text(data), Root: Value{Kind: Object}}
	if err := f.checkText(); err != nil {
		return nil, err
	}
	// Only the parser has positions, and only the decoder knows all the rules,
	// such as that no key is defined twice. The parser goes first, to bound the depth.
	if err := f.buildTOML(); err != nil {
		return nil, err
	}
	if err := toml.Unmarshal(f.text, new(map[string]any)); err != nil {
		return nil, f.explainTOML(err)
	}
	return f, nil
}

func (f *File) buildTOML() error {
	var p unstable.Parser
	p.Reset(f.text)
	table, depth := &f.Root, 1
	for p.NextExpression() {
		var err error
		if n := p.Expression(); n.Kind == unstable.KeyValue {
			err = f.tomlPair(table, depth, n)
		} else if table, depth, err = f.tomlKey(&f.Root, 1, n); err == nil && n.Kind == unstable.ArrayTable {
			table.Kind = Array
			table.Items = append(table.Items, Value{Kind: Object, offset: int32(n.Child().Raw.Offset)})
			table = &table.Items[len(table.Items)-1]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// tomlKey returns the value that n's dotted key names below table, made if need be.
func (f *File) tomlKey(table *Value, depth int, n *unstable.Node) (*Value, int, error) {
	for keys := n.Key(); keys.Next(); depth++ {
		key, offset := string(keys.Node().Data), int32(keys.Node().Raw.Offset)
		if depth > MaxDepth {
			return nil, 0, f.tooDeep(int(offset), MaxDepth)
		}
		if table.Kind == Array && len(table.Items) > 0 {
			table = &table.Items[len(table.Items)-1]
		}
		next := table.Get(key)
		if next == nil {
			table.Items = append(table.Items, Value{Kind: Object, Key: key, offset: offset, keyOffset: offset})
			next = &table.Items[len(table.Items)-1]
		}
		table = next
	}
	return table, depth, nil
}

func (f *File) tomlPair(table *Value, depth int, n *unstable.Node) error {
	v, depth, err := f.tomlKey(table, depth, n)
	if err != nil {
		return err
	}
	return f.tomlValue(v, depth, n.Value())
}

func (f *File) tomlValue(v *Value, depth int, n *unstable.Node) error {
	if n.Raw.Length > 0 { // an array has no position, and keeps that of its key
		v.offset = int32(n.Raw.Offset)
	}
	text := string(n.Data)
	switch n.Kind {
	case unstable.Array, unstable.InlineTable:
		return f.tomlItems(v, depth, n)
	case unstable.Bool:
		v.Kind, v.Text = Bool, text
	case unstable.Integer:
		i, _ := strconv.ParseInt(text, 0, 64) // the decoder reports a bad one
		v.Kind, v.Text = Number, strconv.FormatInt(i, 10)
	case unstable.Float:
		x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		if err != nil || math.IsInf(x, 0) || math.IsNaN(x) {
			return f.badNumber(v.offset)
		}
		v.Kind, v.Text = Number, formatNumber(x)
	default:
		v.Kind, v.Text = String, text
	}
	return nil
}

func (f *File) tomlItems(v *Value, depth int, n *unstable.Node) error {
	if depth > MaxDepth {
		return f.tooDeep(int(v.offset), MaxDepth)
	}
	v.Kind = Object
	if n.Kind == unstable.Array {
		v.Kind = Array
	}
	for items := n.Children(); items.Next(); {
		var err error
		if v.Kind == Object {
			err = f.tomlPair(v, depth, items.Node())
		} else {
			v.Items = append(v.Items, Value{offset: v.offset})
			err = f.tomlValue(&v.Items[len(v.Items)-1], depth+1, items.Node())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *File) explainTOML(err error) error {
	at, message := finding.At(f.Path), strings.TrimPrefix(err.Error(), "toml: ")
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := decode.Position() // the column is in bytes
		offset := 0
		for range line - 1 {
			offset += bytes.IndexByte(f.text[offset:], '\n') + 1
		}
		offset = min(offset+column-1, len(f.text))
		if strings.Contains(message, "nested more than") { // the parser's own, far higher limit
			return f.tooDeep(offset, MaxDepth)
		}
		at = f.place(offset)
		if !bytes.HasPrefix(f.text[offset:], []byte("\r\n")) {
			message = cmp.Or(findSlip(f.text[offset:], tomlSlips), message)
		}
	}
	return at.Errorf(finding.InvalidTOML, "not valid TOML: %s", message)
}
