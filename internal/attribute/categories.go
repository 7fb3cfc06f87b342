package attribute

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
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
		c.Codes = make([]int32, r.count)
		for row, u := range r.nodes {
			c.Codes[row] = column.Codes[u]
		}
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
func (c *Categories) NewComparator() Comparator { return &categoryComparator{Categories: c} }

func (c *Categories) orderCount() int { return 1 }

func (c *Categories) orderKey(_ int, u int32) uint64 {
	return uint64(keyed.New(0, c.Names[c.Codes[u]]))
}

type categoryComparator struct {
	*Categories
	sums []int32 // by code; zero between calls
}

func (g *categoryComparator) Compare(dst []float32, u int32, others []int32) []float32 {
	for _, v := range others {
		dst = append(dst, float32(csr.One(g.Codes[v] == g.Codes[u])))
	}
	return dst
}

func (g *categoryComparator) CompareMeans(a, b []WeightedNode) float32 {
	if g.sums == nil {
		g.sums = make([]int32, len(g.Sizes))
	}
	aa, ab := g.products(a, b)
	bb, _ := g.products(b, nil)
	return cosine(ab, aa, bb)
}

// products returns a·a and a·b.
func (g *categoryComparator) products(a, b []WeightedNode) (aa, ab int64) {
	for _, p := range a {
		g.sums[g.Codes[p.Node]] += p.Weight
	}
	for _, p := range b {
		ab += int64(g.sums[g.Codes[p.Node]]) * int64(p.Weight)
	}
	for _, p := range a {
		sum := &g.sums[g.Codes[p.Node]]
		aa, *sum = aa+int64(*sum)*int64(*sum), 0
	}
	return aa, ab
}

func cosine(ab, aa, bb int64) float32 {
	if ab <= 0 {
		return 0
	}
	return float32(float64(ab) / math.Sqrt(float64(aa)*float64(bb)))
}
