package par

import (
	"context"
	"runtime"
	"slices"
	"sync"
)

// Pool keeps scratch space between calls. Unlike sync.Pool it survives garbage
// collection, so a small query never pays for arrays of n entries. It
// keeps one idle value for each core, so a burst of calls leaves nothing more.
type Pool[T any] struct {
	New   func() T
	mu    sync.Mutex
	idle  []T
	cores int
}

// Get returns an idle value or a new one.
func (p *Pool[T]) Get() T {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		value := p.idle[last]
		p.idle = slices.Delete(p.idle, last, last+1)
		return value
	}
	p.mu.Unlock()
	return p.New()
}

// Put returns a value to the pool. After a failure its state is unknown, so
// callers drop it instead.
func (p *Pool[T]) Put(value T) { p.put(value, 1) }

// put keeps enough for a job of this many workers, which may come back for them.
func (p *Pool[T]) put(value T, workers int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cores == 0 {
		p.cores = runtime.GOMAXPROCS(0)
	}
	if len(p.idle) < max(p.cores, workers) {
		p.idle = append(p.idle, value)
	}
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
			p.put(*value, len(held))
		}
	}
	return err
}
