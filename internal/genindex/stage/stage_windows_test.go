package stage_test

import (
	"testing"

	"github.com/vivarium-tools/genindex/internal/genindex/stage"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

func TestNameThatWindowsReserves(t *testing.T) {
	out := t.TempDir()
	_, err := stage.Request{Dir: out}.Run(sample.Tree(t, sample.Recipes("1_x/con-12")))
	testkit.Fails(t, err, "Windows reserves a name")
	testkit.Equal(t, nil, testkit.Names(t, out))
}
