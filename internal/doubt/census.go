package doubt

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// Ends with fewer links than smallEnd are hardly ever bad, so they show how often real
// ones look it. Those with fewer than tinyEnd show too little.
const tinyEnd, smallEnd = 6, 16

// LearnBadNodes learns from a sample of the network's nodes, at a bounded cost.
func LearnBadNodes(ctx context.Context, job par.Job, s *evidence.Source, logOdds LogOdds) (*BadNodes, error) {
	b := new(BadNodes)
	ends, chance := census(s)
	if err := b.train(ctx, job, s, ends); err != nil || b.Bins == nil {
		return b, err
	}
	x, examined := examiner{b, s, logOdds}, make([][]ratios, len(ends))
	if err := job.Each(ctx, len(ends), 1, func(_, i, _ int) (err error) {
		examined[i], err = x.examine(ctx, ends[i], s.LinksOf(ends[i]) >= smallEnd)
		return err
	}); err != nil {
		return nil, err
	}
	links := make([]int, len(ends))
	for i, e := range ends {
		links[i] = s.LinksOf(e)
	}
	b.estimateLoose(links, examined)
	b.Share = b.estimatePrior(links, examined) / chance / float64(s.Space().Links())
	return b, nil
}

// census returns the ends to learn from, and the chance of being one.
func census(s *evidence.Source) (ends []evidence.End, chance float64) {
	const mostEnds, mostLinks = 2500, 60_000
	ends, links, hash := endsWith(s, tinyEnd), 0, keyed.New(s.Seed, "census")
	for _, e := range ends {
		links += min(s.LinksOf(e), mostExamined)
	}
	chance = min(1, mostEnds/float64(len(ends)), mostLinks/float64(links))
	ends = slices.DeleteFunc(ends, func(e evidence.End) bool { return hashOf(s, hash, e).Share() >= chance })
	slices.SortFunc(ends, func(a, b evidence.End) int { return cmp.Compare(hashOf(s, hash, a), hashOf(s, hash, b)) })
	return ends, chance
}

func hashOf(s *evidence.Source, h keyed.Hash, e evidence.End) keyed.Hash {
	return h.With(s.Key(e.Node)).With(uint64(csr.One(e.Second)))
}

func (b *BadNodes) estimateLoose(links []int, examined [][]ratios) {
	const unseen = 50 // ends taken to be sound, which matters where there are few
	var nodes []byHabit
	small := 0.0
	for i, list := range examined {
		if links[i] >= smallEnd {
			continue
		}
		if small++; list != nil {
			times := likelihoods(list)
			for h, log := range times {
				times[h] = bounded(log)
			}
			nodes = append(nodes, times)
		}
	}
	b.Loose = estimate(nodes, byHabit(slices.Repeat([]float64{small + unseen}, habits)), 0)
}

// estimatePrior also returns how many false links the bad ends brought.
func (b *BadNodes) estimatePrior(links []int, examined [][]ratios) (brought float64) {
	const unseen, unseenBad = 10, 0.1
	open, nodes := byHabit(slices.Repeat([]float64{unseen}, habits)), make([]byHabit, len(links))
	for i, list := range examined {
		for h := range open {
			_, share := habit(h)
			open[h] += math.Exp(logTooFew(share * float64(links[i])))
		}
		if list != nil {
			nodes[i] = b.against(discounted(likelihoods(list), links[i]))
		}
	}
	b.Prior = estimate(nodes, open, unseenBad/habits)
	for i, list := range examined {
		chances := posterior(b.Prior, nodes[i])
		for _, r := range list {
			brought += chances.blame(r) * float64(links[i]) / float64(len(list))
		}
	}
	return brought
}

// examples is an end's glances at real partners, and at blind ones of each manner.
type examples struct {
	evidence.Rows
	kinds []uint8 // a manner, or genuine
}

const genuine = manners

