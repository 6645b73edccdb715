package document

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
