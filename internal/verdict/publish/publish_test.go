package publish

import (
	"errors"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/choose"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner/runnertest"
)

const snapshotPath = "src/layer2_x/a-2/verdict.json"

// publishTree publishes under the prefix r.example.com/, and by default as c1.
func publishTree(t *testing.T, root string, opts Options, e *enginetest.Engine) report.Report {
	t.Helper()
	opts.Collector.Jobs = 1
	opts.Prefix = "r.example.com/"
	if opts.Tags == nil {
		opts.Tags = []string{"c1"}
	}
	result, err := Run(t.Context(), sample.At(t, root), runnertest.Fakes{Engine: e}.Runner(t), opts)
	testkit.Must(t, err)
	return result
}

func pushes(e *enginetest.Engine) (names []string) {
	for _, call := range e.Calls {
		if name, isPush := strings.CutPrefix(call, "push r.example.com/"); isPush {
			names = append(names, name)
		}
	}
	return names
}

func TestEitherVerdictIsPublishedAndLatestMovesLast(t *testing.T) {
	root, e := sample.Recipes("1_x/a-1", "2_x/a-2").Dir(t), enginetest.Always(contract.Unreproduced)
	result := publishTree(t, root, Options{Tags: []string{"c1", "latest", "v1", "c1"}}, e)
	testkit.Must(t, result.Err)
	testkit.Equal(t, []string{"a-2:c1", "a-2:v1", "a-2:latest"}, pushes(e))
	testkit.Contains(t, testkit.Read(t, root, snapshotPath),
		`"unreproduced"`, `"image_tag": "r.example.com/a-2:c1"`, `"image_digest": "r.example.com/a-2@sha256:`)
	testkit.Equal(t, []string{"src/layer2_x/a-2/recipe.json warning snapshot-mismatch"},
		testkit.Brief(Surprises(result)))
}

func TestFixThatMayComeOfAPrivateFileIsNotPublished(t *testing.T) {
	files := sample.Join(sample.Recipes("2_x/a-2"), testkit.Files{
		".gitignore": "data.bin", "src/layer2_x/a-2/data.bin": "",
		"src/layer2_x/a-2/Dockerfile": "FROM a:1\nCOPY . /app",
	})
	root, e := files.Dir(t), enginetest.Always(contract.Unreproduced)
	result := publishTree(t, root, Options{}, e)
	testkit.Fails(t, result.Err, "1 recipe could not be published")
	testkit.Contains(t, result.Rows[0].Cause, "data.bin stayed out")
	testkit.Equal(t, nil, pushes(e))
	testkit.Equal(t, false, disk.Exists(root, snapshotPath))
}

func TestFailedPushLeavesNoSnapshot(t *testing.T) {
	root := sample.Recipes("2_x/a-2").Dir(t)
	e := &enginetest.Engine{Fail: func(verb, _ string) error {
		if verb == "push" {
			return errors.New("the registry refuses")
		}
		return nil
	}}
	row := publishTree(t, root, Options{}, e).Rows[0]
	testkit.Equal(t, report.NoVerdict, row.Status)
	testkit.Equal(t, nil, row.Verdict)
	testkit.Equal(t, []string{"a-2:c1"}, pushes(e))
	testkit.Equal(t, false, disk.Exists(root, snapshotPath))
}

func TestNoPushRecordsTheLocalImage(t *testing.T) {
	root, e := sample.Recipes("2_x/a-2").Dir(t), new(enginetest.Engine)
	publishTree(t, root, Options{NoPush: true, Labels: []string{"org.opencontainers.image.version=mine"}}, e)
	testkit.Equal(t, nil, pushes(e))
	testkit.Contains(t, testkit.Read(t, root, snapshotPath), `"image_digest": "sha256:`)
	testkit.Equal(t, "mine", e.Built[0].Labels["org.opencontainers.image.version"])
}

func TestWhatIsRefusedBeforeAnyBuild(t *testing.T) {
	w, tags := sample.Tree(t, sample.Recipes("1_x/a-1")), []string{"c1"}
	for cause, opts := range map[string]Options{
		"publish needs --tag":      {},
		"--tag must be":            {Tags: []string{"-a"}},
		"--label must be":          {Tags: tags, Labels: []string{"a"}},
		`may not hold "@"`:         {Tags: tags, Prefix: "me:secret@r.example.com/"},
		"write one in lower case":  {Tags: tags, Prefix: "r.example.com/A"},
		"a-1 is a layer 1 recipe":  {Tags: tags, Choice: choose.Options{Names: []string{"a-1"}}},
		"--jobs must be 1 or more": {Tags: tags},
	} {
		_, err := Run(t.Context(), w, nil, opts)
		testkit.Fails(t, err, cause)
	}
}

func TestOnlyWhatHasChangedIsBuilt(t *testing.T) {
	root, e := sample.Recipes("2_x/a-1", "2_x/a-2").Dir(t), new(enginetest.Engine)
	commit := testkit.Commit(t, root)
	publishTree(t, root, Options{ChangedSince: commit}, e)
	testkit.Equal(t, []string{"a-1:latest", "a-2:latest"}, pushes(e))

	e.Calls = nil
	testkit.Write(t, root+"/src/layer2_x/a-1/new", "")
	testkit.Must(t, publishTree(t, root, Options{ChangedSince: commit}, e).Err)
	testkit.Equal(t, []string{"a-1:c1", "a-1:latest"}, pushes(e))
	testkit.Contains(t, testkit.Read(t, root, snapshotPath), `"image_tag": "r.example.com/a-2:latest"`)
}

func TestRecipeThatGitIgnoresIsNotPushed(t *testing.T) {
	files, e := sample.Recipes("2_x/a-1", "2_x/a-2"), new(enginetest.Engine)
	files[".gitignore"] = "a-2"
	result := publishTree(t, files.Dir(t), Options{}, e)
	testkit.Equal(t, report.Skipped, result.Rows[1].Status)
	testkit.Equal(t, []string{"a-1:c1", "a-1:latest"}, pushes(e))
}

func TestScriptWithCRLFIsNoVerdictUnlessOnlyTheCheckoutHasThem(t *testing.T) {
	const script = "src/layer2_x/a-2/repro.sh"
	for committed, cause := range map[string]string{"a\n": "", "a\r\n": script + " has CRLF line ends"} {
		files, e := sample.Recipes("2_x/a-2"), new(enginetest.Engine)
		files[script] = committed
		files["src/layer2_x/a-2/Dockerfile"] = "FROM a:1\nCOPY repro.sh /"
		root := files.Dir(t)
		testkit.Commit(t, root)
		testkit.Write(t, root+"/"+script, "a\r\n")
		testkit.Equal(t, cause, publishTree(t, root, Options{}, e).Rows[0].Cause)
		if cause == "" {
			testkit.Equal(t, "a\n", e.Built[0].Files["repro.sh"])
		}
	}
}

func TestRecordingAnAnswerBuildsNothingAnew(t *testing.T) {
	root, e := sample.Recipes("2_x/a-2").Dir(t), enginetest.Always(contract.Reproduced)
	base := testkit.Commit(t, root)
	testkit.Must(t, publishTree(t, root, Options{}, e).Err)
	testkit.Write(t, root+"/src/layer2_x/a-2/affected.json", "{}")
	testkit.Must(t, publishTree(t, root, Options{ChangedSince: base}, e).Err)
	testkit.Equal(t, 1, e.Count("build"))
}
