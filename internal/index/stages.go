package index

// Exact top k for two-hop indices without visiting most paths. No pair of u
// scores more than u's bound, the sum over all its neighbours, so only nodes
// whose bound reaches the k-th score matter, at either end. That score is not
// known in advance, so the search runs in stages: first among the few nodes of
// highest bound, then among about three times as many, until the stage holds
// every node that the list so far leaves a chance. It pays most where degrees
// are skewed.
//
// A pair is found from the member that comes first. In order of rising bound that
// is the end that can skip most of its paths, and a stage need not visit the
// members of the one before. But only the order of IDs can pass over the pairs
// that would lose a tie, so the search starts again in that order if ties abound.

import (
	"context"
	"errors"
	"math"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

var errManyTies = errors.New("too many pairs tie for the order of bounds")

// Prune implements rank.Pruner.
func (t *TwoHop) Prune(ctx context.Context, job par.Job, best *rank.SharedTop) error {
	if t.hasFewPaths() {
		return errors.ErrUnsupported
	}
	bound := csr.PerNode(t.Graph, job, t.bound)
	// Ratios tie too often, and shards could disagree on starting again.
	if t.ratio == nil && job.Parts <= 1 {
		first := best.Clone()
		err := (&stage{TwoHop: t, bound: bound, byBound: true}).search(ctx, job.Step(0, 0.9), first)
		if !errors.Is(err, errManyTies) {
			best.Become(first)
			job.Report(1, 1)
			return err
		}
		job = job.Step(0.9, 1)
	}
	err := (&stage{TwoHop: t, bound: bound}).search(ctx, job, best)
	job.Report(1, 1)
	return err
}

// hasFewPaths reports whether visiting them all costs less than laying out stages. On a small graph neither matters.
func (t *TwoHop) hasFewPaths() bool {
	const small, perLink = 2000, 128
	paths := 0
	for u := range int32(t.Nodes()) {
		paths += t.Degree(u) * t.Degree(u)
	}
	return t.Nodes() > small && paths < perLink*t.Links()
}

func (s *stage) search(ctx context.Context, job par.Job, best *rank.SharedTop) error {
	s.cut, s.start = math.Inf(1), csr.Make[int](s.Nodes()+1)
	shard, volumes := rank.ShardOf(job, s.Graph), s.volumesByBound(s.bound)
	var candidates atomic.Int64
	usual := 16*int64(min(best.Draft().Limit(), math.MaxInt32)) + int64(s.Links()/4)
	for floor := best.Floor(); s.cut > floor; floor = best.Floor() {
		// A stage costs about the square of its volume.
		needed := float64(max(volumes.from(floor), 1))
		before := float64(len(s.lists)) / needed
		if err := s.widen(ctx, job, volumes.nextCut(len(s.lists), floor)); err != nil {
			return err
		}
		after := float64(len(s.lists)) / needed
		step := job.Step(before*before, after*after)
		err := rank.Scan(ctx, step, &s.pool, s.sources, best, func(w *twoHopWorker, member int32, top *rank.Top) error {
			need := top.Floor()
			if s.byBound {
				member = int32(s.sources) - 1 - member // the highest first, to raise the floor
			} else {
				need = top.Need(s.members[member])
			}
			if u := s.members[member]; s.bound[u] < need || !shard.Has(u) {
				return nil
			}
			w.offerMember(s, member, need, top)
			if passed := len(w.sieve.passed); s.byBound && passed > 0 && candidates.Add(int64(passed)) > usual {
				return errManyTies
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// bound holds despite rounding: a pair's sum adds some of the same terms in
// the same order.
func (t *TwoHop) bound(u int32) float64 {
	sum := csr.Gather(t.weight, t.Neighbours(u))
	if t.ratio == nil || sum == 0 {
		return sum
	}
	return t.ratio(sum, float64(t.Degree(u)), sum)
}

// volumes is a histogram of total degree by bound, in place of a sort.
type volumes struct {
	bins  [64 << binBits]int // bounds from 2⁻³² to 2³²
	total int
}

const (
	binBits  = 4 // sixteen bins for each doubling
	binShift = 52 - binBits
	firstBin = (1023 - 32) << binBits
)

func binOf(bound float64) int {
	return min(max(int(math.Float64bits(bound)>>binShift)-firstBin, 0), len(volumes{}.bins)-1)
}

func (t *TwoHop) volumesByBound(bound []float64) *volumes {
	v := &volumes{total: 2 * t.Links()}
	for u, b := range bound {
		v.bins[binOf(b)] += t.Degree(int32(u))
	}
	return v
}

func (v *volumes) from(bound float64) (volume int) {
	for _, inBin := range v.bins[binOf(bound):] {
		volume += inBin
	}
	return volume
}

// nextCut returns the least bound of the stage after one of the given volume.
func (v *volumes) nextCut(volume int, floor float64) float64 {
	const growth, firstShare = 3, 32
	target := max(growth*volume, v.total/firstShare, 1)
	if v.from(floor) <= 2*target {
		return floor
	}
	bin := len(v.bins)
	for volume = 0; volume < target; volume += v.bins[bin] {
		bin--
	}
	if bin == 0 {
		return floor
	}
	return max(floor, math.Float64frombits(uint64(bin+firstBin)<<binShift))
}

// stage is the nodes whose bound is at least cut, and for every node z the
// list of the members next to it. Members are numbered densely, so that their
// accumulator stays in cache.
type stage struct {
	*TwoHop
	bound        []float64
	cut, lastCut float64 // pairs with both bounds at lastCut or more are done
	byBound      bool    // members go by their bound's bin, and only then by ID
	members      []int32
	sources      int   // the first members, from which this stage's pairs are found
	start        []int // the list of z is lists[start[z]:start[z+1]]
	lists        []int32
	firstPlace   []int   // by member, where its places start
	places       []int32 // for each neighbour z of a member, the member's place in the list of z
}

// chooseMembers is a counting sort, into one bin unless byBound.
func (s *stage) chooseMembers() {
	var next [len(volumes{}.bins)]int
	bin := func(bound float64) int { return binOf(bound) * csr.One(s.byBound) }
	s.sources = 0
	for _, bound := range s.bound {
		if bound >= s.cut {
			next[bin(bound)]++
			s.sources += csr.One(!s.byBound || bound < s.lastCut) // every cut but the last starts a bin
		}
	}
	s.members = csr.Resize(s.members, csr.Offsets(next[:]))
	for u, bound := range s.bound {
		if bound >= s.cut {
			s.members[next[bin(bound)]] = int32(u)
			next[bin(bound)]++
		}
	}
}

func (s *stage) widen(ctx context.Context, job par.Job, cut float64) error {
	s.cut, s.lastCut = cut, s.cut
	s.chooseMembers()
	s.firstPlace = csr.Map(s.members, s.Degree)
	volume := csr.Offsets(s.firstPlace)
	s.lists, s.places = csr.Make[int32](volume), csr.Make[int32](volume)

	// Each worker transposes one range of z: first the places, then the lists.
	parts := min(job.Goroutines(), csr.MaxBuilders)
	eachMember := func(visit func(member int32, neighbours, places []int32)) error {
		return job.Quiet().Each(ctx, parts, 1, func(_, part, _ int) error {
			lo, hi := s.Split(part, parts), s.Split(part+1, parts)
			for member, u := range s.members {
				if member%4096 == 0 && ctx.Err() != nil {
					break
				}
				list, from, to := s.Neighbours(u), 0, s.Degree(u)
				if part > 0 {
					from, _ = csr.Search(list, lo)
				}
				if part < parts-1 {
					to, _ = csr.Search(list, hi)
				}
				visit(int32(member), list[from:to], s.places[s.firstPlace[member]+from:])
			}
			return nil
		})
	}
	start, lists := s.start, s.lists
	clear(start)
	err := eachMember(func(_ int32, neighbours, places []int32) {
		for i, z := range neighbours {
			places[i] = int32(start[z])
			start[z]++
		}
	})
	if err != nil {
		return err
	}
	csr.Offsets(start)
	return eachMember(func(member int32, neighbours, places []int32) {
		for i, z := range neighbours {
			lists[start[z]+int(places[i])] = member
		}
	})
}
