package search

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/evidence"
)

// Screen is a cheap additive model that estimates the full model's log-odds from an expander's
// path sums, in a few table look-ups. It only orders candidates. The zero value orders them
// by the weight of their paths.
type Screen struct {
	Slope  float32 // of the logarithm of the paths' weight, beyond 1
	Tables [len(featurePairs)][levels][levels]float32
}

const levels = 32

// The features of a Screen, each binned into levels.
const (
	ownDegree = iota
	partnerDegree
	proximity
	resource
	walk
	cosines
	overlap
	featureCount
)

// featurePairs has the row and the column of each table. estimate spells out the same pairs.
var featurePairs = [...][2]int{
	{ownDegree, partnerDegree}, {ownDegree, proximity}, {ownDegree, walk}, {ownDegree, cosines}, {ownDegree, overlap},
	{partnerDegree, proximity}, {partnerDegree, walk}, {partnerDegree, cosines},
	{resource, proximity}, {resource, walk}, {cosines, proximity},
}

// binnedFeatures is a Screen's input for a pair, from one end.
type binnedFeatures struct {
	level  [featureCount]uint8
	weight float32 // the logarithm of the paths' weight
}

// halfOctaves returns about 2·log₂(x) + offset, as a level.
func halfOctaves(x float32, offset int32) uint8 {
	return uint8(min(max(int32(math.Float32bits(x)>>22)-2*127+offset, 0), levels-1))
}

func degreeLevel(degree float32) uint8 { return halfOctaves(degree, 2) }

// farthest stands for any distance that an expander does not reach.
const farthest = 7

func binFeatures(du, dv, common, res, walks, cos float32, distance int) (g binnedFeatures) {
	g.level = [featureCount]uint8{
		ownDegree: degreeLevel(du), partnerDegree: degreeLevel(dv), proximity: uint8(farthest - distance),
		resource: halfOctaves(res, 24), walk: halfOctaves(walks, 26), cosines: halfOctaves(cos, 10),
	}
	if common > 0 {
		g.level[proximity], g.level[overlap] = halfOctaves(common, farthest), halfOctaves(common/(du+dv), 24)
	}
	g.weight = float32(int32(math.Float32bits(res+walks+1e-4))-127<<23) * (math.Ln2 / (1 << 23))
	return g
}

func (s *Screen) estimate(g *binnedFeatures) float32 {
	const mask = levels - 1
	t, du, dv, near := &s.Tables, g.level[ownDegree]&mask, g.level[partnerDegree]&mask, g.level[proximity]&mask
	res, walks, cos := g.level[resource]&mask, g.level[walk]&mask, g.level[cosines]&mask
	return (1+s.Slope)*g.weight +
		t[0][du][dv] + t[1][du][near] + t[2][du][walks] + t[3][du][cos] + t[4][du][g.level[overlap]&mask] +
		t[5][dv][near] + t[6][dv][walks] + t[7][dv][cos] + t[8][res][near] + t[9][res][walks] + t[10][cos][near]
}

// binCore returns what an expander from one end would compute for a pair with these core features.
func binCore(c evidence.CoreFeatures, end int) binnedFeatures {
	distance, walks := 3, c.Walk3
	if c.Common == 0 && c.Walk3 == 0 {
		distance = farthest
		if c.Distance > 3 && c.Distance < farthest && c.LongWalks > 0 {
			distance, walks = int(c.Distance), c.LongWalks
		}
	}
	return binFeatures(c.Degrees[end], c.Degrees[1-end], c.Common, c.Resource, walks, c.Cosines[end], distance)
}

// NewScreens returns a screen for each plane, fitted to the model's log-odds on some rows.
func NewScreens(s *evidence.Source, rows evidence.Rows, logOdds []float64) []Screen {
	const enough = 40_000
	n := min(len(logOdds), enough)
	screens := make([]Screen, len(s.Planes()))
	for p, plane := range s.Planes() {
		features, targets := make([]binnedFeatures, n), make([]float32, n)
		for k := range n {
			i, end := k*len(logOdds)/n, k%2
			if s.Space().Ordered() {
				end = 0
			}
			features[k], targets[k] = binCore(plane.Core(rows.Row(i)), end), float32(logOdds[i])
		}
		if n > 0 {
			screens[p].fit(features, targets)
		}
	}
	return screens
}

// fit is weighted least squares by backfitting, one table at a time. Pairs with higher scores
// weigh more, which also favours the kinds of pair that these features predict worst.
func (s *Screen) fit(features []binnedFeatures, targets []float32) {
	const rounds, ridge, rate = 6, 3, 0.6
	middle := slices.Sorted(slices.Values(targets))[len(targets)*2/3]
	weights, errors := make([]float32, len(targets)), make([]float32, len(targets))
	var total, meanX, meanY, xx, xy float64
	for i, target := range targets {
		weights[i] = float32(0.02 + 1/(1+math.Exp(float64(middle-target))))
		w, x, y := float64(weights[i]), float64(features[i].weight), float64(target)
		total, meanX, meanY, xx, xy = total+w, meanX+w*x, meanY+w*y, xx+w*x*x, xy+w*x*y
	}
	slope := max((xy-meanX*meanY/total)/(xx-meanX*meanX/total+1), 0.01)
	s.Slope = float32(slope - 1)
	for i, target := range targets {
		errors[i] = target - float32(slope*float64(features[i].weight)+(meanY-slope*meanX)/total)
	}
	for round := range rounds {
		for t := range s.Tables {
			a, b := featurePairs[t][0], featurePairs[t][1]
			var sum, mass [levels][levels]float32
			for i := range features {
				// The first round pools a table's rows, so that a rare cell starts from its column.
				row, column := features[i].level[a]*uint8(min(round, 1)), features[i].level[b]
				sum[row][column] += weights[i] * errors[i]
				mass[row][column] += weights[i]
			}
			var steps [levels][levels]float32
			for row := range levels {
				pooled := row * min(round, 1)
				for column := range levels {
					steps[row][column] = rate * sum[pooled][column] / (mass[pooled][column] + ridge)
					s.Tables[t][row][column] += steps[row][column]
				}
			}
			for i := range features {
				errors[i] -= steps[features[i].level[a]][features[i].level[b]]
			}
		}
	}
}
