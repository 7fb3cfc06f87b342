package evidence

// commonNeighbours is the nodes z next to both ends, and the links among them.
func commonNeighbours(p *Plane) family {
	return family{
		name: "common neighbours",
		pair: columns(nil, "count", "resource", "inverse roots", "jaccard", "share of the smaller", "density",
			"least degree", "cohesion"),
		end:      columns(nil, "support", "unsupported"),
		core:     map[string]coreFeature{"count": coreCommon, "resource": coreResource},
		fillPair: func(at *visit, out []float32) { fillCommon(p, at.on(p), at.common(), out) },
		fillEnd:  func(at *visit, out []float32) { put(out, at.on(p).support, at.on(p).unsupported) },
		explain: func(t explainer) string {
			text := "they share " + count(t.pair("count"), "neighbour")
			if t.pair("count") > 1 {
				text += ", which typically have " + count(max(t.pair("count")/t.pair("resource"), 2), "link") + " each"
			}
			return text
		},
	}
}

func fillCommon(p *Plane, s *pairStats, common []int32, out []float32) {
	if len(common) == 0 {
		return
	}
	var resource, roots float64
	least := p.nodes[common[0]].degree
	for _, z := range common {
		resource += float64(p.nodes[z].inverse)
		roots += float64(p.nodes[z].inverseRoot)
		least = lesser(least, p.nodes[z].degree)
	}
	c := float32(len(common))
	put(out, c, float32(resource), float32(roots), c/(s.du+s.dv-c), c/lesser(s.du, s.dv), c/(s.du*s.dv),
		least, s.support/float32(resource)/s.du)
}
