package evidence

// CoreFeatures are the few features that give a pair's probability under negative sampling,
// and that a search can estimate without computing the pair's row.
type CoreFeatures struct {
	Degrees          [2]float32 // of the first and second end
	Common, Resource float32    // the number of common neighbours z, and Σ 1/d(z)
	Walk3            float32    // Σ 1/(d(a)·d(b)) over the paths u–a–b–v
	LongWalks        float32    // the same over walks of four, five and six steps
	Cosines          [2]float32 // from each end: Σ 1/√d(b) over the three-hop paths
	Distance         float32
	Along            float32 // with direction: Walk3 over the paths u→a←b→v
	Reverse          bool    // with direction: the target links to the source
	LinkRate         float32 // with time: the product of both ends' Source.LinkRate
	Against          Against // is not in the row
}

// Lone reports whether an end has no other link.
func (c CoreFeatures) Lone() bool { return c.Degrees[0] == 0 || c.Degrees[1] == 0 }

// A coreFeature is one that Core copies from a row. Each family declares which
// of its columns are core features, and newLayout panics if it names one that the family lacks.
// So a core feature is 0 only where the network has no such family.
type coreFeature int

const (
	coreFirstDegree coreFeature = iota
	coreSecondDegree
	coreCommon
	coreResource
	coreFirstWalk
	coreSecondWalk
	coreLongWalks
	coreFirstCosines
	coreSecondCosines
	coreDistance
	coreReverse
	coreLinkRate
	coreCount
)

type coreColumn struct {
	feature coreFeature
	column  int
}

// Core reads a row's core features on the skeleton.
func (s *Source) Core(row []float32) CoreFeatures {
	c := s.readCore(0, row)
	if s.net.Directed() {
		c.Along = s.readCore(1, row).Walk3
	}
	return c
}

// Core reads a row's core features on the plane. Those that it lacks are 0.
func (p *Plane) Core(row []float32) CoreFeatures { return p.source.readCore(p.index, row) }

func (l *layout) readCore(plane int, row []float32) CoreFeatures {
	var x [coreCount]float32
	for _, c := range l.coreColumns[plane] {
		x[c.feature] = row[c.column]
	}
	return CoreFeatures{
		Degrees: [2]float32{x[coreFirstDegree], x[coreSecondDegree]}, Common: x[coreCommon], Resource: x[coreResource],
		Walk3: (x[coreFirstWalk] + x[coreSecondWalk]) / 2, LongWalks: x[coreLongWalks],
		Cosines: [2]float32{x[coreFirstCosines], x[coreSecondCosines]}, Distance: x[coreDistance],
		Reverse: x[coreReverse] > 0, LinkRate: x[coreLinkRate],
	}
}
