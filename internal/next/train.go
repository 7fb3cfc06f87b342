package next

// An event from u to v needs u to be active. So its chance is that of u being active within the horizon,
// times that of v being among its partners if it is. Each is learned from the same replay: the second
// from the active sources alone, which however short the horizon gives every example a positive beside it.

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/task"
)

// Model is what a log teaches about its next events. It is plain data, and holds nothing of any node.
type Model struct {
	Settings
	Window  float64      // the events that the horizon is expected to hold
	Repeats float64      // the share of the log's events that repeat a pair
	Active  *learn.Model // nil if it had too few examples, like Partner
	Partner *learn.Model
}

// Fit learns from a flat network with times. A horizon of 0 is until the log has grown by a quarter.
// It also returns the History that it ends with.
func Fit(ctx context.Context, job par.Job, net *csr.Network, seed uint64, horizon float64) (*Model, *History, error) {
	const mostAttributes, positives, activeSources = 2, 80_000, 20_000
	events, specs := net.Events(), evidence.PlanTable(job, net).Attributes
	m := &Model{Settings: Settings{len(events), specs[:min(len(specs), mostAttributes)]}}
	m.Repeats = 1 - float64(net.Links())/float64(max(len(events), 1))
	growth, covered := task.Growth(net, horizon)
	m.Window = growth * float64(len(events))
	t := &trainer{describer: newHistory(job, net, m.Settings).newDescriber(), random: rand.New(rand.NewPCG(seed, 24))}
	t.isKnown = make([]bool, len(t.nodes))
	var moments []moment
	if covered {
		moments = momentsOf(events, growth)
	}
	if err := t.addNewSources(ctx, moments); err != nil {
		return nil, nil, err
	}
	var seen, wanted float64
	for i, at := range moments {
		if err := t.replayTo(ctx, at.known); err != nil {
			return nil, nil, err
		}
		sources := t.lookAhead(events[at.known:at.end], positives/float64(len(moments)), math.MaxInt32)
		t.addSources(sources, activeSources/float64(len(moments)))
		seen, wanted = seen+float64(at.end-at.known), wanted+at.wanted
		job.Step(0, 0.4).Report(i+1, len(moments))
	}
	// The history is finished apart, since the last moments may lie within its checkpoints.
	h := t.History
	if int(h.all.count) > len(events)-betweenCheckpoints {
		h = newHistory(job, net, m.Settings)
	}
	err := h.finish(ctx)
	if err == nil && learn.Enough(t.partner.Examples) {
		m.Partner, err = fit(ctx, job.Step(0.4, 0.9), &t.partner, seed, 1)
	}
	if err == nil && m.Partner != nil && learn.Enough(t.active.Examples) {
		// A window that is wider than the horizon oversamples its active sources.
		m.Active, err = fit(ctx, job.Step(0.9, 1), &t.active, seed, seen/max(wanted, 1e-12))
	}
	return m, h, err
}

// A moment knows the first events of a log, and is to foresee those up to an end.
type moment struct {
	known, end int
	wanted     float64 // in its window, which has at least one event and keeps those of one time together
}

// momentsOf spreads them evenly over the later half of a log: a few with long windows, or many with short ones.
// A long window is of the same growth as the horizon, since over such a span the log changes in proportion.
func momentsOf(events []csr.Event, growth float64) (list []moment) {
	const fewest, wantedEvents, long = 8, 12_000, 0.25
	n := float64(len(events))
	windowAt := func(known float64) float64 { return growth * n * math.Pow(known/n, min(growth/long, 1)) }
	last := n - max(windowAt(n/(1+growth)), 1)
	first, count := min(n/2, last*2/3), int(max(fewest, wantedEvents/max(growth*n, 1)))
	for i := 1; i <= count && last >= 1; i++ {
		known := eventsBefore(events, events[int(first+(last-first)*float64(i)/float64(count))].Time)
		window := windowAt(float64(known))
		until := events[min(known+max(int(math.Round(window)), 1), len(events))-1].Time
		end := sort.Search(len(events), func(i int) bool { return events[i].Time > until })
		if known > 0 && (list == nil || known > list[len(list)-1].known) {
			list = append(list, moment{known, end, window})
		}
	}
	return list
}

