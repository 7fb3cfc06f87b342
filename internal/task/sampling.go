package task

// Negative sampling. Uniform negatives are nearly all easy, and teach nothing about the top
// of a list. So most are drawn by short random walks, which favour pairs that
// look like links. The chance that a pair is drawn follows from its evidence,
// and so the odds learned on the sample convert exactly to odds over all pairs,
// with no weights.

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/stored"
)

// The ways to draw an unlinked pair.
const (
	uniformly   = iota
	amongLinked // uniformly among the nodes that have links
	byDegrees   // both ends in proportion to their degree
	byOneDegree // one end so, and the other uniformly
	byTwoHops
	byThreeHops
	byLongWalks
	alongLinks // with direction: u→a←b→v
	byReverse  // with direction: against a link
	byLinkRate // in a forecast: both ends in proportion to how fast they gain links
	ways
)

// Sampling says how examples are drawn. Each way is expected to draw an unlinked
// pair its rate times the pair's weight.
type Sampling struct {
	LinkShare float64 // the chance that a link is an example
	Rates     [ways]float64
	Alike     float64 `json:",omitzero"` // the rate of pairs that are alike in the node table
}

func weights(c evidence.CoreFeatures) [ways]float64 {
	if c.Reverse { // the reverse link would add walks that the evidence leaves out
		return [ways]float64{uniformly: 1, byReverse: 1}
	}
	du, dv := float64(c.Degrees[0]), float64(c.Degrees[1])
	return [ways]float64{
		uniformly: 1, amongLinked: min(du*dv, 1), byDegrees: du * dv, byOneDegree: du + dv,
		byTwoHops: float64(c.Resource), byThreeHops: float64(c.Walk3), byLongWalks: float64(c.LongWalks),
		alongLinks: float64(c.Along), byLinkRate: float64(c.LinkRate),
	}
}

// NewSampling returns the sampling for a network.
func NewSampling(s *evidence.Source) Sampling {
	mostLinks, mostDraws, fewestDraws, drawsPerLink := 25_000.0, 60_000.0, 4000.0, 12.0
	net, space := s.Network(), s.Space()
	n, arcs, links := float64(net.Skeleton().Nodes()), 2*float64(net.Skeleton().Links()), float64(space.Links())
	shares := [ways]float64{uniformly: 0.2, byDegrees: 0.1, byOneDegree: 0.05, byTwoHops: 0.45, byThreeHops: 0.2}
	// What the weights add up to over all pairs.
	all, linked := space.Size(), pairsOfLinkedNodes(s)
	totals := [ways]float64{all, linked, arcs * arcs / 2, arcs * n, arcs / 2, arcs / 2, 3 * arcs / 2}
	switch {
	case net.TwoSided():
		shares = [ways]float64{uniformly: 0.1, byDegrees: 0.1, byOneDegree: 0.05, byThreeHops: 0.75}
		totals = [ways]float64{all, linked, links * links, links * n, links, links, links}
		// Each node's list takes finer distinctions than the top of one list for all.
		mostLinks, mostDraws = min(max(links/5, 50_000), 105_000), min(max(0.6*links, 180_000), 340_000)
	case net.Directed():
		shares[byTwoHops], shares[byThreeHops], shares[alongLinks], shares[byReverse] = 0.3, 0.1, 0.3, 0.1
		totals = [ways]float64{all, linked, arcs * arcs, 2 * arcs * n, arcs, arcs, 3 * arcs, links, arcs - links}
	}
	if s.LongWalks {
		shares[byLongWalks] = 0.15
	}
	// The test against chance needs uniform draws among linked nodes, however many others there are.
	shares[amongLinked] = max(0, shares[uniformly]*(0.5-linked/max(all, 1)))
	d := Sampling{LinkShare: min(1, mostLinks/max(links, 1))}
	draws := min(mostDraws, max(fewestDraws, drawsPerLink*links))
	for way, share := range shares {
		d.Rates[way] = min(share*draws/max(totals[way], 1), mostRate(way))
	}
	return d.withAlike(s, draws)
}

// pairsOfLinkedNodes returns about how many possible pairs have a link at both ends.
func pairsOfLinkedNodes(s *evidence.Source) float64 {
	var from, to float64
	for u := range int32(s.Network().Skeleton().Nodes()) {
		if s.Network().Skeleton().Degree(u) > 0 {
			from, to = from+starts(s, u), to+float64(csr.One(s.Space().IsTarget(u)))
		}
	}
	return from * to
}

// mostRate keeps a way that draws among few pairs from drawing each many times over.
func mostRate(way int) float64 {
	if way == uniformly || way == amongLinked || way == byReverse {
		return 3
	}
	return math.Inf(1)
}

// expected returns how often each way is expected to draw an unlinked pair.
func (d *Sampling) expected(c evidence.CoreFeatures) [ways]float64 {
	counts := weights(c)
	for way, rate := range d.Rates {
		counts[way] *= rate
	}
	return counts
}

// logDraws returns the logarithm of their total, which is also a fair first guess at the odds.
func (d *Sampling) logDraws(c evidence.CoreFeatures) float64 {
	total := 0.0
	for _, count := range d.expected(c) {
		total += count
	}
	return math.Log(total)
}

// chance returns that of at least one draw, of a Poisson number.
func chance(draws float64) float64 { return -math.Expm1(-draws) }

func (d *Sampling) scale(factor float64) {
	floats.Scale(factor, d.Rates[:])
	d.Alike *= factor
}

// Validate refuses a loaded Sampling under which some pair has no chance.
func (d *Sampling) Validate() error {
	const leastRate, mostAlike = 1e-30, 1e6
	if !(d.LinkShare > 0 && d.LinkShare <= 1) || !(d.Alike >= 0 && d.Alike <= mostAlike) ||
		d.Rates[uniformly] < leastRate || slices.Min(d.Rates[:]) < 0 || !stored.Moderate(d.Rates[:]...) {
		return errors.New("its sampling is impossible")
	}
	return nil
}
