package evidence

import (
	"fmt"

	"github.com/gravlink/gravlink/internal/diag"
)

// threeHopPaths is the paths u–a–b–v, under several weights for a and b.
func threeHopPaths(p *Plane) family {
	return family{
		name:  p.prefix + "three-hop paths",
		pair:  columns(nil, "count", "density"),
		end:   columns(nil, "walk", "walk per link", "cosines", "resource", "spread", "strong", "squared cosines"),
		plane: p.index,
		core: map[string]coreFeature{
			"first walk": coreFirstWalk, "first cosines": coreFirstCosines,
			"second walk": coreSecondWalk, "second cosines": coreSecondCosines,
		},
		fillPair: func(at *visit, out []float32) {
			s := at.on(p)
			put(out, s.paths, ratio(s.paths, s.du*s.dv))
		},
		fillEnd: func(at *visit, out []float32) {
			s := at.on(p)
			put(out, s.walk, ratio(s.walk, s.du*root(s.dv)), s.cosines, ratio(s.resource, s.dv),
				ratio(s.spread, root(s.du)), s.strong, s.squaredCosines)
		},
		explain: func(t explainer) string {
			switch paths := t.pair("count"); {
			case p.directed() && paths < 0.5:
				return fmt.Sprintf("no node that links to what %s does also links to %s", t.names[0], t.names[1])
			case p.directed():
				return fmt.Sprintf("nodes that link to what %s does also link to %s, which makes %s",
					t.names[0], t.names[1], count(paths, "three-step path"))
			case paths < 0.5:
				return "no three-step path joins them"
			}
			return fmt.Sprintf("they are joined by %s, %s of as many as their links would allow",
				count(t.pair("count"), "three-step path"), diag.Percent(float64(min(t.pair("density"), 1))))
		},
	}
}
