package recipe

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// readGuests holds a recipe to the rules for guests, and decides whether it is still pending.
func (r *reader) readGuests(o document.Fields) {
	if !r.HasGuests() {
		o.Log.Add(o.File.At(o.Object.Get("guests")).Errorf(finding.BadValue,
			`"guests" needs "expected_runtime": "formicarium"`).
			WithCure("set that, or remove them"))
		return
	}
	if v := o.Object.Get("fix_candidate"); !document.Absent(v) {
		o.Log.Add(o.File.At(v).Errorf(finding.BadValue, `a recipe with guests has no "fix_candidate"`).
			WithCure(`give it a guest with the role "fix"`))
	}
	o.Require("guests", `[{"role": "baseline", …}]`)
	guests := o.Get("guests", document.Array)
	if guests == nil {
		return
	}
	violations, err := schema.Guests.Builtin().Check(o.Object)
	for _, v := range violations {
		fault := v.In(o.File)
		if v.Code == finding.UnknownKey { // a tree may lower that code, and the recipe would leave the index in silence
			fault.Code = string(finding.BadValue)
		}
		o.Log.Add(fault)
	}
	if o.Log.OK(err) && violations == nil {
		checkRoles(o, guests)
		r.checkRepositories(o, guests)
		r.checkReady(o, guests)
	}
}

func checkRoles(o document.Fields, guests *document.Value) {
	seen := map[string]bool{}
	for guest := range guests.All() {
		role := guest.Get("role")
		if seen[role.Text] {
			o.Log.Add(o.File.At(role).Errorf(finding.BadValue, "this is a second guest with the role %q", role.Text).
				WithCure("keep one"))
		}
		seen[role.Text] = true
	}
	if !seen["baseline"] {
		o.Log.Add(o.File.At(guests).Errorf(finding.BadValue, `no guest has the role "baseline"`).WithCure("add one"))
	}
}

func (r *reader) checkRepositories(o document.Fields, guests *document.Value) {
	f, err := tree.ReadJSON(r.tree.fsys, layout.Allowlist)
	if errors.Is(err, fs.ErrNotExist) || !o.Log.OK(err) {
		return
	}
	allowlist, ok := f.Fields(o.Log)
	if !ok {
		return
	}
	allowed := allowlist.Strings("repositories")
	for guest := range guests.All() {
		if v := guest.Get("repository"); !slices.Contains(allowed, v.Text) {
			o.Log.Add(o.File.At(v).Errorf(finding.BadValue, "%s is not in %s", v.Describe(), layout.Allowlist).
				WithCure("add it there"))
		}
	}
}

// checkReady makes the recipe pending unless its guests are accepted, and their runtime is pinned.
func (r *reader) checkReady(o document.Fields, guests *document.Value) {
	at, reason := o.Object.Get("expected_runtime"), "layer 1 has no "+layout.Pin
	for _, l := range r.tree.Layers {
		if (l.Number == 1 || l == r.Files.Layer) && l.Has(layout.Pin) && o.Log.OK(l.CheckFile(layout.Pin)) {
			at = nil
		}
	}
	for guest := range guests.All() {
		if guest.Get("accepted") == nil {
			at = guest
			reason = `this guest has no "accepted"`
			break
		}
	}
	if at != nil && !o.Log.Failed() {
		r.Pending = true
		o.Log.Add(o.File.At(at).Notef(finding.Pending, "pending, and left out of the index: %s", reason))
	}
}
