package doubt

// The forests that tell a node's real partners from blind ones.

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
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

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
	offsets := degreeOffsets(s, ends, all)
	heldOut := make([]boost.Examples, len(b.Forests))
	err := job.Each(ctx, len(b.Forests), 1, func(_, f, _ int) (err error) {
		seen, rest := boost.Examples{Width: width}, bins
		for i, e := range all {
			set := &seen
			if foldOf(s, ends[i].Node) == f/manners {
				set = &heldOut[f]
			}
			for _, kind := range e.kinds {
				if blind := kind != genuine; !blind || int(kind) == f%manners {
					set.Rows, set.Positive = append(set.Rows, rest[:width]...), append(set.Positive, blind)
					set.Start = append(set.Start, math.Log(float64(repeats))+offsets[i][csr.One(blind)])
				}
				rest = rest[width:]
			}
		}
		b.Forests[f], err = boost.Train(ctx, par.Job{Workers: 1}, seen, boost.Settings{
			Trees: 40, Leaves: 6, Depth: 5, Rate: 0.25, Penalty: 10, MinWeight: 5, FeatureShare: 1, RowBudget: 5000,
			Seed: s.Seed + uint64(f),
		})
		return err
	})
	for manner := 0; manner < manners && err == nil; manner++ {
		b.Slopes[manner] = b.heldOutSlope(heldOut, manner)
	}
	return err
}

// heldOutSlope returns the share of the forests' logits that holds on nodes which they did not see.
// It is 0 if they tell blind partners hardly at all, since their errors add up over the links of a node.
func (b *BadNodes) heldOutSlope(heldOut []boost.Examples, manner int) (slope float64) {
	const steps, leastGain = 8, 0.03 // of Newton's method; in log loss
	var all boost.Examples
	var logits []float64
	for f := manner; f < len(heldOut); f += manners {
		some := make([]float64, len(heldOut[f].Start))
		b.Forests[f].Add(heldOut[f].Rows, some)
		logits = append(logits, some...)
		all.Start, all.Positive = append(all.Start, heldOut[f].Start...), append(all.Positive, heldOut[f].Positive...)
	}
	for range steps {
		gradient, curvature := 0.0, 1.0
		for i, logit := range logits {
			p := boost.Sigmoid(all.Start[i] + slope*logit)
			gradient += (float64(csr.One(all.Positive[i])) - p) * logit
			curvature += p * (1 - p) * logit * logit
		}
		slope = min(max(slope+gradient/curvature, 0), 1)
	}
	gain := 0.0
	for i, logit := range logits {
		sign := float64(2*csr.One(all.Positive[i]) - 1)
		gain += math.Log(boost.Sigmoid(sign*(all.Start[i]+slope*logit)) / boost.Sigmoid(sign*all.Start[i]))
	}
	if gain < leastGain*float64(len(logits)) {
		return 0
	}
	return slope
}

// degreeOffsets returns the log-odds of a blind partner, by the end's degree alone, for each end's real
// and then its blind examples. An end shows one link fewer to its real partners, so where few ends
// have a link more, forests would take the end's own degree for a sign of blindness, in all its links.
func degreeOffsets(s *evidence.Source, ends []evidence.End, all []examples) [][2]float64 {
	const bandwidth = 0.15 // in the logarithm of the degree
	counts := map[int]float64{}
	for i, e := range ends {
		counts[s.LinksOf(e)] += float64(len(all[i].kinds))
	}
	degrees, offsetAt := slices.Sorted(maps.Keys(counts)), map[int]float64{}
	for _, own := range degrees {
		for _, shown := range [...]int{own - 1, own} {
			var near [2]float64
			for _, degree := range degrees {
				for blind := range near {
					gap := math.Log(float64(degree-1+blind)/float64(shown)) / bandwidth
					near[blind] += counts[degree] * math.Exp(-gap*gap/2)
				}
			}
			offsetAt[shown] = math.Log((near[1] + 1) / (near[0] + 1))
		}
	}
	offsets := make([][2]float64, len(ends))
	for i, e := range ends {
		offsets[i] = [2]float64{offsetAt[s.LinksOf(e)-1], offsetAt[s.LinksOf(e)]}
	}
	return offsets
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
	// As in the main model: a node is one link poorer in its real pairs, which trees would learn node by node.
	for i := range list.Values {
		noise := 0.03
		if evidence.IsPartnerDegree(i % list.Width) {
			noise = 0.1
		}
		list.Values[i] *= float32(math.Exp(noise * random.NormFloat64()))
	}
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
