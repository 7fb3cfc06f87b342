package doubt

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
)

// Deferred is BadNodes that are learned at first need, so that a search for missing
// links never pays for them. Until then it keeps the network that it will learn from.
type Deferred struct {
	mu      sync.Mutex
	learn   func(context.Context, par.Job) (*BadNodes, error)
	learned *BadNodes
}

// Defer returns the result of learn, which must be the same for any job.
func Defer(learn func(context.Context, par.Job) (*BadNodes, error)) *Deferred {
	return &Deferred{learn: learn}
}

// get learns, unless that was done. A call that was cancelled leaves it to the next.
// Nil knows of no bad nodes.
func (d *Deferred) get(ctx context.Context, job par.Job) (*BadNodes, error) {
	if d == nil {
		return new(BadNodes), nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.learned == nil {
		learned, err := d.learn(ctx, job.Quiet())
		if err != nil {
			return nil, err
		}
		d.learn, d.learned = nil, learned
	}
	return d.learned, nil
}

// MarshalJSON implements json.Marshaler.
func (d *Deferred) MarshalJSON() ([]byte, error) {
	learned, err := d.get(context.Background(), par.Job{})
	if err != nil {
		return nil, err
	}
	return json.Marshal(learned)
}

// UnmarshalJSON implements json.Unmarshaler.
func (d *Deferred) UnmarshalJSON(text []byte) error {
	d.learned = new(BadNodes)
	return stored.Decode(text, d.learned)
}

// Validate refuses what was read if it is unsafe on features of this width.
func (d *Deferred) Validate(width int) error {
	switch {
	case d == nil:
		return nil
	case d.learned == nil:
		return errors.New("what it knows of bad nodes is missing")
	}
	return d.learned.validate(width)
}