func eventsBefore(events []csr.Event, time float64) int {
	return sort.Search(len(events), func(i int) bool { return events[i].Time >= time })
}

// trainer draws examples as the log is replayed.
type trainer struct {
	*describer
	random          *rand.Rand
	known           [2][]int32 // the nodes with an event so far that can be sources, and targets
	isKnown         []bool
	active, partner learn.Dataset
}

func (t *trainer) replayTo(ctx context.Context, count int) error {
	for _, e := range t.base.Events()[t.all.count:count] {
		for _, u := range [2]int32{e.U, e.V} {
			for end := 0; end < 2 && !t.isKnown[u]; end++ {
				if !t.net.TwoSided() || t.net.Second(u) == (end == 1) {
					t.known[end] = append(t.known[end], u)
				}
			}
			t.isKnown[u] = true
		}
	}
	t.focused = -1
	return t.replay(ctx, count)
}

// addNewSources takes examples of them from the start of a log, if few arrive after its first moment and return.
// With a loyal clientele, a visitor or a new customer would otherwise be unlike all that was learned.
func (t *trainer) addNewSources(ctx context.Context, later []moment) error {
	const moments, positives, occasions, enough = 6, 400, 2, 0.1
	if later == nil {
		return nil
	}
	first, last := later[0], later[len(later)-1]
	events := t.base.Events()
	firstEvent, returned := slices.Repeat([]int{-1}, len(t.nodes)), make([]bool, len(t.nodes))
	var sources [2]float64 // that return, by whether they arrive later
	for i, e := range events {
		if at := firstEvent[e.U]; at < 0 {
			firstEvent[e.U] = i
		} else if !returned[e.U] && events[at].Time < e.Time {
			sources[csr.One(at >= first.known)]++
			returned[e.U] = true
		}
	}
	for i := moments; i > 0 && sources[1] < enough*sources[0]; i-- {
		known := eventsBefore(events, events[first.known>>i].Time)
		if err := t.replayTo(ctx, known); err != nil {
			return err
		}
		t.lookAhead(events[known:known+last.end-last.known], positives, occasions)
	}
	return nil
}

// lookAhead adds about so many positive pairs of a window, and their negatives. It returns the active sources, of
// which it takes those that have been active on at most some occasions.
func (t *trainer) lookAhead(window []csr.Event, positives float64, occasions int32) (sources []int32) {
	const hubPartners = 1000
	partners := map[int32][]int32{}
	for _, e := range window {
		if t.isKnown[e.U] && t.isKnown[e.V] {
			if partners[e.U] = append(partners[e.U], e.V); !t.ordered() {
				partners[e.V] = append(partners[e.V], e.U)
			}
		}
	}
	maps.DeleteFunc(partners, func(u int32, _ []int32) bool { return t.node(u).events[sends].occasions > occasions })
	sources, pairs := slices.Sorted(maps.Keys(partners)), 0
	for u, list := range partners {
		slices.Sort(list)
		partners[u] = slices.Compact(list)
		pairs += len(partners[u]) + 3
	}
	share := positives / float64(max(pairs, 1))
	for _, u := range sources {
		if t.random.Float64() < min(share, 1)*hubPartners/float64(max(t.node(u).firsts[sends].count, hubPartners)) {
			t.addPartners(u, partners[u])
		}
	}
	return sources
}

