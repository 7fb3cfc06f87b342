package evidence

import (
	"fmt"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// degrees is the degrees of both ends, and of their neighbours.
func degrees(p *Plane) family {
	return family{
		name:  p.prefix + "degrees",
		pair:  columns(nil, "product", "ratio"),
		plane: p.index,
		core:  degreeCore(),
		end: append(columns(degreeNoise, "degree"), columns(nodeNoise,
			"mean neighbour", "least neighbour", "greatest neighbour", "neighbours below the partner")...),
		start: func() (fill, fill) {
			return func(at *visit, out []float32) {
				s := at.on(p)
				put(out, s.du*s.dv, (s.dv+1)/(s.du+1))
			}, (&neighbourDegrees{Plane: p, of: -1}).fill
		},
		explain: func(t explainer) string {
			format, thing := "%s has %s and %s has %s", t.other+"link"
			if p.directed() {
				format, thing = "%s links to %s, and %s is linked from %s", "other node"
			}
			return fmt.Sprintf(format,
				t.names[0], count(t.end(0, "degree"), thing), t.names[1], count(t.end(1, "degree"), thing))
		},
	}
}

func degreeCore() map[string]coreFeature {
	return map[string]coreFeature{"first degree": coreFirstDegree, "second degree": coreSecondDegree}
}

// neighbourDegrees is those around one node, kept while its unlinked pairs follow each other.
type neighbourDegrees struct {
	*Plane
	of                     int32
	degrees                []int32
	total, least, greatest int
}

func (n *neighbourDegrees) fill(at *visit, out []float32) {
	s := at.on(n.Plane)
	if s.linked || n.of != s.u {
		degrees, total, least, greatest := n.degrees[:0], 0, math.MaxInt32, 0
		for _, a := range s.own.nodes {
			if degree := int(n.nodes[a].degree); a != s.v {
				degrees, total = append(degrees, int32(degree)), total+degree
				least, greatest = min(least, degree), max(greatest, degree)
			}
		}
		*n = neighbourDegrees{n.Plane, s.u, degrees, total, min(least, greatest), greatest}
		if s.linked {
			n.of = -1
		}
	}
	below, seen, partner := 0, float32(len(n.degrees)), int32(s.dv)
	for _, degree := range n.degrees {
		below += csr.One(degree <= partner)
	}
	put(out, s.du, ratio(float32(n.total), seen), float32(n.least), float32(n.greatest), ratio(float32(below), seen))
}
