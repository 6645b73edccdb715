package compare

import (
	"embed"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
)

//go:embed templates
var templates embed.FS

// A view is what the Markdown of a result shows.
type view struct {
	Result
	Flip  *render.Flip
	IsMet bool
	// OriginalHasNoBug says that the comparison proves nothing, whatever was expected.
	OriginalHasNoBug bool
	Errors           []string // of a branch that claims a fix
}

// Markdown returns the two sides as a table, with what follows from them.
func (r Result) Markdown() string {
	v := view{Result: r, IsMet: r.Branch.Claim().Meets(r.Expected) && r.ProvesNothing() == nil}
	var before render.Side
	if r.Original != nil {
		before = sideShown(*r.Original)
		v.OriginalHasNoBug = r.Original.Claim() == contract.Unreproduced
	}
	v.Flip = render.NewFlip(before, sideShown(r.Branch.Run))
	if r.Branch.Claim() == contract.Unreproduced {
		v.Errors = r.Branch.Errors()
	}
	return render.Execute(templates, "compare.md", v)
}

// sideShown shows what the bundle has of a run, for a page too.
func sideShown(run outcome.Run) render.Side {
	shown := render.SideOf(run)
	if v, ok := verdictOf(&run); ok && run.Page != nil {
		stored := render.SideOf(outcome.Stored(v.Snapshot))
		stored.Runtime = shown.Runtime
		stored.Result = shown.Result
		return stored
	}
	return shown
}