// addSources adds about so many sources that are active, and more that are not.
func (t *trainer) addSources(active []int32, most float64) {
	share, quick := min(1, most/float64(len(active))), &t.boards[sends][1]
	likely := csr.Map(quick.entries[:quick.size], func(e entry) candidate { return candidate{e.node, 0.1} })
	t.sample(&t.active, active, likely, t.known[0], 2+3*len(active), share, func(u int32, e *learn.Example) bool {
		t.active.Values, _ = t.appendNode(t.active.Values, t.node(u), sends)
		e.Key = [2]uint64{t.node(u).key, t.node(u).key}
		return true
	})
}

// addPartners adds the pairs of an active source: those that had an event, and a sample of the others.
func (t *trainer) addPartners(u int32, partners []int32) {
	const negatives, freshChance, uniform = 12, 0.03, 2
	likely, total, old := t.candidates(u, false), float32(0), float32(0)
	for _, c := range likely {
		total, old = total+c.weight, old+float32(csr.One(c.weight > 0))
	}
	wanted := negatives + 2*float32(len(partners))
	for i, c := range likely {
		if likely[i].weight = freshChance * (1 + float32(len(partners))/8); c.weight > 0 {
			likely[i].weight = wanted * (c.weight/total + 1/old) / 2
		}
	}
	t.sample(&t.partner, partners, likely, t.known[1], uniform, 1, func(v int32, e *learn.Example) bool {
		if v != u {
			t.partner.Values, *e = t.appendRow(t.partner.Values, u, v), t.example(u, v)
		}
		return v != u
	})
}

// example returns a pair as the learner takes it. Folds go by source, whose rows have much in common.
func (h *History) example(u, v int32) learn.Example {
	key := h.node(u).key
	return learn.Example{Key: [2]uint64{key, key}, Stratum: uint8(csr.One(h.pair(u, v).count > 0))}
}

// sample adds the positives, which are ascending, each likely node with its weight for a chance, and some uniform
// draws from all. It keeps a share of them. describe appends a node's row, unless it cannot be an example.
func (t *trainer) sample(to *learn.Dataset, positives []int32, likely []candidate, all []int32, draws int,
	share float64, describe func(node int32, e *learn.Example) bool) {
	chances, uniform, drawn := map[int32]float64{}, map[int32]bool{}, slices.Clone(positives)
	for _, c := range likely {
		if chances[c.node] = float64(min(c.weight, 1)); t.random.Float32() < c.weight {
			drawn = append(drawn, c.node)
		}
	}
	for range draws {
		v := all[t.random.IntN(len(all))]
		drawn, uniform[v] = append(drawn, v), true
	}
	missed := math.Pow(1-1/float64(len(all)), float64(draws))
	slices.Sort(drawn)
	for _, v := range slices.Compact(drawn) {
		var e learn.Example
		if t.random.Float64() < share && describe(v, &e) {
			_, e.Positive = slices.BinarySearch(positives, v)
			e.Uniform, e.LogChance = uniform[v] && !e.Positive, math.Log(1-(1-chances[v])*missed)
			to.Examples = append(to.Examples, e)
		}
	}
}

// fit takes the number of positive examples for each of the population.
func fit(ctx context.Context, job par.Job, x *learn.Dataset, seed uint64, positiveShare float64) (*learn.Model, error) {
	x.Width, x.PositiveShare = len(x.Values)/len(x.Examples), positiveShare
	groups := map[uint64]bool{}
	for _, e := range x.Examples {
		if groups[e.Key[0]] = true; e.Positive {
			x.Positives += 1 / positiveShare
		} else {
			x.Negatives += e.Weight()
		}
	}
	x.Groups, x.Top = len(groups), x.Positives
	m, _, err := learn.Fit(ctx, job, x, learn.Config{
		Seed: seed, Folds: 3,
		MLP: learn.MLPSettings{Units: 16, Steps: min(1200, 150+len(x.Examples)/60), Batch: 192, Rate: 0.02, Ridge: 10},
		Forest: boost.Settings{
			Trees: 160, Leaves: 16, Depth: 6, Rate: 0.1, Penalty: 20, MinWeight: 10, RowBudget: 12000,
		},
	})
	return m, err
}
