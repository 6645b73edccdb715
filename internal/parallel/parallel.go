// Package parallel spreads independent pieces of work over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work(i) for every i from 0 to n-1, in no order, and returns when
// all calls have. Callers store results by i, which keeps them deterministic.
func For(n int, work func(i int)) { ForAtMost(runtime.GOMAXPROCS(0), n, work) }

// ForAtMost is [For] with a given number of calls at once.
func ForAtMost(workers, n int, work func(i int)) {
	var next atomic.Int64
	worker := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var wg sync.WaitGroup
	for range min(n, workers) - 1 {
		wg.Go(worker)
	}
	worker()
	wg.Wait()
}
