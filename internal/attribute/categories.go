package attribute

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/sparse"
)

// Categories is the Values of a Category.
type Categories struct {
	Codes []int32 // by node; −1 without a value
	Names []string
	Sizes []int32
}

func readCategories(r rows, column *csr.Column) *Categories {
	if column == nil {
		return &Categories{Codes: slices.Repeat([]int32{-1}, r.count)}
	}
	c := &Categories{column.Codes, column.Values, make([]int32, len(column.Values))}
	if r.nodes != nil {
		c.Codes = csr.Pick(column.Codes, r.nodes)
	}
	for _, code := range c.Codes {
		if code >= 0 {
			c.Sizes[code]++
		}
	}
	return c
}

// Has implements Values.
func (c *Categories) Has(u int32) bool { return c.Codes[u] >= 0 }

// Own implements Values.
func (c *Categories) Own(u int32) float32 { return float32(c.Sizes[c.Codes[u]]) }

// NewComparator implements Values.
func (c *Categories) NewComparator() Comparator {
	return &categoryComparator{c, meanCosine{add: c.addTo, second: sparse.New[int32](len(c.Sizes))}}
}

func (c *Categories) orderCount() int { return 1 }

func (c *Categories) orderKey(_ int, u int32) uint64 {
	return uint64(keyed.New(0, c.Names[c.Codes[u]]))
}

type categoryComparator struct {
	*Categories
	meanCosine
}

func (g *categoryComparator) Compare(dst []float32, u int32, others []int32) []float32 {
	for _, v := range others {
		dst = append(dst, float32(csr.One(g.Codes[v] == g.Codes[u])))
	}
	return dst
}

// addTo adds the nodes' weighted one-hot vectors to sum.
func (c *Categories) addTo(sum *sparse.Vector[int32], nodes []WeightedNode) {
	for _, p := range nodes {
		sum.Add(c.Codes[p.Node], p.Weight)
	}
}
