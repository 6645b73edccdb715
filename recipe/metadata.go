package recipe

import (
	"cmp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
)

// metadataKeys are all that recipe.json may have. The last five are for other tools, and stay out of the index.
var metadataKeys = []string{
	"schema_version", "title", "language", "tags", "symptom", "severity", "expected_verdict",
	"expected_runtime", "path_a", "$schema", "upstream", "upstream_pr", "fix_candidate", "guests",
}

// readMetadata reads recipe.json.
func (r *reader) readMetadata() {
	if !r.Files.Has(layout.Metadata) {
		r.log.Add(finding.At(r.Dir).Warnf(finding.NoMetadata, `no recipe.json, so the language is "unknown"`).
			WithCure(`add one with "schema_version" and "language"`))
	}
	o, ok := r.readObject(r.Files.Dir, layout.Metadata)
	if !ok {
		return
	}
	r.Files.Metadata = o.File
	checkVersion(o)
	o.Unknown(finding.Warning, metadataKeys)
	o.Object.Walk(func(v *document.Value) {
		if strings.HasPrefix(v.Text, "TODO-fill-in") {
			o.Log.Add(o.File.At(v).Warnf(finding.Placeholder, "%s is left from the template", v.Describe()).
				WithCure("fill it in"))
		}
	})

	if title := o.String("title"); !markdown.Invisible(title) {
		r.Title = title
		r.Files.TitleAt = o.File.At(o.Object.Get("title"))
	}
	o.Require("language", `"python"`)
	r.Language = cmp.Or(o.String("language"), r.Language)
	r.Tags = o.Strings("tags")
	r.Symptom = o.String("symptom")
	r.Severity = o.String("severity")
	r.ExpectedRuntime = o.String("expected_runtime")
	r.PathA = o.Bool("path_a")
	if !contract.ReportOldVerdict(o.File, o.Object.Get("expected_verdict"), o.Log) {
		isVerdict := func(s string) bool { return contract.Verdict(s).Valid() }
		r.ExpectedVerdict = o.StringThat("expected_verdict", isVerdict, `"reproduced" or "unreproduced"`)
	}
	if r.HasGuests() || !document.Absent(o.Object.Get("guests")) {
		r.readGuests(o)
	}
}
