package publish

import (
	"context"
	"slices"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// A release is what is to be run for a recipe, and where it goes once it has given a verdict.
type release struct {
	target runner.Target
	name   string   // of the image in the registry, without a tag
	tags   []string // in the order of the pushes; none for an image that the registry has already
}

func (j *job) recipeTask(r *recipe.Recipe) report.Task {
	return report.Task{Row: report.RowOf(j.plan, r), Do: func(ctx context.Context, row *report.Row) {
		if err := j.publishRecipe(ctx, r, row); err != nil {
			row.Lose(err)
		}
	}}
}

// publishRecipe is all that is done for a recipe.
func (j *job) publishRecipe(ctx context.Context, r *recipe.Recipe, row *report.Row) error {
	if err := target.Check(j.plan, r); err != nil {
		return err
	}
	if why := target.WhySkipped(j.plan, r, j.runner.Config); why != "" {
		row.Skip(why)
		return nil
	}
	next, err := j.chooseImage(ctx, r)
	if err != nil {
		return err
	}
	series := j.runner.Run(ctx, next.target)
	row.Take(series)
	verdict, ok := series.Outcome.(outcome.Verdict)
	if !ok {
		return nil // the row says why
	}
	verdict.Snapshot.ImageDigest, err = j.push(ctx, verdict, next)
	if err != nil {
		return err
	}
	if err := verdict.Write(target.SnapshotPath(j.plan, r)); err != nil {
		return err
	}
	row.IsTolerated = true
	return nil
}

// filesLabel is the label by which an image says what it was built from.
const filesLabel = "vivarium.verdict.files"

// chooseImage takes the published image of a recipe that has not changed, and else has one built.
func (j *job) chooseImage(ctx context.Context, r *recipe.Recipe) (release, error) {
	t, err := target.ImageOf(j.plan, r)
	if err != nil {
		return release{}, err
	}
	// The snapshot is left out of the hash and of the changes, since publishing writes it.
	sum, err := t.Image.Build.Context.Sum(func(name string) bool { return name == layout.Snapshot })
	if err != nil {
		return release{}, err
	}
	name, tags := target.ImageName(j.opts.Prefix, r.Slug), j.opts.Tags
	records := []string{r.Files.Join(layout.Snapshot), r.Files.Join(layout.Affected)}
	if j.changes != nil && !j.changes.Without(records...).InRecipe(r) {
		t.ImageTag = name + ":" + target.Latest
		published, err := j.runner.PullPublished(ctx, t.ImageTag)
		switch {
		case err != nil:
			return release{}, err
		case published.Ref == "":
			tags = []string{target.Latest}
		case published.Labels[filesLabel] == sum: // the commits alone cannot tell, since a deploy may have been dropped
			t.Image = &runner.Image{Ref: published.Ref, IsPulled: true}
			return release{target: t, name: name}, nil
		}
	}
	t.ImageTag = name + ":" + tags[0]
	t.Image.Keep = true
	t.Image.Build.Labels = slices.Concat(j.labels(r), j.opts.Labels, []string{filesLabel + "=" + sum})
	return release{target: t, name: name, tags: latestLast(tags)}, nil
}

// latestLast returns each tag once, and then "latest", so that this moves only if all else went well.
func latestLast(tags []string) (ordered []string) {
	for _, tag := range tags {
		if tag != target.Latest && !slices.Contains(ordered, tag) {
			ordered = append(ordered, tag)
		}
	}
	return append(ordered, target.Latest)
}

// push returns the image_digest for the snapshot.
func (j *job) push(ctx context.Context, verdict outcome.Verdict, next release) (string, error) {
	if len(next.tags) == 0 {
		return next.target.Image.Ref, nil // it is pinned by the registry's digest
	}
	if j.opts.NoPush {
		return verdict.ImageID, nil
	}
	var names []string
	for _, tag := range next.tags {
		names = append(names, next.name+":"+tag)
	}
	digest, err := j.runner.Push(ctx, verdict, names)
	return next.name + "@" + digest, err
}

// labels returns those of the OCI's that the tree has a value for.
func (j *job) labels(r *recipe.Recipe) (labels []string) {
	urls := j.plan.URLs
	for _, label := range []struct{ key, value string }{
		{"title", r.Slug},
		{"description", r.Title},
		{"url", urls.Pages + r.PageDir()},
		{"documentation", urls.SourceOf(r.Dir)},
		{"source", "https://github.com/" + urls.Repo}, // by which GitHub links the package to the repository
		{"revision", j.commit},
		{"version", j.opts.Tags[0]},
		{"created", contract.Now()},
	} {
		if label.value != "" {
			labels = append(labels, "org.opencontainers.image."+label.key+"="+label.value)
		}
	}
	return labels
}
