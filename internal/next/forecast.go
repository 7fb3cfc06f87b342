package next

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/stored"
)

// Forecast is a Model on a History. It is the rank.Searcher whose lists hold linked pairs too.
type Forecast struct {
	*Model
	*History
}

// Validate refuses a loaded Model that could not score the pairs of a network.
func (m *Model) Validate(net *csr.Network) error {
	if m == nil || m.Events < 0 || m.Events > math.MaxInt32 || !(m.Window >= 0) || !stored.Moderate(m.Window) ||
		len(m.Attributes) > 2 ||
		slices.ContainsFunc(m.Attributes, func(s attribute.Spec) bool { return !s.Valid() }) || !net.Timed() {
		return errors.New("its forecast of events is impossible")
	}
	empty := &History{arrays: &arrays{attributes: make([]*attribute.Attribute, len(m.Attributes))}, net: net}
	d := &describer{History: empty}
	d.appendRow(nil, 0, 0)
	var err error
	if m.Active != nil {
		err = m.Active.Validate(d.starts[ofTarget])
	}
	if m.Partner != nil {
		err = errors.Join(err, m.Partner.Validate(d.starts[families]))
	}
	return err
}

var oneWorker = par.Job{Workers: 1}

// activity returns the chance that each of some nodes is the source of an event.
func (f Forecast) activity(ctx context.Context, sources []int32) ([]float64, error) {
	if f.Active == nil || len(sources) == 0 {
		return csr.Map(sources, func(u int32) float64 {
			sent := f.node(u).events[sends].at(f.all.count, &f.decay)[0]
			return -math.Expm1(-f.Window*float64(sent+0.1)/float64(f.all.decayed[0]+1)) + 1e-300
		}), nil
	}
	var rows learn.Rows
	for _, u := range sources {
		rows.Values, _ = f.appendNode(rows.Values, f.node(u), sends)
	}
	rows.Width = len(rows.Values) / len(sources)
	logOdds, err := f.Active.LogOdds(ctx, oneWorker, rows, make([]learn.Example, len(sources)))
	return csr.Map(logOdds, chance), err
}

func chance(logOdds float64) float64 { return boost.Sigmoid(min(max(logOdds, -100), 15)) }

// oneWay returns the chance of each pair, as its first end's.
func (f Forecast) oneWay(ctx context.Context, d *describer, list []csr.Pair) ([]float64, error) {
	if f.Partner == nil {
		return csr.Map(list, func(p csr.Pair) float64 {
			lasting := 1 - 1/float64(2+f.pair(p.U, p.V).occasions) // the chance that it has not ended
			return lasting * -math.Expm1(-max(f.Window, 1e-12)*f.rate(p.U, p.V)/lasting)
		}), nil
	}
	sources := slices.Compact(csr.Map(list, func(p csr.Pair) int32 { return p.U }))
	active, err := f.activity(ctx, sources)
	if err != nil || len(list) == 0 {
		return nil, err
	}
	d.rows = d.rows[:0]
	for _, p := range list {
		d.rows = d.appendRow(d.rows, p.U, p.V)
	}
	scores, err := f.Partner.LogOdds(ctx, oneWorker, learn.Rows{Values: d.rows, Width: d.starts[families]},
		csr.Map(list, func(p csr.Pair) learn.Example { return f.example(p.U, p.V) }))
	for i, at := 0, 0; i < len(scores); i++ {
		at += csr.One(sources[at] != list[i].U)
		scores[i] = active[at] * chance(scores[i])
	}
	return scores, err
}

// score returns the chance of each pair: without direction or sides, the mean of its two ends' estimates.
func (f Forecast) score(ctx context.Context, d *describer, list []csr.Pair) ([]float64, error) {
	asked := list
	if !f.ordered() {
		asked = append(slices.Clip(list), csr.Map(list,
			func(p csr.Pair) csr.Pair { return csr.Pair{U: p.V, V: p.U} })...)
	}
	scores, err := f.oneWay(ctx, d, asked)
	if err != nil {
		return nil, err
	}
	for i, p := range list {
		if f.net.StatusOf(p.U, p.V) == csr.NonLink {
			scores[i] = 0
		} else if !f.ordered() {
			scores[i] = (scores[i] + scores[len(list)+i]) / 2
		}
	}
	return scores[:len(list)], nil
}

const batch = 512

