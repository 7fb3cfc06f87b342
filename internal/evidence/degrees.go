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
		fillPair: func(at *visit, out []float32) {
			s := at.on(p)
			put(out, s.du*s.dv, (s.dv+1)/(s.du+1))
		},
		fillEnd: func(at *visit, out []float32) { fillDegrees(p, at.on(p), out) },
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

func fillDegrees(p *Plane, s *pairStats, out []float32) {
	var seen, total, below, greatest int
	least := math.MaxInt32
	for _, a := range s.own.nodes {
		if a != s.v {
			degree := int(p.nodes[a].degree)
			seen++
			total += degree
			below += csr.One(degree <= int(s.dv))
			least, greatest = min(least, degree), max(greatest, degree)
		}
	}
	put(out, s.du, ratio(float32(total), float32(seen)), float32(min(least, greatest)), float32(greatest),
		ratio(float32(below), float32(seen)))
}
