// Package par runs work on several cores, with progress and scratch space.
package par

import (
	"cmp"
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
	if j.Workers == 1 {
		return 1 // GOMAXPROCS takes a lock, which a request need not
	}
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
// at the first error or when ctx ends. A panic in body or in Progress stops the
// other workers, and goes on in the calling goroutine with the same value.
func (j Job) Each(ctx context.Context, n, grain int, body func(worker, lo, hi int) error) error {
	run := &run{ctx: ctx, job: j, n: n, grain: grain, body: body}
	if workers := min(j.Goroutines(), (n+grain-1)/grain); workers <= 1 {
		run.work(0)
	} else {
		// The caller only waits: a goroutine started beside a busy one is slow to move to an idle core.
		run.running.Add(workers)
		for worker := range workers {
			go run.guard(worker)
		}
		run.running.Wait()
	}
	switch {
	case run.panicked != nil:
		panic(run.panicked)
	case run.exited:
		runtime.Goexit()
	}
	return cmp.Or(run.failure, ctx.Err())
}

// run is one call of Each.
type run struct {
	ctx      context.Context
	job      Job
	n, grain int
	body     func(worker, lo, hi int) error
	next     atomic.Int64
	running  sync.WaitGroup

	mu       sync.Mutex
	done     int
	failure  error
	panicked any
	exited   bool // a worker did not return
}

func (r *run) work(worker int) {
	for {
		lo := r.next.Add(int64(r.grain)) - int64(r.grain)
		if lo >= int64(r.n) {
			return
		}
		hi := min(int(lo)+r.grain, r.n)
		err := r.ctx.Err()
		if err == nil {
			err = r.body(worker, int(lo), hi)
		}
		if err != nil || r.job.Progress != nil {
			r.record(hi-int(lo), err)
		}
	}
}

func (r *run) record(items int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		r.done += items
		r.job.Progress(r.done, r.n)
	} else if r.failure == nil {
		r.failure = err
		r.next.Store(int64(r.n))
	}
}

// guard is work on a goroutine of its own.
func (r *run) guard(worker int) {
	returned := false
	defer r.running.Done()
	defer func() {
		if value := recover(); !returned {
			r.next.Store(int64(r.n))
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.exited = true; r.panicked == nil {
				r.panicked = value
			}
		}
	}()
	r.work(worker)
	returned = true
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
