package process

import (
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestOnlyAnEndedRunOfThisMachineIsDead(t *testing.T) {
	testkit.NeedUnix(t, "a process that has ended may be found for a while")
	ended := exec.Command(os.Args[0], "-test.run=none")
	testkit.Must(t, ended.Run())
	pid := strconv.Itoa(ended.Process.Pid)
	for tag, want := range map[string]bool{
		machine() + "-" + pid: true, machine() + "-" + pid + "-123": true,
		Tag(): false, "00000000-" + pid: false, machine() + "-0": false, "": false,
	} {
		if IsDead(tag) != want {
			t.Errorf("%q: want %v", tag, want)
		}
	}
}
