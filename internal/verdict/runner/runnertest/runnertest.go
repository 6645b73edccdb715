// Package runnertest makes runners that start no engine and no browser.
package runnertest

import (
	"cmp"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// Fakes are what a runner has in their place. In one that is nil, every bug reproduces.
type Fakes struct {
	Engine  *enginetest.Engine
	Browser *browsertest.Browser
	Config  runner.Config // by default it has a minute for each step, and confirms a fix in five runs
}

// Runner returns one that is closed when the test ends.
func (f Fakes) Runner(t testing.TB) *runner.Runner {
	t.Helper()
	config := f.Config
	config.Timeout = cmp.Or(config.Timeout, time.Minute)
	config.Confirm = cmp.Or(config.Confirm, 5)
	config.Fixed = engine.ExitCodes{1}
	config.OpenEngine = cmp.Or(f.Engine, new(enginetest.Engine)).Open
	config.OpenBrowser = cmp.Or(f.Browser, browsertest.Always(contract.Reproduced)).Open
	r := runner.New(config)
	t.Cleanup(r.Close)
	return r
}
