package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestInputStaysText(t *testing.T) {
	hostile := finding.Place{Path: "src/::a,b\n%\x1b[2J\xff", Line: 2, Column: 3}
	findings := []finding.Finding{
		hostile.Errorf(finding.BadSlug, "x\r\n::error::100%% <é>\u009b"),
		finding.At("src/n").Notef(finding.Pending, "later"),
	}
	for format, want := range map[cli.Format]string{
		cli.Text: `./::a,b\n%\x1b[2J\xff:2:3: error: x\r\n::error::100% <é>\u009b [bad-slug]
n: note: later [pending]
`,
		cli.GitHub: `::error file=tree/src/%3A%3Aa%2Cb%0A%25\x1b[2J\xff,line=2,col=3::` +
			`x%0D%0A::error::100%25 <é>\u009b [bad-slug]
::notice file=tree/src/n::later [pending]
`,
		cli.JSON: `{
  "findings": [
    {
      "path": "src/::a,b\n%\u001b[2J` + "\uFFFD" + `",
      "line": 2,
      "column": 3,
      "severity": "error",
      "code": "bad-slug",
      "message": "x\r\n::error::100% <é>` + "\u009b" + `"
    },
    {
      "path": "src/n",
      "severity": "note",
      "code": "pending",
      "message": "later"
    }
  ]
}
`,
	} {
		var stdout, stderr strings.Builder
		top := t.TempDir()
		p := cli.Printer{
			Format: format, Stdout: &stdout, Stderr: &stderr,
			Workspace: top, Root: filepath.Join(top, "tree"), WorkDir: filepath.Join(top, "tree", "src"),
		}
		testkit.Must(t, p.Print(findings))
		got := []string{stdout.String(), stderr.String()}
		if format == cli.Text {
			testkit.Equal(t, []string{"", want}, got)
		} else {
			testkit.Equal(t, []string{want, ""}, got)
		}
	}
}
