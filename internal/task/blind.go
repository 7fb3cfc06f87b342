package task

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
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
)

// The ways to choose a partner blindly.
const (
	Anyone = iota
	ByDegree
	Choices
)

const realPartner = Choices // in place of a choice, for a partner that the network has

// MostPartners stand for all of an end's, which bounds the cost of a hub.
const MostPartners = 96

// SamplePartners returns those of an end's partners with the lowest hashes, in that order.
func SamplePartners(s *evidence.Source, e evidence.End) []int32 {
	partners, shift := s.Partners(e)
	hash := keyed.New(s.Seed, "examined").With(s.Key(e.Node))
	sample := hash.Least(partners, MostPartners, func(v int32) uint64 { return s.Key(v - shift) })
	return csr.Map(sample, func(v int32) int32 { return v - shift })
}

// HashOfEnd returns a hash that tells the two ends of one node apart.
func HashOfEnd(s *evidence.Source, h keyed.Hash, e evidence.End) keyed.Hash {
	return h.With(s.Key(e.Node)).With(uint64(csr.One(e.Second)))
}

// Blind tells a node's real partners from those that it would choose blindly, in each way.
// The model of a choice is nil if that hardly shows, since its errors would add up over a node's links.
type Blind [Choices]*learn.Model

// partnerRows is an end's features of real and of blind partners.
type partnerRows struct {
	evidence.Rows
	choices []uint8
}

// FitBlind learns from the links of some ends. Folds are by node, so no node is scored by trees that saw it.
func FitBlind(ctx context.Context, job par.Job, s *evidence.Source, ends []evidence.End) (b Blind, err error) {
	const fewestLinks, plenty, mostLinks, mostRepeats, leastSkill = 100, 4000, 12_000, 4, 0.05
	links := 0
	for _, e := range ends {
		links += min(s.LinksOf(e), MostPartners)
	}
	if links < fewestLinks {
		return b, nil
	}
	repeats, all, sampler := min(max(plenty/links, 1), mostRepeats), make([]partnerRows, len(ends)), newBlindSampler(s)
	err = job.Each(ctx, len(ends), 1, func(_, i, _ int) error {
		all[i] = sampler.rows(ends[i], min(1, mostLinks/float64(links)), repeats)
		return nil
	})
	// More trees would learn from the other bad nodes that blind links are real.
	config := learn.Config{Seed: s.Seed, Folds: 3, Forest: boost.Settings{
		Trees: 24, Leaves: 4, Depth: 3, Rate: 0.4, Penalty: 10, MinWeight: 5, RowBudget: 5000,
	}}
	for choice := 0; choice < Choices && err == nil; choice++ {
		d := blindDataset(s, ends, all, choice)
		if d.PositiveShare = float64(repeats); learn.Enough(d.Examples) {
			if b[choice], _, err = learn.Fit(ctx, job, d, config); err == nil && b[choice].AtFit.Skill < leastSkill {
				b[choice] = nil
			}
		}
	}
	return b, err
}

// blindDataset has the blind partners of one choice as positives, and the real ones as negatives.
func blindDataset(s *evidence.Source, ends []evidence.End, all []partnerRows, choice int) *learn.Dataset {
	d := &learn.Dataset{Rows: learn.Rows{Width: s.CheapWidth()}, Groups: len(ends)}
	offsets := degreeOffsets(s, ends, all)
	for i, rows := range all {
		for j, c := range rows.choices {
			if blind := c != realPartner; !blind || int(c) == choice {
				e := exampleOf(s, ends[i])
				e.Positive, e.Uniform, e.LogChance = blind, !blind, -offsets[i][csr.One(blind)]
				d.Values, d.Examples = append(d.Values, rows.Row(j)...), append(d.Examples, e)
			}
		}
	}
	return d
}

func exampleOf(s *evidence.Source, e evidence.End) learn.Example {
	return learn.Example{Key: [2]uint64{s.Key(e.Node), s.Key(e.Node)}, Positive: true}
}

// LogRatios returns, by choice, how much likelier the features of each partner are if it is blind.
func (b *Blind) LogRatios(s *evidence.Source, e evidence.End, partners []int32) (logs [Choices][]float64) {
	rows, examples := s.CheapFeatures(e, partners), slices.Repeat([]learn.Example{exampleOf(s, e)}, len(partners))
	for choice, m := range b {
		if m == nil {
			logs[choice] = make([]float64, len(partners))
		} else { // only a context can make this fail
			logs[choice], _ = m.LogOdds(context.Background(), par.Job{Workers: 1}, learn.Rows(rows), examples)
		}
	}
	return logs
}

// degreeOffsets returns the log-odds of a blind partner, by the end's degree alone, for each end's real
// and then its blind examples. An end shows one link fewer to its real partners, so where few ends
// have a link more, trees would take the end's own degree for a sign of blindness, in all its links.
func degreeOffsets(s *evidence.Source, ends []evidence.End, all []partnerRows) [][2]float64 {
	const bandwidth = 0.15 // in the logarithm of the degree
	counts := map[int]float64{}
	for i, e := range ends {
		counts[s.LinksOf(e)] += float64(len(all[i].choices))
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
	return csr.Map(ends, func(e evidence.End) [2]float64 {
		return [2]float64{offsetAt[s.LinksOf(e)-1], offsetAt[s.LinksOf(e)]}
	})
}

// blindSampler picks partners as a bad node would.
type blindSampler struct {
	*evidence.Source
	upTo [2][]int // for first and for second ends: the links of the nodes up to each
}

func newBlindSampler(s *evidence.Source) blindSampler {
	d := blindSampler{Source: s}
	for place := range 1 + csr.One(s.Space().Ordered()) {
		total := 0
		for u := range int32(s.Network().Skeleton().Nodes()) {
			total += s.LinksOf(evidence.End{Node: u, Second: place == 1})
			d.upTo[place] = append(d.upTo[place], total)
		}
	}
	return d
}

// rows takes a share of an end's sample, and for each link repeats blind partners of each choice.
func (d blindSampler) rows(e evidence.End, share float64, repeats int) (list partnerRows) {
	random := rand.New(rand.NewPCG(uint64(HashOfEnd(d.Source, keyed.New(d.Seed, "blind"), e)), 0))
	partners := SamplePartners(d.Source, e)
	partners = partners[:int(share*float64(len(partners))+random.Float64())]
	list.choices = slices.Repeat([]uint8{realPartner}, len(partners))
	for i := range len(partners) * repeats * Choices {
		if v, ok := d.partner(random, e, i%Choices); ok {
			partners, list.choices = append(partners, v), append(list.choices, uint8(i%Choices))
		}
	}
	list.Rows = d.CheapFeatures(e, partners)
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
func (d blindSampler) partner(random *rand.Rand, e evidence.End, choice int) (v int32, ok bool) {
	const tries = 20
	space := d.Space()
	upTo := d.upTo[csr.One(space.Ordered() && !e.Second)]
	for range tries {
		if choice == ByDegree {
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
