package evidence

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gravlink/gravlink/internal/csr"
)

// reverseLink is whether the target already links to the source, and each end's reciprocity.
func reverseLink(s *Source) family {
	outDegree := func(u int32) float32 { return s.relation.nodes[u].degree }
	inDegree := func(u int32) float32 { return s.relation.nodes[s.relation.Node(u, true)].degree }
	return family{
		name:     "reverse link",
		pair:     columns(nil, "exists"),
		core:     map[string]coreFeature{"exists": coreReverse},
		end:      columns(nodeNoise, "links the other way", "returned of those made", "returned of those received"),
		fillPair: func(at *visit, out []float32) { put(out, float32(csr.One(s.space.Linked(at.v, at.u)))) },
		fillEnd: func(at *visit, out []float32) {
			way := s.net.Way(at.u, at.v)
			made := outDegree(at.u) - float32(csr.One(way&csr.Out != 0))
			received := inDegree(at.u) - float32(csr.One(way&csr.In != 0))
			mutual := made + received - at.on(s.skeleton).du
			other := received
			if at.second {
				other = made
			}
			put(out, other, (mutual+0.5)/(made+1), (mutual+0.5)/(received+1))
		},
		explain: func(t explainer) string {
			if t.pair("exists") > 0 {
				return fmt.Sprintf("%s already links to %s", t.names[1], t.names[0])
			}
			return fmt.Sprintf("%s does not link to %s", t.names[1], t.names[0])
		},
		newGenerator: func() Generator {
			return func(u int32, _ int, offer func(v int32, strength float32)) {
				reciprocity := (outDegree(u) + inDegree(u) - s.skeleton.nodes[u].degree + 0.5) / (inDegree(u) + 1)
				for i, v := range s.skeleton.Graph.Neighbours(u) {
					if s.net.Ways(u)[i] == csr.In {
						offer(v, reciprocity*(inDegree(v)+1)/(s.skeleton.nodes[v].degree+1))
					}
				}
			}
		},
	}
}

// directedPaths is the four kinds of two-hop path from source u to target v, by
// their number and by Σ 1/d(z): u→z→v, u←z←v, u→z←v and u←z→v.
func directedPaths(s *Source) family {
	kinds := [4][2]csr.Way{{csr.Out, csr.In}, {csr.In, csr.Out}, {csr.Out, csr.Out}, {csr.In, csr.In}}
	return family{
		name: "directed two-hop paths",
		pair: columns(nil, "onward", "back", "same target", "same source",
			"onward resource", "back resource", "same target resource", "same source resource"),
		fillPair: func(at *visit, out []float32) {
			var resources [4]float64
			for _, z := range at.common() {
				fromU, fromV := s.net.Way(at.u, z), s.net.Way(at.v, z)
				for kind, need := range kinds {
					if fromU&need[0] != 0 && fromV&need[1] != 0 {
						out[kind]++
						resources[kind] += float64(s.skeleton.nodes[z].inverse)
					}
				}
			}
			for kind, resource := range resources {
				out[4+kind] = float32(resource)
			}
		},
		explain: func(t explainer) string {
			var parts []string
			for _, kind := range [...][2]string{
				{"onward", t.names[0] + " reaches " + t.names[1] + " through "},
				{"same target", "both link to "}, {"same source", "both are linked from "},
			} {
				if n := t.pair(kind[0]); n >= 0.5 {
					parts = append(parts, kind[1]+count(n, "node"))
				}
			}
			return cmp.Or(strings.Join(parts, "; "), "no node leads from one to the other, or is linked with both")
		},
	}
}
