package learn

// A forecast learns by looking back. At each of several earlier moments, pairs that
// were unlinked are described from the log up to then, and labelled by whether they
// linked within the horizon.

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
)

// Forecast gives the log-odds of a first link within the horizon. It is plain data.
type Forecast struct {
	Model   *Model
	Horizon float64 // in the log's units, or 0 for Growth
	Density float64 // first links for each pair that stays unlinked
	Renewal float64 // first links for each link
}

// Validate refuses a loaded Forecast that could not score rows of this width.
func (f *Forecast) Validate(width int) error {
	if f.Model == nil || f.Horizon < 0 || !(f.Density > 0 && f.Renewal > 0) || !stored.Moderate(f.Density, f.Renewal) {
		return errors.New("its forecast is impossible")
	}
	return f.Model.Validate(width)
}

// past is the log at one moment, on the nodes that were known by then.
type past struct {
	*evidence.Source
	next []csr.Pair // the pairs that first link within the window, in order
}

func lookBack(job par.Job, s *evidence.Source, m moment) past {
	now := s.Network()
	then := now.Until(m.at)
	places, known := make([]int32, then.Skeleton().Nodes()), int32(0)
	for u := range places {
		if places[u] = -1; then.Skeleton().Degree(int32(u)) > 0 {
			places[u], known = known, known+1
		}
	}
	if int(known) < len(places) {
		then = then.Induced(func(u int32) bool { return places[u] >= 0 })
	}
	p, events := past{Source: s.On(job, then)}, log(now.Events())
	for _, e := range events[events.by(m.at):events.by(m.until)] {
		if u, v := places[e.U], places[e.V]; u >= 0 && v >= 0 && !p.Space().Linked(u, v) {
			p.next = append(p.next, csr.Pair{U: u, V: v})
		}
	}
	slices.SortFunc(p.next, csr.ComparePairs)
	p.next = slices.Compact(p.next)
	return p
}

// sampling returns how to draw about this many pairs, many of them among the recently active.
func (p past) sampling(draws, links float64) Sampling {
	const byHeatShare = 0.3
	d := NewSampling(p.Source)
	d.LinkShare = min(1, links/float64(max(len(p.next), 1)))
	scale := (1 - byHeatShare) * min(1, 0.2*draws/(d.Rates[uniformly]*p.Space().Size()))
	for way := range d.Rates {
		d.Rates[way] *= scale
	}
	var from, to float64
	for u := range int32(p.Network().Skeleton().Nodes()) {
		from += (&drawer{Source: p.Source}).starts(u) * float64(p.Heat(u, false))
		to += float64(csr.One(p.Space().IsTarget(u))) * float64(p.Heat(u, true))
	}
	d.Rates[byHeat] = byHeatShare * min(draws, p.Space().Size()) / max(from*to, 1)
	return d
}

// teach adds the examples of one moment to l.
func (p past) teach(ctx context.Context, job par.Job, l *Lesson, index int) error {
	var examples []Example
	hash := keyed.New(p.Seed, "moment").With(uint64(index)) // each makes its own draws
	for _, q := range p.next {
		if hash.Pair(p.Key(q.U), p.Key(q.V)).Share() < l.LinkShare {
			examples = append(examples, Example{Pair: q, Positive: true})
		}
	}
	examples = append(examples, slices.DeleteFunc(l.unlinked(p.Source, hash), func(e Example) bool {
		_, links := slices.BinarySearchFunc(p.next, e.Pair, csr.ComparePairs)
		return links
	})...)
	list := make([]csr.Pair, len(examples))
	for i, e := range examples {
		list[i] = e.Pair
	}
	t, err := Describe(ctx, job, p.Source, list)
	if err != nil {
		return err
	}
	l.Width, l.Values, l.Keys = t.Width, append(l.Values, t.Values...), append(l.Keys, t.Keys...)
	l.Clues, l.Linked, l.Examples = append(l.Clues, t.Clues...), append(l.Linked, t.Linked...), append(l.Examples, examples...)
	l.Nodes = max(l.Nodes, p.Network().Skeleton().Nodes())
	l.Positives, l.Negatives = l.Positives+float64(len(p.next)), l.Negatives+p.Space().Unlinked()-float64(len(p.next))
	return nil
}

// Lesson returns what a forecast to the same horizon would learn from the log of s, or
// nil if that is too short to look back on.
func (f *Forecast) Lesson(ctx context.Context, job par.Job, s *evidence.Source) (*Lesson, error) {
	l, _, err := (&Forecast{Horizon: f.Horizon}).gather(ctx, job, s)
	return l, err
}

// gather sets Renewal, and returns the lesson with the mean exposure of its moments.
func (f *Forecast) gather(ctx context.Context, job par.Job, s *evidence.Source) (l *Lesson, exposure float64, err error) {
	moments := log(s.Network().Events()).moments(f.Horizon, 6)
	l = &Lesson{}
	for i, m := range moments {
		p := lookBack(job.Quiet(), s, m)
		if i == 0 {
			l.Sampling = p.sampling(12000, 4000)
			f.Renewal = (float64(len(p.next)) + 1) / float64(p.Space().Links()) / m.exposure
		}
		exposure += m.exposure / float64(len(moments))
		if err := p.teach(ctx, job.Step(float64(i)/float64(len(moments)), float64(i+1)/float64(len(moments))), l, i); err != nil {
			return nil, 0, err
		}
	}
	if !Enough(l.Examples) {
		return nil, 0, ctx.Err()
	}
	return l, exposure, nil
}

// NewForecast learns from the log of s, whose settings ask for time. It also returns
// its examples' rows and log-odds. If the log is too short to look back on, all are nil.
func NewForecast(ctx context.Context, job par.Job, s *evidence.Source, horizon float64) (*Forecast, evidence.Rows, []float64, error) {
	f := &Forecast{Horizon: horizon}
	l, exposure, err := f.gather(ctx, job.Step(0, 0.5), s)
	if l == nil {
		return nil, evidence.Rows{}, nil, err
	}
	model, logOdds, err := Train(ctx, job.Step(0.5, 1), s, l)
	if err != nil {
		return nil, evidence.Rows{}, nil, err
	}
	f.Model, f.Density = model, l.Positives/l.Negatives/exposure
	for lone := range model.Unlinked.Constant {
		model.Unlinked.Constant[lone] -= math.Log(exposure)
	}
	return f, l.Rows, logOdds, nil
}

// Thinned returns the sampling that takes a share of the examples, where there are plenty.
func (d Sampling) Thinned(share float64) Sampling {
	for way := range d.Rates {
		d.Rates[way] *= share
	}
	return d
}

// Subset returns some rows of t, which are ascending.
func (t Table) Subset(rows []int) Table {
	if len(rows) == len(t.Keys) {
		return t
	}
	some := Table{Rows: evidence.Rows{Width: t.Width}}
	for _, i := range rows {
		some.Values, some.Keys = append(some.Values, t.Row(i)...), append(some.Keys, t.Keys[i])
		some.Clues, some.Linked = append(some.Clues, t.Clues[i]), append(some.Linked, t.Linked[i])
	}
	return some
}
