package recipe

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// readGuests decides whether a formicarium recipe is still pending.
func (r *reader) readGuests(o document.Fields) {
	o.Require("guests", `[{"name": "…"}]`)
	guests := o.Get("guests", document.Array)
	if guests == nil {
		return
	}
	if len(guests.Items) == 0 {
		o.Errorf(guests, finding.BadValue, `"guests" is empty; a formicarium recipe needs at least one`)
		return
	}
	pend := func(v *document.Value, reason string) {
		if !r.Pending {
			o.Log.Add(o.File.At(v).Notef(finding.Pending, "pending, and left out of the index: %s", reason))
		}
		r.Pending = true
	}
	for i := range guests.Items {
		if guest := &guests.Items[i]; guest.Kind != document.Object {
			o.Errorf(guest, finding.WrongType, `"guests" must be an array of objects, found %s in it`, guest.DescribeType())
		} else if !guest.Get("accepted").Is(document.Object) {
			pend(guest, `this guest has no "accepted" object`)
		}
	}
	if dir := r.Files.Layer; dir.Has(layout.Pin) {
		o.Log.OK(dir.CheckFile(layout.Pin))
	} else {
		pend(o.Object.Get("expected_runtime"), dir.Join(layout.Pin)+" is missing")
	}
}
