package document

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Set gives the object v a member, in the place of the one with that key, or else at its end.
func (v *Value) Set(member Value) {
	if old := v.Get(member.Key); old != nil {
		*old = member
	} else {
		v.Items = append(v.Items, member)
	}
}

// ObjectAt returns the member of the object v called key, which it first makes an object if it is none.
func (v *Value) ObjectAt(key string) *Value {
	if !v.Get(key).Is(Object) {
		v.Set(Value{Kind: Object, Key: key})
	}
	return v.Get(key)
}

// WithMember returns the text of a JSON file with one more member at the end of one of its objects.
// The member is JSON on one line. It is indented as the file is, and all else stays as it was written.
func (f *File) WithMember(object *Value, member string) []byte {
	whole, _ := jsontext.NewDecoder(bytes.NewReader(f.text[object.offset:])).ReadValue() // it has been parsed
	closing := int(object.offset) + len(whole) - 1
	if n := len(object.Items); n > 0 {
		end := closing - len(f.spaceBefore(closing))
		added := "," + f.spaceBefore(int(object.Items[n-1].keyOffset)) + member
		return slices.Concat(f.text[:end], []byte(added), f.text[end:])
	}
	outer := f.spaceBefore(int(object.keyOffset))
	inner := outer + strings.TrimLeft(outer, "\r\n")
	return slices.Concat(f.text[:object.offset+1], []byte(inner+member+outer), f.text[closing:])
}

// spaceBefore returns the white space that ends at an offset.
func (f *File) spaceBefore(offset int) string {
	return string(f.text[len(bytes.TrimRight(f.text[:offset], jsonSpace)):offset])
}
