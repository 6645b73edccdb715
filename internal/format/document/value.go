// Package document reads JSON and TOML into values that remember where they
// stood, so that every complaint has a line and a column, and writes them as
// JavaScript's JSON.stringify(value, null, 2) does.
package document

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
)

// A Kind is a JSON type.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	Date // only in TOML
)

// A Value is a JSON value. Objects keep the order of their members.
type Value struct {
	Kind  Kind
	Key   string  // the name of a member of an object
	Text  string  // a string's content, or a number or boolean as JSON.stringify spells it
	Items []Value // the elements of an array, or the members of an object

	offset, keyOffset int32
}

// Str returns a string under key.
func Str(key, s string) Value { return Value{Kind: String, Key: key, Text: s} }

// Int returns an integer under key.
func Int(key string, n int64) Value {
	return Value{Kind: Number, Key: key, Text: strconv.FormatInt(n, 10)}
}

// List returns an array under key.
func List(key string, items []Value) Value { return Value{Kind: Array, Key: key, Items: items} }

// Get returns the member called key, or nil if v is nil or has none.
func (v *Value) Get(key string) *Value {
	if v == nil || v.Kind != Object {
		return nil
	}
	for i := range v.Items {
		if v.Items[i].Key == key {
			return &v.Items[i]
		}
	}
	return nil
}

// Find follows a path of keys and array indexes. It returns nil at a dead end.
func (v *Value) Find(path ...string) *Value {
	for _, step := range path {
		if v == nil || v.Kind != Array {
			v = v.Get(step)
		} else if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(v.Items) {
			v = &v.Items[i]
		} else {
			return nil
		}
	}
	return v
}

// A Finder does what [Value.Find] does, and stays fast over many paths into
// large objects. The zero value is ready for use.
type Finder struct{ members map[*Value]map[string]*Value }

// Find follows a path from v.
func (f *Finder) Find(v *Value, path ...string) *Value {
	const small = 32
	for _, step := range path {
		if !v.Is(Object) || len(v.Items) <= small {
			v = v.Find(step)
			continue
		}
		if f.members == nil {
			f.members = map[*Value]map[string]*Value{}
		}
		if f.members[v] == nil {
			f.members[v] = make(map[string]*Value, len(v.Items))
			for i := range v.Items {
				f.members[v][v.Items[i].Key] = &v.Items[i]
			}
		}
		v = f.members[v][step]
	}
	return v
}

// Is reports whether v exists and is of the given kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Walk calls visit for v and for every value within it.
func (v *Value) Walk(visit func(*Value)) {
	visit(v)
	for i := range v.Items {
		v.Items[i].Walk(visit)
	}
}

// Count returns the number of values in v, with v itself.
func (v *Value) Count() (n int) {
	v.Walk(func(*Value) { n++ })
	return n
}

// All yields the elements of an array, or the members of an object. A nil v has none.
func (v *Value) All() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		if v == nil {
			return
		}
		for i := range v.Items {
			if !yield(&v.Items[i]) {
				return
			}
		}
	}
}

// Equal reports whether two values would be written alike.
func (v Value) Equal(w Value) bool {
	return v.Kind == w.Kind && v.Key == w.Key && v.Text == w.Text && slices.EqualFunc(v.Items, w.Items, Value.Equal)
}

// Keys returns the names of an object's members, in order.
func (v *Value) Keys() []string {
	if !v.Is(Object) {
		return nil
	}
	keys := make([]string, len(v.Items))
	for i := range v.Items {
		keys[i] = v.Items[i].Key
	}
	return keys
}

// Any returns v in the form that encoding/json gives, which validators take.
func (v *Value) Any() any {
	switch v.Kind {
	case Bool:
		return v.Text == "true"
	case Number:
		return json.Number(v.Text)
	case String:
		return v.Text
	case Array:
		items := make([]any, len(v.Items))
		for i := range v.Items {
			items[i] = v.Items[i].Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(v.Items))
		for i := range v.Items {
			members[v.Items[i].Key] = v.Items[i].Any()
		}
		return members
	default: // null, or a date, which is of no type that JSON's other values have
		return nil
	}
}
