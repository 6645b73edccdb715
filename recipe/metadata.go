package recipe

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/tree"
)

var metadataKeys = []string{
	"schema_version", "title", "language", "tags", "symptom", "severity", "expected_verdict", "expected_runtime", "path_a",
	// These are for other tools, and stay out of the index.
	"$schema", "upstream", "upstream_pr", "fix_candidate", "guests",
}

// readMetadata reads recipe.json.
func (c *candidate) readMetadata(r *Recipe, dir *tree.Dir) {
	if !dir.Has(layout.Metadata) {
		c.log.Add(finding.At(dir.Path).Warnf(finding.NoMetadata,
			`no recipe.json, so the language is "unknown"; add one with "schema_version" and "language"`))
		r.Language = "unknown"
		return
	}
	o, ok := readObject(dir, layout.Metadata, &c.log)
	if !ok {
		return
	}
	checkVersion(o)
	o.Require("language", `"python"`)
	o.Unknown(Warning, metadataKeys)
	o.Object.Walk(func(v *document.Value) {
		if strings.HasPrefix(v.Text, "TODO-fill-in") {
			o.Log.Add(o.File.At(v).Warnf(finding.Placeholder, "%s is left from the template; fill it in", v.Describe()))
		}
	})

	r.Title = o.String("title")
	r.Language = o.String("language")
	r.Tags = o.Strings("tags")
	r.Symptom = o.String("symptom")
	r.Severity = o.String("severity")
	r.ExpectedVerdict = expectedVerdict(o)
	r.ExpectedRuntime = o.String("expected_runtime")
	r.PathA = o.Bool("path_a")
	if r.ExpectedRuntime == "formicarium" {
		c.readGuests(o)
	}
}

func expectedVerdict(o document.Fields) string {
	const key = "expected_verdict"
	if contract.ReportOldVerdict(o.File, o.Object.Get(key), o.Log) {
		return ""
	}
	return o.StringThat(key, func(s string) bool { return contract.Verdict(s).Valid() }, `"reproduced" or "unreproduced"`)
}

// readGuests decides whether a formicarium recipe is still pending.
func (c *candidate) readGuests(o document.Fields) {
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
		if !c.pending {
			o.Log.Add(o.File.At(v).Notef(finding.Pending, "pending, and left out of the index: %s", reason))
		}
		c.pending = true
	}
	for i := range guests.Items {
		if guest := &guests.Items[i]; guest.Kind != document.Object {
			o.Errorf(guest, finding.WrongType, `"guests" must be an array of objects, found %s in it`, guest.DescribeType())
		} else if !guest.Get("accepted").Is(document.Object) {
			pend(guest, `this guest has no "accepted" object`)
		}
	}
	if dir := c.layer.dir; dir.Has(layout.Pin) {
		o.Log.OK(dir.CheckFile(layout.Pin))
	} else {
		pend(o.Object.Get("expected_runtime"), dir.Join(layout.Pin)+" is missing")
	}
}
