package derived

import (
	"math"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/internal/csr"
)

// namesPartners reports whether the cells name nodes that their own is linked to, as a last
// purchase or a list of friends does. Few exceptions mean that the links came first.
func (s *sample) namesPartners(c *csr.Column) bool {
	const leastLinked, mostNames = 0.97, 32
	var cells, named, linked float64
	for _, u := range s.nodes {
		var text string
		if c.Kind == csr.Numbers && !math.IsNaN(c.Numbers[u]) {
			text = strconv.FormatFloat(c.Numbers[u], 'f', -1, 64)
		} else if c.Kind != csr.Numbers && c.Codes[u] >= 0 {
			text = c.Values[c.Codes[u]]
		}
		if text == "" || s.net.Skeleton().Degree(u) == 0 {
			continue
		}
		cells++
		nodes := s.nodesNamed(text, s.net.TwoSided() && !s.net.Second(u))
		for _, v := range nodes[:min(len(nodes), mostNames)] {
			share := 1 / float64(min(len(nodes), mostNames))
			named, linked = named+share, linked+share*float64(csr.One(s.net.Skeleton().Linked(u, v)))
		}
	}
	return named >= max(fewestNodes, cells/2) && linked >= leastLinked*named
}

// nodesNamed reads text as one name, or else as a list with punctuation or blanks between names.
func (s *sample) nodesNamed(text string, second bool) (nodes []int32) {
	for _, separators := range []string{"", ",;|", ",;| "} {
		separates := func(r rune) bool { return strings.ContainsRune(separators, r) }
		for name := range strings.FieldsFuncSeq(text, separates) {
			if v, ok := s.net.FindLabel(csr.Label{Name: strings.Trim(name, " ()[]"), Second: second}); ok {
				nodes = append(nodes, v)
			}
		}
		if nodes != nil {
			break
		}
	}
	return nodes
}
