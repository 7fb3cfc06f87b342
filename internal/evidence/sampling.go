package evidence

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

// A clue identifies a feature that Clues copies from a row. Each family declares which
// of its columns are clues, and newLayout panics if it names one that the family lacks.
// So a clue is 0 only where the network has no such family.
type clue int

const (
	firstDegreeClue clue = iota
	secondDegreeClue
	commonClue
	resourceClue
	firstWalkClue
	secondWalkClue
	longWalksClue
	firstCosinesClue
	secondCosinesClue
	distanceClue
	reverseClue
	heatClue
	clueCount
)

type clueColumn struct {
	clue   clue
	column int
}

// Clues reads a row's clues on the skeleton.
func (s *Source) Clues(row []float32) Clues {
	c := s.readClues(0, row)
	if s.net.Directed() {
		c.Along = s.readClues(1, row).Walk3
	}
	return c
}

// Clues reads a row's clues on the plane. Those that it lacks are 0.
func (p *Plane) Clues(row []float32) Clues { return p.source.readClues(p.index, row) }

func (l *layout) readClues(plane int, row []float32) Clues {
	var x [clueCount]float32
	for _, c := range l.clueColumns[plane] {
		x[c.clue] = row[c.column]
	}
	return Clues{
		Degrees: [2]float32{x[firstDegreeClue], x[secondDegreeClue]}, Common: x[commonClue], Resource: x[resourceClue],
		Walk3: (x[firstWalkClue] + x[secondWalkClue]) / 2, LongWalks: x[longWalksClue],
		Cosines: [2]float32{x[firstCosinesClue], x[secondCosinesClue]}, Distance: x[distanceClue],
		Reverse: x[reverseClue] > 0, Heat: x[heatClue],
	}
}
