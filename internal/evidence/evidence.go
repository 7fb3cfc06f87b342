// Package evidence describes pairs of nodes by the numbers that the ensemble
// learns from. A link is always described as if it were absent, so that links
// and unlinked pairs can be compared. A pair's row depends on nothing but the
// graph, the seed and the pair, and its cost has a budget.
package evidence

// The columns that describe both ends together.
const (
	DegreeProduct = iota
	DegreeRatio

	Common
	AdamicAdar
	Resource
	Jaccard
	HubPromoted
	CommonDensity
	LeastCommonDegree
	CommonLinks
	CommonCohesion
	CRA

	ThreeHop
	ThreeHopWalk
	L3
	ThreeHopDensity

	Distance
	Meeting
	CutOff

	Force
	Piece
	Influence

	Walk                             // the chance to meet, from the second stretch on: both in it, and one in the stretch before
	Cosine  = Walk + 2*(stretches-1) // of the two ends' walks, from the second stretch on
	WalkSum = Cosine + stretches - 1

	Whole = WalkSum + 1 // the columns from whole-graph views

	// High and Low start the columns of the ends with the higher and lower degree.
	High = Whole + wholeWidth
	Low  = High + endWidth

	Width = Low + endWidth
)

// The columns of each end, from High or Low.
const (
	Degree = iota
	MeanNeighbour
	LeastNeighbour
	GreatestNeighbour
	SmallerNeighbours // the share of its neighbours with a lower degree than the other end

	Clustering
	Reach
	Squares
	Openness
	Return // the chance that two walks from the end meet, in each stretch

	Covered = iota + stretches - 1 // the share of the other end's neighbours within two hops
	BestMatch
	MeanMatch
	BestResource
	Vote
	SharpVote
	BestAlly
	Support
	Unsupported

	endWidth
)

// Row is the evidence on one pair.
type Row = [Width]float32

// Family is a group of columns that tell of one thing.
type Family int

// The families.
const (
	Degrees Family = iota
	CommonNeighbours
	ThreeHopPaths
	LookAlikes
	Surroundings
	Walks
	Distances
	Forces
	SignificantInfluence
	ForceCommunities
	Modules
	LowRank
	Families // their number
)

// FamilyOf returns the family of a column.
func FamilyOf(column int) Family {
	if column >= High {
		switch own := (column - High) % endWidth; {
		case own < Clustering:
			return Degrees
		case own < Covered:
			return Surroundings
		case own < Support:
			return LookAlikes
		}
		return CommonNeighbours
	}
	switch {
	case column < Common:
		return Degrees
	case column < ThreeHop:
		return CommonNeighbours
	case column < Distance:
		return ThreeHopPaths
	case column < Force:
		return Distances
	case column < Influence:
		return Forces
	case column < Walk:
		return SignificantInfluence
	case column < Whole:
		return Walks
	case column < SameModule:
		return ForceCommunities
	case column < Reconstruction:
		return Modules
	}
	return LowRank
}
