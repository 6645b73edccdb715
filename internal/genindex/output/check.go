package output

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/genindex/diff"
)

// Check fails unless both files are current. Its findings name fix as the
// command to run. With patch, its output is a diff for "git apply".
func Check(w *settings.Workspace, built *index.Result, fix string, patch bool) (finding.Result, error) {
	result := conclude(w, built, "the index cannot be built")
	pair, err := read(w, built)
	if err != nil || result.Failed {
		return result, err
	}
	fork, isFork := explainFork(*w, pair)
	stale := slices.DeleteFunc(pair, file.isCurrent)
	if len(stale) == 0 {
		result.Summary += current(w)
		return result, nil
	}
	for _, f := range stale {
		why := fork
		if !isFork {
			why = finding.Failure{Cause: f.describe(), Cure: "to fix it, run: " + fix}
		}
		at := finding.At(disk.RelSlash(w.Root, f.path))
		result.Findings = append(result.Findings,
			at.Errorf(finding.Stale, "%s %s", filepath.Base(f.path), why.Cause).WithCure("%s", why.Cure))
	}
	result = finding.Conclude(result.Findings, w.IsStrict(), "the index is stale")
	if patch {
		result.Output = makePatch(w.Root, stale)
	}
	if patch && result.Output == nil {
		result.Summary += fmt.Sprintf(", and its diff of more than %d lines is left out", maxDiffLines)
	}
	return result, nil
}

// describe says how a stale file differs from what it should be, in words that follow its name.
func (f file) describe() string {
	if f.isMissing() {
		return "is missing"
	} else if f.unread != nil {
		return fmt.Sprintf("is larger than the limit of %v", document.MaxIndex)
	}
	old, err := document.OfIndex.Parse(f.path, f.old)
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		return fmt.Sprintf("is not JSON that can be read (%s at line %d)", fault.Code, max(fault.Line, 1))
	}
	want, err := document.OfIndex.Parse(f.path, f.want)
	if err != nil {
		return "is stale" // the new file is past what can be read back, which is no reason not to say so
	}
	listKey, nameKey := schema.Entries, "slug"
	if filepath.Base(f.path) == layout.Projects {
		listKey = "projects"
		nameKey = "project"
	}
	d := diff.CompareLists(old.Root.Get(listKey), want.Root.Get(listKey), nameKey)
	var parts []string
	addPart := func(verb string, names []string) {
		if len(names) > 0 {
			parts = append(parts, verb+": "+list(names))
		}
	}
	addPart("added", d.Added)
	addPart("removed", d.Removed)
	addPart("changed", d.Changed)
	const alike = "the same entries, but their order, the formatting, the encoding or the header differs"
	return "is stale (" + cmp.Or(strings.Join(parts, "; "), alike) + ")"
}

// explainFork reports whether the files are stale only because the environment names another
// repository than they do, as in a fork's CI. It then says so, in words that follow a file's name.
func explainFork(w settings.Workspace, pair []file) (finding.Failure, bool) {
	envRepo, _ := w.GitHubRepo() // the index has been built with it
	if envRepo == "" {
		return finding.Failure{}, false
	}
	ours, _ := w.URLs()
	w.Repo = repoNamedIn(pair[0].old)
	theirs, err := w.URLs()
	if err != nil {
		return finding.Failure{}, false
	}
	moved := strings.NewReplacer(ours.Pages, theirs.Pages, ours.Source, theirs.Source)
	for _, f := range pair {
		f.want = []byte(moved.Replace(string(f.want)))
		if !f.isCurrent() {
			return finding.Failure{}, false
		}
	}
	return finding.Failure{
		Cause: fmt.Sprintf("differs only in its URLs: it names %s, but the environment (GITHUB_REPOSITORY, "+
			"GITHUB_REPOSITORY_OWNER) names %s", w.Repo, envRepo),
		Cure: fmt.Sprintf("pass --repo %[1]s, or set repo = %[1]q in genindex.toml", w.Repo),
	}, true
}

// urlOfRepo matches a URL of an index that has a repository's owner and name in it.
var urlOfRepo = document.LazyRegexp(`"page_url": "https://(?P<owner>[\w-]+)\.github\.io/(?P<name>[\w.-]+)/repro/` +
	`|"source_url": "https://github\.com/(?P<owner>[\w-]+)/(?P<name>[\w.-]+)/tree/main/`)

// repoNamedIn returns the owner/name that the first such URL of an index has.
func repoNamedIn(index []byte) string {
	index = index[:min(len(index), int(document.MaxFile))] // that is in the first entry
	return string(urlOfRepo().Expand(nil, []byte("$owner/$name"), index, urlOfRepo().FindSubmatchIndex(index)))
}
