package evidence

import (
	"fmt"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// NoPath is the distance between two components of the graph.
const NoPath = math.MaxInt16

// distance is the length of the shortest paths between the ends or, if there is
// none, the size of the component that is cut off.
func distance(p *Plane) family {
	return family{
		name: "distance",
		pair: columns(nil, "steps", "meeting points", "cut off"),
		core: map[string]coreFeature{"steps": coreDistance},
		start: func() (fill, fill) {
			paths := csr.NewPaths(p.Graph)
			return func(at *visit, out []float32) {
				switch s := at.on(p); {
				case s.bestCommon > 0:
					put(out, 2, 0, 0)
				case s.paths > 0:
					put(out, 3, 0, 0)
				default:
					found := paths.Search(s.u, s.v, p.source.PathSearch)
					if found.GaveUp {
						found.Distance = max(found.Distance, 4)
					} else if found.CutOff > 0 {
						found.Distance = NoPath
					}
					put(out, float32(found.Distance), float32(found.Meeting), float32(found.CutOff))
				}
			}, nil
		},
		explain: func(t explainer) string {
			switch steps := t.pair("steps"); {
			case steps == NoPath:
				return "no " + t.other + "path joins them"
			case steps > 3 && t.pair("meeting points") == 0:
				return fmt.Sprintf("no %sshort path between them was found", t.other)
			default:
				return fmt.Sprintf("the shortest %spath between them has %.0f steps", t.other, steps)
			}
		},
	}
}
