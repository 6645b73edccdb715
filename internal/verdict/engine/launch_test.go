package engine

import (
	"path/filepath"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestFailingABuildLeavesPodmanItsTemporaryFiles(t *testing.T) {
	scratch := testkit.Files{"podman/buildah1/config.json": "", "podman/storage2/1": "", "podman/3": ""}.Dir(t)
	takeDirsOutOf(filepath.Join(scratch, "podman"))
	testkit.Equal(t, []string{"3"}, testkit.Names(t, scratch+"/podman"))
}
