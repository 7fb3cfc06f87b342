package evidence

import "slices"

// Clues are the few features that give a pair's probability under negative sampling,
// and that a search can estimate without computing the pair's row.
type Clues struct {
	Degrees          [2]float32 // of the first and second end
	Common, Resource float32    // the number of common neighbours z, and Σ 1/d(z)
	Walk3            float32    // Σ 1/(d(a)·d(b)) over the paths u–a–b–v
	LongWalks        float32    // the same over walks of four, five and six steps
	Cosines          [2]float32 // from each end: Σ 1/√d(b) over the three-hop paths
	Distance         float32
	Along            float32 // with direction: Walk3 over the paths u→a←b→v
	Reverse          bool    // with direction: the target links to the source
	Heat             float32 // with time: the product of both ends' Source.Heat
}

// Lone reports whether an end has no other link.
func (c Clues) Lone() bool { return c.Degrees[0] == 0 || c.Degrees[1] == 0 }

// Clues reads a row's clues on the skeleton.
func (s *Source) Clues(row []float32) Clues {
	c := s.skeleton.Clues(row)
	if s.cover != nil {
		c.Along, c.Reverse = s.cover.Clues(row).Walk3, s.reverse >= 0 && row[s.reverse] > 0
	}
	if s.heat >= 0 {
		c.Heat = row[s.heat]
	}
	return c
}

// Clues reads a row's clues on the plane. Those that it lacks are 0.
func (p *Plane) Clues(row []float32) Clues {
	var x [10]float32
	for i, place := range p.clues {
		if place >= 0 {
			x[i] = row[place]
		}
	}
	return Clues{
		Degrees: [2]float32{x[0], x[1]}, Common: x[2], Resource: x[3], Walk3: (x[4] + x[5]) / 2,
		LongWalks: x[6], Cosines: [2]float32{x[7], x[8]}, Distance: x[9],
	}
}

func (s *Source) findClues() {
	for _, p := range s.planes {
		p.findClues(s.names)
	}
	s.reverse = slices.Index(s.names, "reverse link/exists")
	s.heat = slices.Index(s.names, "activity/heat")
}

func (p *Plane) findClues(columns []string) {
	p.clues = nil
	for _, name := range []string{
		"degrees/first degree", "degrees/second degree", "common neighbours/count", "common neighbours/resource",
		"three-hop paths/first walk", "three-hop paths/second walk", "walks/long",
		"three-hop paths/first cosines", "three-hop paths/second cosines", "distance/steps",
	} {
		p.clues = append(p.clues, slices.Index(columns, p.prefix+name))
	}
}
