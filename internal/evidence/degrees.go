package evidence

import "fmt"

// degrees is the links of both ends, and of their neighbours.
func degrees(p *Plane) family {
	return family{
		name: p.prefix + "degrees",
		pair: columns(nil, "product", "ratio"),
		end: append(columns(degreeNoise, "degree"),
			columns(nodeNoise, "mean neighbour", "least neighbour", "greatest neighbour", "neighbours below the partner")...),
		start: func() (fill, fill) {
			return func(at *visit, out []float32) {
				s := at.on(p)
				put(out, s.du*s.dv, (s.dv+1)/(s.du+1))
			}, func(at *visit, out []float32) { fillDegrees(p, at.on(p), out) }
		},
		explain: func(t explainer) string {
			if p.Shift > 0 {
				return fmt.Sprintf("%s links to %s, and %s is linked from %s",
					t.names[0], count(t.end(0, "degree"), "other node"), t.names[1], count(t.end(1, "degree"), "other node"))
			}
			return fmt.Sprintf("%s has %s and %s has %s",
				t.names[0], count(t.end(0, "degree"), t.other+"link"), t.names[1], count(t.end(1, "degree"), t.other+"link"))
		},
	}
}

func fillDegrees(p *Plane, s *pairStats, out []float32) {
	seen, total, below, least, greatest, dv := 0, 0, 0, 1<<31-1, 0, int(s.dv)
	for _, a := range s.own.nodes {
		if a != s.v {
			degree := int(p.nodes[a].degree)
			seen, total, least, greatest = seen+1, total+degree, min(least, degree), max(greatest, degree)
			if degree <= dv {
				below++
			}
		}
	}
	put(out, s.du, ratio(float32(total), float32(seen)), float32(min(least, greatest)), float32(greatest), ratio(float32(below), float32(seen)))
}
