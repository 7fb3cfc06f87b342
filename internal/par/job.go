// Package par runs work on several cores, with progress and scratch space.
package par

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Job says how a long call runs. The zero value does all the work on all cores.
type Job struct {
	Workers     int                   // 0 for all cores
	Progress    func(done, total int) // may be nil; never called concurrently
	Part, Parts int                   // the shard to rank; Parts is 0 or 1 for all
}

// More workers than this for each core only cost scratch memory.
const maxWorkersPerCore = 16

// Goroutines returns how many workers the job uses.
func (j Job) Goroutines() int {
	cores := runtime.GOMAXPROCS(0)
	if j.Workers > 0 {
		return min(j.Workers, maxWorkersPerCore*cores)
	}
	return cores
}

// Quiet returns the job without its progress reports.
func (j Job) Quiet() Job {
	j.Progress = nil
	return j
}

// Step returns the job that reports as the stretch from..to of 0..1.
func (j Job) Step(from, to float64) Job {
	const steps = 1000
	if report := j.Progress; report != nil {
		j.Progress = func(done, total int) {
			share := float64(done) / float64(max(total, 1))
			report(int(steps*min(to, from+(to-from)*share)), steps)
		}
	}
	return j
}

// Report passes progress on, if anyone listens.
func (j Job) Report(done, total int) {
	if j.Progress != nil {
		j.Progress(done, total)
	}
}

// Each calls body on ranges of at most grain items that cover [0, n), handed
// out in ascending order. Calls with the same worker never overlap. It stops
// at the first error or when ctx ends.
func (j Job) Each(ctx context.Context, n, grain int, body func(worker, lo, hi int) error) error {
	var (
		next    atomic.Int64
		mu      sync.Mutex
		done    int
		failure error
		running sync.WaitGroup
	)
	work := func(worker int) {
		defer running.Done()
		for {
			lo := next.Add(int64(grain)) - int64(grain)
			if lo >= int64(n) {
				return
			}
			hi := min(int(lo)+grain, n)
			err := ctx.Err()
			if err == nil {
				err = body(worker, int(lo), hi)
			}
			if err == nil && j.Progress == nil {
				continue
			}
			mu.Lock()
			if err == nil {
				done += hi - int(lo)
				j.Progress(done, n)
			} else if failure == nil {
				failure = err
				next.Store(int64(n))
			}
			mu.Unlock()
		}
	}
	workers := max(1, min(j.Goroutines(), (n+grain-1)/grain))
	running.Add(workers)
	if workers == 1 {
		work(0)
	} else {
		// The caller only waits: a goroutine started beside a busy one is slow to move to an idle core.
		for worker := range workers {
			go work(worker)
		}
	}
	running.Wait()
	if failure != nil {
		return failure
	}
	return ctx.Err()
}

// Spread is Each for a short, silent pass that cannot fail.
func (j Job) Spread(n, grain int, body func(lo, hi int)) {
	j.SpreadByWorker(n, grain, func(_, lo, hi int) { body(lo, hi) })
}

// SpreadByWorker is Spread for a body with scratch space for each worker.
func (j Job) SpreadByWorker(n, grain int, body func(worker, lo, hi int)) {
	_ = j.Quiet().Each(context.Background(), n, grain, func(worker, lo, hi int) error {
		body(worker, lo, hi)
		return nil
	})
}