// train leaves b empty if the ends have too few links.
func (b *BadNodes) train(ctx context.Context, job par.Job, s *evidence.Source, ends []evidence.End) error {
	const fewestLinks, plenty, mostLinks, mostRepeats = 100, 4000, 12_000, 4
	links := 0
	for _, e := range ends {
		links += min(s.LinksOf(e), mostExamined)
	}
	if links < fewestLinks {
		return nil
	}
	repeats, all, draw := min(max(plenty/links, 1), mostRepeats), make([]examples, len(ends)), newBlindDraw(s)
	if err := job.Each(ctx, len(ends), 1, func(_, i, _ int) error {
		all[i] = draw.examples(ends[i], min(1, mostLinks/float64(links)), repeats)
		return nil
	}); err != nil {
		return err
	}
	var values []float32
	for _, e := range all {
		values = append(values, e.Values...)
	}
	width := s.GlanceWidth()
	b.Bins, b.Forests = boost.NewBins(values, width, job), make([]*boost.Forest, folds*manners)
	bins := b.binned(evidence.Rows{Values: values, Width: width})
	return job.Each(ctx, len(b.Forests), 1, func(_, f, _ int) (err error) {
		seen, rest := boost.Examples{Width: width}, bins
		for i, e := range all {
			hidden := foldOf(s, ends[i].Node) == f/manners
			for _, kind := range e.kinds {
				if !hidden && (kind == genuine || int(kind) == f%manners) {
					seen.Rows, seen.Positive = append(seen.Rows, rest[:width]...), append(seen.Positive, kind != genuine)
				}
				rest = rest[width:]
			}
		}
		seen.Start = slices.Repeat([]float64{math.Log(float64(repeats))}, len(seen.Positive))
		b.Forests[f], err = boost.Train(ctx, par.Job{Workers: 1}, seen, boost.Settings{
			Trees: 32, Leaves: 12, Depth: 5, Rate: 0.25, Penalty: 10, MinWeight: 5, FeatureShare: 0.5, RowBudget: 5000, Seed: s.Seed + uint64(f),
		})
		return err
	})
}

// blindDraw picks partners as a bad node would.
type blindDraw struct {
	*evidence.Source
	upTo [2][]int // for first and for second ends: the links of the nodes up to each
}

func newBlindDraw(s *evidence.Source) blindDraw {
	d := blindDraw{Source: s}
	for place := range 1 + csr.One(s.Space().Ordered()) {
		total := 0
		for u := range int32(s.Network().Skeleton().Nodes()) {
			total += s.LinksOf(evidence.End{Node: u, Second: place == 1})
			d.upTo[place] = append(d.upTo[place], total)
		}
	}
	return d
}

// examples takes a share of an end's sample, and for each link repeats blind partners of each manner.
func (d blindDraw) examples(e evidence.End, share float64, repeats int) (list examples) {
	random := rand.New(rand.NewPCG(uint64(hashOf(d.Source, keyed.New(d.Seed, "blind"), e)), 0))
	partners := sample(d.Source, e)
	partners = partners[:int(share*float64(len(partners))+random.Float64())]
	list.kinds = slices.Repeat([]uint8{genuine}, len(partners))
	for i := range len(partners) * repeats * manners {
		if v, ok := d.partner(random, e, i%manners); ok {
			partners, list.kinds = append(partners, v), append(list.kinds, uint8(i%manners))
		}
	}
	list.Rows = d.Glances(e, partners)
	return list
}

// partner gives up on an end that is linked to nearly all.
func (d blindDraw) partner(random *rand.Rand, e evidence.End, manner int) (v int32, ok bool) {
	const tries = 20
	space := d.Space()
	upTo := d.upTo[csr.One(space.Ordered() && !e.Second)]
	for range tries {
		if manner == byDegree {
			v = int32(sort.SearchInts(upTo, 1+random.IntN(upTo[len(upTo)-1])))
		} else if p := space.Uniform(random); e.Second || !space.Ordered() && random.IntN(2) == 0 {
			v = p.U
		} else {
			v = p.V
		}
		if p := e.Pair(v); v != e.Node && !space.Linked(p.U, p.V) {
			return v, true
		}
	}
	return 0, false
}
