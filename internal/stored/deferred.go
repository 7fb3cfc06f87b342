package stored

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/gravlink/gravlink/internal/par"
)

// Deferred is a part of a model that is learned at first need, or when it is saved, so that
// other calls never pay for it. Until then it keeps the network that it will learn from.
type Deferred[T any] struct {
	mu      sync.Mutex
	learn   func(context.Context, par.Job) (T, error) // nil once it has succeeded
	learned T
}

// Defer returns the result of learn, which must be the same for any job.
func Defer[T any](learn func(context.Context, par.Job) (T, error)) *Deferred[T] {
	return &Deferred[T]{learn: learn}
}

// Get learns, unless that was done. A call that was cancelled leaves it to the next. Nil gives the zero value.
func (d *Deferred[T]) Get(ctx context.Context, job par.Job) (zero T, err error) {
	if d == nil {
		return zero, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.learn != nil {
		if d.learned, err = d.learn(ctx, job.Quiet()); err != nil {
			return zero, err
		}
		d.learn = nil
	}
	return d.learned, nil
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
