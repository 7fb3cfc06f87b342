package ensemble

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/task"
)

// fingerprint sums up the network that a model learned from, from a sample of its nodes,
// so that the model can tell how far another is from it. Row order and IDs play no part.
type fingerprint struct {
	NodeShare float64 // the chance that a node is sampled
	Sampled   int     // links of those nodes
	// Sketch is a count sketch of those links: the squared distance between two estimates how many differ.
	Sketch [128]int32

	Links, Events int
	NonLinks      int      `json:",omitzero"`
	Growth        float64  // of a log within the horizon, if one was asked for
	Weight        float64  // the geometric mean
	Columns       []spread // of each column of numbers in use
}

func (l *learned) newFingerprint(s *evidence.Source) fingerprint {
	const enoughNodes = 2000
	return l.fingerprintOf(s, min(1, enoughNodes/float64(s.Network().Skeleton().Nodes())))
}

func (l *learned) fingerprintOf(s *evidence.Source, nodeShare float64) fingerprint {
	net, hash := s.Network().Unlabelled(), keyed.New(s.Seed, "fingerprint") // labels answer for their own changes
	f := fingerprint{NodeShare: nodeShare, Links: net.Links(), Events: len(net.Events())}
	if known := net.NonLinks(); known != nil {
		f.NonLinks = known.Links()
	}
	if l.Horizon > 0 {
		f.Growth = task.GrowthWithin(net, l.Horizon)
	}
	var nodes []int32
	var weights csr.GeometricMean
	for u := range int32(net.Skeleton().Nodes()) {
		own := hash.With(s.Key(u))
		if own.Share() >= nodeShare {
			continue
		}
		nodes, f.Sampled = append(nodes, u), f.Sampled+net.Skeleton().Degree(u)
		for _, v := range net.Skeleton().Neighbours(u) {
			slot := own.With(s.Key(v)).Below(2 * len(f.Sketch))
			f.Sketch[slot/2] += int32(slot%2*2 - 1)
		}
		if net.Weighted() {
			weights.Add(net.Weights(u)...)
		}
	}
	f.Weight = weights.Mean()
	for _, spec := range s.Table.Attributes {
		if spec.Kind >= attribute.Point {
			for _, column := range spec.Columns {
				f.Columns = append(f.Columns, spreadOf(column.In(net.Table()), nodes))
			}
		}
	}
	return f
}

// spread is the mean of some numbers, and their mean distance from it.
type spread struct{ Mean, Deviation float64 }

func spreadOf(c *csr.Column, nodes []int32) (s spread) {
	const mostValues, largest = 16, 1e100 // of a vector; that add up safely
	var values []float64
	for _, u := range nodes {
		if c != nil && c.Kind == csr.Features {
			for _, x := range c.Vector(u)[:min(c.Width, mostValues)] {
				values = append(values, float64(x))
			}
		} else if c != nil && c.Kind == csr.Numbers && math.Abs(c.Numbers[u]) < largest {
			values = append(values, c.Numbers[u])
		}
	}
	slices.Sort(values)
	s.Mean = floats.Sum(values) / float64(max(len(values), 1))
	for _, x := range values {
		s.Deviation += math.Abs(x-s.Mean) / float64(len(values))
	}
	return s
}

// drifted reports whether the network of s is too far from that of the fit for the probabilities to hold.
func (l *learned) drifted(s *evidence.Source) bool {
	const mostChanged, mostRatio = 0.1, 1.3
	was, now := &l.Fingerprint, l.fingerprintOf(s, l.Fingerprint.NodeShare)
	for i, column := range now.Columns {
		old := was.Columns[i]
		if apart(column.Deviation, old.Deviation, mostRatio) || math.Abs(column.Mean-old.Mean) > old.Deviation/2 {
			return true
		}
	}
	changed := 0.0
	for i, count := range now.Sketch {
		changed += math.Pow(float64(count)-float64(was.Sketch[i]), 2)
	}
	return changed > mostChanged*float64(was.Sampled) || apart(now.Links, was.Links, 1+mostChanged) ||
		apart(now.Events, was.Events, 1+mostChanged) || apart(now.Growth, was.Growth, mostRatio) ||
		apart(now.Links+now.NonLinks, was.Links+was.NonLinks, 1+mostChanged) || apart(now.Weight, was.Weight, mostRatio)
}

// apart reports whether either of two sizes is more than some times the other.
func apart[T int | float64](a, b T, times float64) bool {
	return float64(max(a, b)) > times*float64(min(a, b))
}
