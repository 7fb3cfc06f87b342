package ensemble

// Uniform unlinked pairs are nearly all easy, and teach nothing about the top
// of a list. So most are drawn by short random walks, which favour pairs that
// look like links. The chance that a pair is drawn follows from its evidence,
// and so the odds learned on the sample convert exactly to odds over all pairs,
// with no weights.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
)

// The ways to draw an unlinked pair.
const (
	uniformly = iota
	byDegrees
	byTwoHops
	byThreeHops
	ways
)

// design is how the examples of one graph are drawn.
type design struct {
	g         *csr.Graph
	linkShare float64 // the chance that a link is an example
	draws     [ways]int
}

func newDesign(g *csr.Graph) design {
	const mostLinks, mostDraws, drawsPerLink = 25_000, 60_000, 12
	links := max(float64(g.Links()), 1)
	d := design{g: g, linkShare: min(1, mostLinks/links)}
	for way, share := range [ways]float64{uniformly: 0.25, byDegrees: 0.1, byTwoHops: 0.45, byThreeHops: 0.2} {
		d.draws[way] = int(math.Ceil(share * min(mostDraws, drawsPerLink*links)))
	}
	return d
}

type example struct {
	csr.Pair
	linked  bool
	uniform bool // drawn uniformly, so fit to measure an AUC with
}

func (d design) examples(seed uint64) (examples []example) {
	g, random := d.g, rand.New(rand.NewPCG(seed, 1))
	for u := range int32(g.Nodes()) {
		for _, v := range g.Above(u, u) {
			if random.Float64() < d.linkShare {
				examples = append(examples, example{Pair: csr.Pair{U: u, V: v}, linked: true})
			}
		}
	}
	arc := func() csr.Pair { return g.Arc(random.IntN(2 * g.Links())) }
	step := func(u int32) int32 { return g.Neighbours(u)[random.IntN(g.Degree(u))] }
	for way, draws := range d.draws {
		for range draws {
			var u, v int32
			switch p := arc(); way {
			case uniformly:
				u, v = random.Int32N(int32(g.Nodes())), random.Int32N(int32(g.Nodes()))
			case byDegrees:
				u, v = p.U, arc().U
			case byTwoHops:
				u, v = p.U, step(p.V)
			case byThreeHops:
				u, v = step(p.U), step(p.V)
			}
			if u != v && !g.Linked(u, v) {
				examples = append(examples, example{Pair: csr.Ordered(u, v), uniform: way == uniformly})
			}
		}
	}
	slices.SortStableFunc(examples, func(a, b example) int { return cmp.Or(cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V)) })
	return slices.CompactFunc(examples, func(a, b example) bool { return a.Pair == b.Pair })
}

// rates returns how often each way is expected to draw an unlinked pair with this evidence.
func (d design) rates(row *evidence.Row) (rates [ways]float64) {
	n, m := float64(d.g.Nodes()), max(float64(d.g.Links()), 1)
	for way, chance := range [ways]float64{
		uniformly:   2 / (n * n),
		byDegrees:   float64(row[evidence.DegreeProduct]) / (2 * m * m),
		byTwoHops:   float64(row[evidence.Resource]) / m,
		byThreeHops: max(float64(row[evidence.ThreeHopWalk]), 0) / m,
	} {
		rates[way] = chance * float64(d.draws[way])
	}
	return rates
}

// logChance returns the logarithm of the chance that such a pair is an example.
func (d design) logChance(row *evidence.Row) float64 {
	total := 0.0
	for _, rate := range d.rates(row) {
		total += rate
	}
	return math.Log(-math.Expm1(-total))
}

// logDensity returns log o for a pair of which nothing is known.
func (d design) logDensity() float64 {
	return math.Log(max(float64(d.g.Links()), 1) / max(d.g.UnlinkedPairs(), 1))
}
