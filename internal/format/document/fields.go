package document

import (
	"iter"
	"slices"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// MaxInteger is the largest integer that JavaScript holds exactly.
const MaxInteger = 1<<53 - 1

// Fields reads the members of one object by their expected types. A member of
// another type is logged and reads as absent; so does null or "", silently.
type Fields struct {
	File   *File
	Object *Value
	Log    *finding.Log
}

// Fields returns a reader for the file's top level. If that is not an object,
// it logs so and returns false.
func (f *File) Fields(log *finding.Log) (Fields, bool) {
	if f.Root.Kind != Object {
		log.Add(f.At(&f.Root).Errorf(finding.WrongType,
			"the file must hold an object, found %s", f.Root.DescribeType()))
		return Fields{}, false
	}
	return Fields{File: f, Object: &f.Root, Log: log}, true
}

// Within returns a reader for v, an object in the same file.
func (o Fields) Within(v *Value) Fields {
	o.Object = v
	return o
}

// Absent reports whether v is nil, null or "".
func Absent(v *Value) bool {
	return v == nil || v.Kind == Null || v.Kind == String && v.Text == ""
}

// Errorf logs an error at v that needs no cure, since its message says what would be right.
func (o Fields) Errorf(v *Value, code finding.Code, format string, args ...any) {
	o.Log.Add(o.File.At(v).Errorf(code, format, args...))
}

// Require logs an error if key is absent. The example is a value that would do.
func (o Fields) Require(key, example string) {
	if v := o.Object.Get(key); v == nil {
		f := o.File.At(o.Object).Errorf(finding.MissingKey, "%q is missing", key).
			WithCure("add it, as in %q: %s", key, example)
		f.Key = key
		o.Log.Add(f)
	} else if Absent(v) {
		o.Log.Add(o.File.At(v).Errorf(finding.MissingKey, "%q is empty", key).
			WithCure("fill it in, as in %q: %s", key, example))
	}
}

// Get returns the member called key if it is of the given kind, else nil.
func (o Fields) Get(key string, kind Kind) *Value {
	return o.Expect(o.Object.Get(key), kind)
}

// Expect returns the member v if it is of the given kind, else nil.
func (o Fields) Expect(v *Value, kind Kind) *Value {
	return o.expect(v, kind, kind.String())
}

func (o Fields) expect(v *Value, kind Kind, want string) *Value {
	if Absent(v) {
		return nil
	}
	if v.Kind != kind {
		o.Errorf(v, finding.WrongType, "%s must be %s, found %s", finding.Quote(v.Key), want, v.DescribeType())
		return nil
	}
	return v
}

// String returns a string, or "".
func (o Fields) String(key string) string {
	if v := o.Get(key, String); v != nil {
		return v.Text
	}
	return ""
}

// StringThat returns a string that ok accepts, or "". Want says what would do.
func (o Fields) StringThat(key string, ok func(string) bool, want string) string {
	v := o.Get(key, String)
	if v == nil {
		return ""
	}
	if !ok(v.Text) {
		o.Errorf(v, finding.BadValue, "%q must be %s, found %s", key, want, v.Describe())
		return ""
	}
	return v.Text
}

// Bool returns a boolean, or false.
func (o Fields) Bool(key string) bool {
	v := o.Get(key, Bool)
	return v != nil && v.Text == "true"
}

// Int returns an integer from least to [MaxInteger], or 0.
func (o Fields) Int(key string, least int64) int64 {
	v := o.expect(o.Object.Get(key), Number, "an integer")
	if v == nil {
		return 0
	}
	n, err := strconv.ParseInt(v.Text, 10, 64)
	if err != nil || n < least || n > MaxInteger {
		o.Errorf(v, finding.BadValue, "%q must be an integer from %d to 2^53-1, found %s", key, least, v.Text)
		return 0
	}
	return n
}

// Strings returns an array of strings that are not empty, or nil.
func (o Fields) Strings(key string) []string { return o.StringsOf(o.Object.Get(key)) }

// StringsOf is [Fields.Strings] for the member v.
func (o Fields) StringsOf(v *Value) []string {
	v = o.expect(v, Array, "an array of strings")
	if v == nil {
		return nil
	}
	key := v.Key
	list := make([]string, 0, len(v.Items))
	for i := range v.Items {
		item := &v.Items[i]
		switch {
		case item.Kind != String:
			o.Errorf(item, finding.WrongType,
				"%q must be an array of strings, found %s in it", key, item.DescribeType())
		case item.Text == "":
			o.Log.Add(o.File.At(item).Errorf(finding.BadValue, "%q holds an empty string", key).
				WithCure("remove it"))
		default:
			list = append(list, item.Text)
		}
	}
	return list
}

// Members yields the members of the object under key.
func (o Fields) Members(key string) iter.Seq[*Value] { return o.Get(key, Object).All() }

// Unknown logs every key that is not known, with the one that may have been meant.
func (o Fields) Unknown(severity finding.Severity, known []string) {
	var suggester finding.Suggester
	for i := range o.Object.Items {
		if v := &o.Object.Items[i]; !slices.Contains(known, v.Key) {
			f := o.File.AtKey(v).ErrorOf(finding.UnknownKey, suggester.UnknownKey(v.Key, known))
			f.Severity = severity
			o.Log.Add(f)
		}
	}
}
