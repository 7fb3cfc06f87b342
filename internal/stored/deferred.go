package stored

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/par"
)

// Deferred is a part of a model that is learned at first need, or when it is saved, so that
// other calls never pay for it. Until then it keeps the network that it will learn from.
type Deferred[T any] struct {
	pending atomic.Pointer[learning[T]] // nil once it has succeeded
	learned T
}

type learning[T any] struct {
	start sync.Once
	learn func(context.Context, par.Job) (T, error)
	done  chan struct{}
	err   error
}

// Defer returns the result of learn, which must be the same for any job.
func Defer[T any](learn func(context.Context, par.Job) (T, error)) *Deferred[T] {
	d := new(Deferred[T])
	d.pending.Store(&learning[T]{learn: learn, done: make(chan struct{})})
	return d
}

// Get waits for the value; that of nil is zero. Learning goes on if the call is cancelled,
// or callers with short deadlines would start it again and again.
func (d *Deferred[T]) Get(ctx context.Context, job par.Job) (zero T, err error) {
	if d == nil {
		return zero, nil
	}
	l := d.pending.Load()
	if l == nil {
		return d.learned, nil
	}
	l.start.Do(func() { go d.run(l, job.Workers) })
	select {
	case <-l.done:
		return d.learned, l.err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

func (d *Deferred[T]) run(l *learning[T], workers int) {
	defer close(l.done)
	if d.learned, l.err = l.learn(context.Background(), par.Job{Workers: workers}); l.err == nil {
		d.pending.Store(nil)
	}
}

// Loaded returns the value of a Deferred that was read from JSON.
func (d *Deferred[T]) Loaded() T {
	value, _ := d.Get(context.Background(), par.Job{}) // it has nothing to learn
	return value
}

// MarshalJSON implements json.Marshaler.
func (d *Deferred[T]) MarshalJSON() ([]byte, error) {
	learned, err := d.Get(context.Background(), par.Job{})
	if err != nil {
		return nil, err
	}
	return json.Marshal(learned)
}

// UnmarshalJSON implements json.Unmarshaler.
func (d *Deferred[T]) UnmarshalJSON(text []byte) error { return Decode(text, &d.learned) }
