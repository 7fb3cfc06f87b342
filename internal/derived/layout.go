package derived

// A layout or an embedding puts each node amid its own neighbours. Real coordinates cannot know
// which links came about, so the mean of a node's neighbours strays from what the node's own
// value predicts, by at least the standard error of that mean.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// markLayouts adds to derived the columns that are a layout or an embedding of the network.
func (s *sample) markLayouts(job par.Job, columns []csr.Column, derived []bool) {
	const fewNumbers, mostNumbers = 8, 32
	var numbers, suspects []int
	var all, dimensions []values
	centred := make([]float64, len(columns))
	for i := range columns {
		if !derived[i] && columns[i].Kind == csr.Numbers {
			numbers, all = append(numbers, i), append(all, valuesOf(&columns[i])...)
		}
	}
	job.Spread(len(columns), 1, func(i, _ int) {
		if kind := columns[i].Kind; !derived[i] && (kind == csr.Numbers || kind == csr.Features) {
			centred[i] = s.centredShare(valuesOf(&columns[i]))
		}
	})
	// A single dimension of an embedding can look real.
	if len(numbers) > fewNumbers && s.centredShare(all[:min(len(all), mostNumbers)]) > tooCentred {
		for _, i := range numbers {
			derived[i] = true
		}
	}
	for i, share := range centred {
		if share > wellCentred && !derived[i] {
			suspects, dimensions = append(suspects, i), append(dimensions, valuesOf(&columns[i])...)
		}
	}
	if suspects == nil || s.isGeometry(dimensions) {
		return
	}
	for _, i := range suspects {
		derived[i] = centred[i] > tooCentred
	}
}

// Real values centre up to about half of the nodes.
const wellCentred, tooCentred = 0.55, 0.62

// centredShare returns the share of the nodes whose neighbours' mean strays by less than half the
// variance that chance would give it, less two standard errors.
func (s *sample) centredShare(dimensions []values) float64 {
	const fewestLinks, mostLinks, rounding = 3, 256, 1e-12
	g := s.net.Skeleton()
	strays, chance := make([]float64, len(s.nodes)), make([]float64, len(s.nodes))
	var around []float64
	for _, value := range dimensions {
		var rows []int
		var means, variances []float64
		predictors := make([][]float64, 3)
		for i, u := range s.nodes {
			if math.IsNaN(value(u)) || g.Degree(u) > mostLinks {
				continue
			}
			around = around[:0]
			for _, v := range g.Neighbours(u) {
				if x := value(v); !math.IsNaN(x) {
					around = append(around, x)
				}
			}
			if len(around) < fewestLinks || floats.Min(around) == floats.Max(around) {
				continue
			}
			n := float64(len(around))
			mean, variance := stat.MeanVariance(around, nil)
			rows, means, variances = append(rows, i), append(means, mean), append(variances, variance/n)
			// The three usual ways to normalise the adjacency matrix.
			for j, x := range [...]float64{value(u), value(u) / math.Sqrt(n), value(u) / n} {
				predictors[j] = append(predictors[j], x)
			}
		}
		if len(rows) < fewestNodes {
			continue
		}
		unit := floats.Sum(variances)
		explained(means, predictors, len(predictors))
		for k, i := range rows {
			strays[i], chance[i] = strays[i]+means[k]*means[k]/unit, chance[i]+variances[k]/unit
		}
	}
	var centred, judged float64
	for i := range strays {
		if chance[i] > rounding {
			centred, judged = centred+float64(csr.One(strays[i] < chance[i]/2)), judged+1
		}
	}
	return centred/max(judged, 1) - 1/math.Sqrt(max(judged, 1))
}

// isGeometry reports whether most nodes are linked to the nearest other in a few dimensions. Roads
// and meshes centre their nodes too, but a layout packs unlinked nodes closer than linked ones.
func (s *sample) isGeometry(dimensions []values) bool {
	const mostDimensions, tried, leastShare = 3, 100, 0.65
	if len(dimensions) > mostDimensions {
		return false
	}
	g := s.net.Skeleton()
	nodes := slices.DeleteFunc(slices.Clone(s.nodes), func(u int32) bool {
		return g.Degree(u) == 0 || slices.ContainsFunc(dimensions, func(value values) bool {
			return math.IsNaN(value(u))
		})
	})
	nodes = nodes[:min(len(nodes), tried)]
	linked := 0
	for _, u := range nodes {
		distance := func(v int32) (squares float64) {
			for _, value := range dimensions {
				squares += (value(u) - value(v)) * (value(u) - value(v))
			}
			return squares
		}
		nearest := math.Inf(1)
		for _, v := range g.Neighbours(u) {
			if d := distance(v); d < nearest {
				nearest = d
			}
		}
		v := int32(0)
		for int(v) < g.Nodes() && (v == u || !(distance(v) < nearest)) {
			v++
		}
		linked += csr.One(int(v) == g.Nodes())
	}
	return float64(linked) >= leastShare*float64(len(nodes))
}
