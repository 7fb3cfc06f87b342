package boost

// How bins and forests are saved. These forms are part of the file format, and stay
// as they are whatever the layout in memory.

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/gravlink/gravlink/internal/stored"
)

// Width returns the number of features, which is 0 for nil.
func (b *Bins) Width() int {
	if b == nil {
		return 0
	}
	return len(b.edges)
}

type storedBins struct {
	Edges stored.Packed[int32] // maxBins for each feature
}

// MarshalJSON implements json.Marshaler.
func (b *Bins) MarshalJSON() ([]byte, error) {
	var s storedBins
	for i := range b.edges {
		s.Edges = append(s.Edges, b.edges[i][:]...)
	}
	return json.Marshal(s)
}

// UnmarshalJSON implements json.Unmarshaler.
func (b *Bins) UnmarshalJSON(text []byte) error {
	var s storedBins
	if err := stored.Decode(text, &s); err != nil {
		return err
	}
	*b = Bins{}
	for edges := range slices.Chunk(s.Edges, maxBins) {
		if len(edges) < maxBins || !slices.IsSorted(edges) || len(b.edges) == maxFeatures {
			return errors.New("the bins are impossible")
		}
		b.edges = append(b.edges, [maxBins]int32(edges))
	}
	return nil
}

// Width returns the number of features, which is 0 for nil.
func (f *Forest) Width() int {
	if f == nil {
		return 0
	}
	return f.width
}

// storedForest has the nodes of one tree after another.
type storedForest struct {
	Width                       int
	Sizes                       []uint8 // the number of nodes in each tree
	Features, Thresholds, Lefts []uint8 // a leaf is its own left child
	FeaturesHigh                []uint8 `json:",omitempty"` // the high bytes of Features, if Width > 256
	Values                      stored.Packed[float32]
}

// MarshalJSON implements json.Marshaler.
func (f *Forest) MarshalJSON() ([]byte, error) {
	s := storedForest{Width: f.width}
	for i := range f.trees {
		t, size := &f.trees[i], uint8(1)
		for at := uint8(0); at < size; at++ {
			n := t.nodes[at]
			if n.left != at {
				size = max(size, n.left+2)
			}
			s.Features = append(s.Features, uint8(n.feature))
			s.Thresholds = append(s.Thresholds, n.threshold)
			s.Lefts = append(s.Lefts, n.left)
			if f.width > 256 {
				s.FeaturesHigh = append(s.FeaturesHigh, uint8(n.feature>>8))
			}
		}
		s.Sizes, s.Values = append(s.Sizes, size), append(s.Values, t.value[:size]...)
	}
	return json.Marshal(s)
}

// UnmarshalJSON implements json.Unmarshaler. It takes only trees that are safe to walk.
func (f *Forest) UnmarshalJSON(text []byte) error {
	const mostTrees = 4096
	var s storedForest
	if err := stored.Decode(text, &s); err != nil {
		return err
	}
	nodes, impossible := 0, errors.New("a tree is impossible")
	for _, size := range s.Sizes {
		nodes += int(size)
	}
	if s.Width <= 256 && s.FeaturesHigh == nil {
		s.FeaturesHigh = make([]uint8, len(s.Features))
	}
	if len(s.Sizes) > mostTrees || s.Width < 1 || s.Width > maxFeatures || !stored.Moderate(s.Values...) ||
		len(s.Features) != nodes || len(s.FeaturesHigh) != nodes ||
		len(s.Thresholds) != nodes || len(s.Lefts) != nodes || len(s.Values) != nodes {
		return impossible
	}
	*f = Forest{width: s.Width, trees: make([]tree, len(s.Sizes))}
	first := 0
	for i, size := range s.Sizes {
		if !s.readTree(&f.trees[i], first, int(size)) {
			return impossible
		}
		first += int(size)
	}
	return nil
}

func (s *storedForest) readTree(t *tree, first, size int) (ok bool) {
	if size < 1 || size > maxNodes {
		return false
	}
	var depths [maxNodes]int
	for at := range size {
		feature := uint16(s.FeaturesHigh[first+at])<<8 | uint16(s.Features[first+at])
		n := node{feature: feature, threshold: s.Thresholds[first+at], left: s.Lefts[first+at]}
		left := int(n.left)
		switch {
		case int(n.feature) >= s.Width, at > 0 && depths[at] == 0: // no parent came before
			return false
		case left == at && n.threshold == maxBins:
		case left > at && left+1 < size && depths[left]+depths[left+1] == 0 && n.threshold < maxBins:
			depths[left], depths[left+1] = depths[at]+1, depths[at]+1
		default:
			return false
		}
		t.nodes[at], t.value[at] = n, s.Values[first+at]
		t.depth = max(t.depth, depths[at])
	}
	return true
}
