package scan

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
)

// readMetadata reads recipe.json.
func (r *Source) readMetadata() {
	if !r.Listing.Has(layout.Metadata) {
		r.log.Add(finding.At(r.Dir).Warnf(finding.NoMetadata,
			`no recipe.json, so the language is "unknown"; add one with "schema_version" and "language"`))
		return
	}
	o, ok := readObject(r.Listing, layout.Metadata, &r.log)
	if !ok {
		return
	}
	r.Metadata = o.File
	checkVersion(o)
	o.Unknown(finding.Warning, Keys)
	o.Object.Walk(func(v *document.Value) {
		if strings.HasPrefix(v.Text, "TODO-fill-in") {
			o.Log.Add(o.File.At(v).Warnf(finding.Placeholder, "%s is left from the template; fill it in", v.Describe()))
		}
	})

	if title := o.String("title"); !markdown.Invisible(title) {
		r.Title, r.TitleAt = title, r.At(o.File, "title")
	}
	for _, f := range Fields {
		f.check(o, f.Key)
	}
	if contract.Verdict(r.Text(ExpectedVerdict)) == contract.Unreproduced {
		r.Expected = contract.Unreproduced
	}
	r.Runtime = strings.Clone(r.Text(ExpectedRuntime))
	if r.IsFormicarium() {
		r.readGuests(o)
	}
}

// readGuests decides whether a formicarium recipe is still pending.
func (r *Source) readGuests(o document.Fields) {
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
	if dir := r.Layer.Listing; dir.Has(layout.Pin) {
		o.Log.OK(dir.CheckFile(layout.Pin))
	} else {
		pend(o.Object.Get(ExpectedRuntime), dir.Join(layout.Pin)+" is missing")
	}
}
