package kernel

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
	j.spread(n, grain, func(_, lo, hi int) { body(lo, hi) })
}

func (j Job) spread(n, grain int, body func(worker, lo, hi int)) {
	_ = j.Quiet().Each(context.Background(), n, grain, func(worker, lo, hi int) error {
		body(worker, lo, hi)
		return nil
	})
}

// Pool keeps scratch space between calls. Unlike sync.Pool it survives garbage
// collection, so a small query never pays for arrays of n entries.
type Pool[T any] struct {
	New  func() T
	mu   sync.Mutex
	idle []T
}

// Get returns an idle value or a new one.
func (p *Pool[T]) Get() T {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		value := p.idle[last]
		p.idle = p.idle[:last]
		return value
	}
	p.mu.Unlock()
	return p.New()
}

// Put returns a value to the pool. After a failure its state is unknown, so
// callers drop it instead.
func (p *Pool[T]) Put(value T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, value)
}

// Each is Job.Each with a value from the pool for every worker.
func (p *Pool[T]) Each(ctx context.Context, job Job, n, grain int, body func(scratch T, lo, hi int) error) error {
	held := make([]*T, job.Goroutines())
	job.Workers = len(held)
	err := job.Each(ctx, n, grain, func(worker, lo, hi int) error {
		if held[worker] == nil {
			value := p.Get()
			held[worker] = &value
		}
		return body(*held[worker], lo, hi)
	})
	for _, value := range held {
		if value != nil && err == nil {
			p.Put(*value)
		}
	}
	return err
}
