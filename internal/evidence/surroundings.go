package evidence

import "fmt"

// surroundings is the clustering and density of the two hops around each end.
func surroundings(p *Plane) family {
	return family{
		name: p.prefix + "surroundings",
		end:  columns(nodeNoise, "clustering", "reach", "squares", "openness", "likeness"),
		fillEnd: func(at *visit, out []float32) {
			s := at.on(p)
			stride, t, neighbourPairs := float32(s.own.stride), &s.around, s.du*(s.du-1)
			put(out,
				ratio(float32(t.triangles)*stride*stride, neighbourPairs),
				float32(t.reach),
				ratio(float32(t.squares)*stride*stride, neighbourPairs),
				ratio(float32(t.open)*resourceUnit*stride, s.du),
				ratio(float32(t.votes[1]), float32(t.votes[0])))
		},
		explain: func(t explainer) string {
			if t.net.TwoSided() {
				return fmt.Sprintf("%s shares a partner with %s, and %s with %s",
					t.names[0], count(t.end(0, "reach"), "node"), t.names[1], count(t.end(1, "reach"), "node"))
			}
			return fmt.Sprintf("%.0f%% of the pairs of neighbours of %s are linked, and %.0f%% of those of %s",
				min(100, 100*t.end(0, "clustering")), t.names[0], min(100, 100*t.end(1, "clustering")), t.names[1])
		},
	}
}
