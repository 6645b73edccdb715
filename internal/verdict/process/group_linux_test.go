package process

import (
	"io"
	"os/exec"
	"strconv"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// lateListener acts as a step of Podman's does: only a moment after its start does it clean up on a signal.
const lateListener = `echo; sleep 0.2; trap 'echo cleaned up; kill $!; exit' TERM; sleep 30 >&- & wait`

func TestStepThatHasJustBegunCleansUp(t *testing.T) {
	for name, end := range map[string]func(*exec.Cmd){
		"after an interrupt": func(leader *exec.Cmd) { EndInGroup(leader, "step") },
		"after a kill": func(leader *exec.Cmd) {
			guard := exec.Command("/bin/sh", "-c", guardScript, "guard", strconv.Itoa(leader.Process.Pid))
			_ = guard.Run() // its last kill may find nothing
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			leader := exec.Command(testkit.Need(t, "bash"), "-c", `(exec -a step bash -c "$0") & wait`, lateListener)
			Detach(leader)
			out, err := leader.StdoutPipe()
			testkit.Must(t, err)
			testkit.Must(t, leader.Start())
			_, err = out.Read(make([]byte, 1))
			testkit.Must(t, err)
			end(leader)
			said, err := io.ReadAll(out)
			testkit.Must(t, err)
			_ = leader.Wait() // it may have been killed
			testkit.Equal(t, "cleaned up\n", string(said))
		})
	}
}
