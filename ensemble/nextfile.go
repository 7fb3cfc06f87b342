package ensemble

import (
	"context"
	"io"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/next"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
)

// deferNext has l learn of the next events of a log, when first asked.
func (l *learned) deferNext(net *csr.Network) {
	l.Next = stored.Defer(func(ctx context.Context, job par.Job) (*next.Model, error) {
		model, _, err := next.Fit(ctx, job, net, l.Evidence.Seed, l.Horizon)
		return model, err
	})
}

// Next returns the forecast of every event on the model's graph, as [FitNext] with the model's options would.
// The first call learns it, unless the model was loaded, and each call replays the log. A graph without
// times gives [gravlink.ErrInapplicable].
func (m *Model) Next(ctx context.Context) (*Next, error) {
	job, err := jobOf(ctx, m.check(), "Next", nil)
	if err != nil {
		return nil, err
	} else if m.learned.Next == nil {
		return nil, errNoTimes
	}
	model, err := m.learned.Next.Get(ctx, job)
	if err != nil {
		return nil, err
	}
	return nextOn(ctx, m.learned, model, m.source.Network())
}

// Save writes the forecast and its graph as a model file, for [LoadNext]. [Load] reads it too, and then fits the rest.
func (n *Next) Save(w io.Writer) error {
	if err := n.check(); err != nil {
		return err
	}
	l := n.settings.settings().chosen()
	l.Notes = n.settings.Notes
	l.Next = stored.Defer(func(context.Context, par.Job) (*next.Model, error) { return n.forecast.Model, nil })
	return l.save(w, n.forecast.Network().Flat())
}

// LoadNext is [Load] and then [Model.Next], without the work for the model's other scores.
func LoadNext(r io.Reader) (*Next, error) {
	l, net, err := read(r)
	if err != nil {
		return nil, err
	} else if !net.Timed() {
		return nil, errNoTimes
	}
	return nextOn(context.Background(), l, l.Next.Loaded(), net)
}