// ScorePairs implements rank.Searcher.
func (f Forecast) ScorePairs(ctx context.Context, job par.Job, list []csr.Pair) ([]float64, error) {
	scores := make([]float64, len(list))
	return scores, f.each(ctx, job, len(list), batch, func(d *describer, lo, hi int) error {
		some, err := f.score(ctx, d, list[lo:hi])
		copy(scores[lo:], some)
		return err
	})
}

// each is Job.Each with a describer, whose scratch space outlives the call.
func (f Forecast) each(ctx context.Context, job par.Job, n, grain int,
	body func(d *describer, lo, hi int) error) error {
	return f.describers.Each(ctx, job, n, grain, func(d *describer, lo, hi int) error {
		d.History, d.focused = f.History, -1
		return body(d, lo, hi)
	})
}

// offer scores the pairs of u with some nodes that top wants, and offers those that score at most most.
func (f Forecast) offer(ctx context.Context, d *describer, top *rank.Top, u int32, nodes []int32, most float64) error {
	var list []csr.Pair
	for _, v := range nodes {
		if top.Wants(u, v) {
			list = append(list, top.PairOf(u, v))
		}
	}
	for some := range slices.Chunk(list, batch) {
		scores, err := f.score(ctx, d, some)
		if err != nil {
			return err
		}
		for i, score := range scores {
			if score > 0 && score <= most {
				top.Offer(score, some[i].U, some[i].V)
			}
		}
	}
	return nil
}

// likely returns the candidates of u that top wants, and then those of high degree up to a count, if there are as many.
// Of the many partners of a hub it keeps those with the most support.
func (d *describer) likely(u int32, top *rank.Top, inward bool, count int) []int32 {
	const fewAmong = 200
	if among := top.Among(); among != nil && len(among) <= max(fewAmong, count) {
		return among
	}
	wants := func(v int32) bool {
		p := top.PairOf(u, v)
		return top.Wants(u, v) && d.net.StatusOf(p.U, p.V) != csr.NonLink
	}
	list := slices.DeleteFunc(d.candidates(u, inward), func(c candidate) bool { return !wants(c.node) })
	partners := sort.Search(len(list), func(i int) bool { return list[i].weight == 0 })
	if old := list[:partners]; len(old)/4 > 64+top.Limit()/2 {
		slices.SortFunc(old, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(d.node(a.node).key, d.node(b.node).key))
		})
		list = slices.Delete(list, 4*(64+top.Limit()/2), len(old))
	}
	nodes := csr.Map(list, func(c candidate) int32 { return c.node })
	slices.Sort(nodes)
	for v, found := int32(0), len(nodes); v < d.net.Places() && len(nodes) < count; v++ {
		other := v
		if int(v) < len(d.nodes) {
			other = d.byDegree()[v]
		}
		if _, isFound := slices.BinarySearch(nodes[:found], other); !isFound && d.net.Holds(other) && wants(other) {
			nodes = append(nodes, other)
		}
	}
	return nodes
}

// Lists implements rank.Searcher.
func (f Forecast) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) (
	[][]rank.Link, error) {
	lists := make([][]rank.Link, len(nodes))
	return lists, f.each(ctx, job, len(nodes), 1, func(d *describer, i, _ int) error {
		top := rank.NewTopFor(space, nodes[i], k)
		err := f.offer(ctx, d, top, nodes[i], d.likely(nodes[i], top, space.Inward(), 2*min(k, csr.MaxNodes)), 1)
		lists[i] = top.Sorted()
		return err
	})
}

// TopMissing implements rank.Searcher, on a flat network. No pair is likelier than its more active
// end, so a source whose activity is below the list is passed over.
func (f Forecast) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	const fewPairs, perPlace = 40_000, 20
	sources := 0
	for u := range f.net.Places() {
		sources += csr.One(space.HasList(u))
	}
	count := 1 + max(fewPairs, perPlace*min(k, 1<<40))/max(sources, 1)
	// Under a filter, the more active end of a pair without direction may not be the one that finds it.
	own, among := space.Sets()
	isBounded := f.Partner != nil && (f.ordered() || own == nil && among == nil)
	return rank.FromEitherEnd(ctx, job, space, k, func(ctx context.Context, u int32, top *rank.Top) (err error) {
		most := []float64{1}
		if isBounded {
			most, err = f.activity(ctx, []int32{u})
		}
		if err != nil || !space.HasList(u) || most[0] < top.Floor() {
			return err
		}
		return f.each(ctx, oneWorker, 1, 1, func(d *describer, _, _ int) error {
			return f.offer(ctx, d, top, u, d.likely(u, top, false, count), most[0])
		})
	})
}
