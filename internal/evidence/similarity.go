package evidence

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// similarity compares the ends in one attribute, with each other and with each other's
// neighbours. Only the latter is possible where two sides have different columns.
func similarity(t *table, attr nodeAttribute) family {
	f := family{name: attr.Name(), explain: attr.explain}
	f.pair, f.end = similarityColumns(attr.Spec)
	f.start = func() (fill, fill) {
		c := &similarityFiller{table: t, nodeAttribute: attr}
		c.comparator, c.wide = attr.NewComparator(), attr.NewComparator()
		return func(at *visit, out []float32) {
				for i, column := range f.pair {
					out[i] = c.ofPair(at, column.name)
				}
			}, func(at *visit, out []float32) {
				c.compareNeighbours(at)
				for i, column := range f.end {
					out[i] = c.ofEnd(at, column.name)
				}
			}
	}
	return f
}

func similarityColumns(s *attribute.Spec) (pair, end []column) {
	const rareMatch = 1e-3 // a larger category could be identified by its size
	add := func(list *[]column, wanted bool, noise noiseScale, name string) {
		if wanted {
			*list = append(*list, column{name, noise})
		}
	}
	full, number := !s.Brief, s.Single(csr.Numbers)
	rich := s.Kind == attribute.Terms || s.Kind == attribute.Direction
	add(&pair, s.Gaps, nil, "known")
	add(&pair, s.Shared(), nil, "ends")
	add(&pair, s.Shared() && full && number, nil, "difference")
	add(&pair, s.Shared() && s.Kind == attribute.Category && s.Chance < rareMatch, nil, "rarity")
	add(&pair, full, nil, "one hop")
	add(&pair, full && rich, nil, "two hops")
	add(&end, number || full && rich, valueNoise, "own")
	add(&end, true, overlapNoise, "mean")
	add(&end, full && s.Kind != attribute.Category, overlapNoise, "best")
	add(&end, full && s.Kind == attribute.Category, overlapNoise, "reach")
	add(&end, full && s.Shared(), overlapNoise, "loyalty")
	return pair, end
}

// Trees could identify a node by its exact value.
func valueNoise(float32) float32 { return 0.1 }

// similarityFiller fills the columns of one attribute for one goroutine.
type similarityFiller struct {
	*table
	nodeAttribute
	comparator, wide attribute.Comparator // wide is for two hops, since each caches its last mean
	neighbours       []int32              // of the visited end, that have values
	further          []int32
	found            []float32 // their similarity to the other end
	parts            [2][]attribute.WeightedNode
}

func (c *similarityFiller) ofPair(at *visit, column string) float32 {
	both := c.Has(at.u) && c.Has(at.v)
	switch {
	case column == "known":
		return float32(csr.One(c.Has(at.u)) + csr.One(c.Has(at.v)))
	case column == "ends" && both:
		c.further = append(c.further[:0], at.v)
		c.found = c.comparator.Compare(c.found[:0], at.u, c.further)
		return c.found[0]
	case column == "ends":
		return c.Usual
	case column == "rarity" && both:
		return c.ofPair(at, "ends") / c.Own(at.u)
	case column == "rarity":
		return 0
	case column == "difference" && both:
		return softsign(c.Own(at.u) - c.Own(at.v))
	case column == "difference":
		return softsign(0)
	}
	for end, p := range [2]csr.Pair{{U: at.u, V: at.v}, {U: at.v, V: at.u}} {
		c.setNeighbourhood(end, p, column == "two hops")
		if len(c.parts[end]) == 0 {
			return c.Usual
		}
	}
	if column == "two hops" {
		return c.wide.CompareMeans(c.parts[0], c.parts[1])
	}
	return c.comparator.CompareMeans(c.parts[0], c.parts[1])
}

// softsign maps all numbers into (0, 2), in order.
func softsign(x float32) float32 { return 1 + x/(1+max(x, -x)) }

// setNeighbourhood sets parts[end] to p.U and a sample of the nodes within a hop or two of it, but never p.V.
func (c *similarityFiller) setNeighbourhood(end int, p csr.Pair, twoHops bool) {
	const whole, firstHop, bothHops = 720, 12, 5
	parts := c.parts[end][:0]
	add := func(u int32, weight int) {
		if c.Has(u) {
			parts = append(parts, attribute.WeightedNode{Node: u, Weight: int32(weight)})
		}
	}
	limit := firstHop
	if twoHops {
		limit = bothHops
	}
	c.neighbours = c.neighbours[:0]
	if !c.isCold(p.U, p.V) {
		c.neighbours = c.skeleton.appendSample(c.neighbours, p.U, false, p, limit)
	}
	add(p.U, whole/min(len(c.neighbours)+1, 3))
	for _, a := range c.neighbours {
		add(a, whole/(len(c.neighbours)+1))
		if twoHops {
			c.further = c.skeleton.appendSample(c.further[:0], a, false, p, limit)
			for _, b := range c.further {
				add(b, whole/(len(c.neighbours)+1)*2/(len(c.further)+1))
			}
		}
	}
	c.parts[end] = parts
}

// sampleSize is how many of an end's neighbours are compared.
func (attr nodeAttribute) sampleSize() int {
	switch {
	case attr.Kind == attribute.Terms || attr.Kind == attribute.Direction:
		return 16 >> csr.One(attr.Brief)
	case attr.Brief:
		return 24
	case attr.Kind == attribute.Category:
		return maxSampleSize
	}
	return maxSampleSize / 2
}

// compareNeighbours compares the visited end's neighbours with the other end.
func (c *similarityFiller) compareNeighbours(at *visit) {
	c.neighbours, c.found = c.neighbours[:0], c.found[:0]
	if !c.isCold(at.u, at.v) && (!c.net.TwoSided() || c.Sides[csr.One(!at.second)]) {
		pair := csr.Pair{U: at.u, V: at.v}
		c.neighbours = c.relation.appendSample(c.neighbours, at.u, at.second, pair, c.sampleSize())
	}
	if !c.Complete {
		c.neighbours = slices.DeleteFunc(c.neighbours, c.lacks)
	}
	if c.Has(at.v) {
		c.found = c.comparator.Compare(c.found, at.v, c.neighbours)
	}
}

func (c *similarityFiller) ofEnd(at *visit, column string) float32 {
	switch {
	case column == "own" && !c.Has(at.u):
		return float32(csr.One(c.Kind == attribute.Point))
	case column == "own" && c.Kind == attribute.Point:
		return softsign(c.Own(at.u))
	case column == "own":
		return c.Own(at.u)
	case column == "loyalty": // the last column, so found can be reused
		c.found = c.found[:0]
		if c.Has(at.u) {
			c.found = c.comparator.Compare(c.found, at.u, c.neighbours)
		}
	}
	switch {
	case len(c.found) == 0 && column == "reach":
		return 0
	case len(c.neighbours) == 0:
		return c.Chance
	case len(c.found) == 0:
		return c.Usual
	case column == "best":
		return slices.Max(c.found)
	}
	total := 0.0
	for _, x := range c.found {
		total += float64(x)
	}
	if column == "reach" { // the share of the other end's category that this end is linked to
		total = (total*float64(c.otherLinks(at))/float64(len(c.found)) + 0.1) / float64(c.Own(at.v)+1)
		return float32(total)
	}
	return float32(total / float64(len(c.found)))
}

func (attr nodeAttribute) explain(t explainer) string {
	ends := [2]int32{t.endpoints[0].u, t.endpoints[1].u}
	var parts []string
	for end, u := range ends {
		if attr.Sides[end] && !attr.Has(u) {
			parts = append(parts, t.names[end]+" has no value")
		}
	}
	if attr.Shared() && len(parts) == 0 {
		parts = append(parts, attr.explainEnds(t, ends))
	}
	// Mention only the end whose neighbours are more like the other end.
	best, most := "", float32(-1)
	for end, u := range ends {
		c := similarityFiller{table: t.table, nodeAttribute: attr, comparator: attr.NewComparator()}
		c.compareNeighbours(&visit{u: u, v: ends[1-end], second: end == 1})
		if len(c.found) > 0 && t.end(end, "mean") > most {
			best, most = c.explainNeighbours(t, end), t.end(end, "mean")
		}
	}
	if best != "" {
		parts = append(parts, best)
	} else if len(parts) == 0 {
		parts = append(parts, "there are no neighbours with values to compare")
	}
	return diag.Escape(attr.Name()) + ": " + strings.Join(parts, "; ")
}

func (c *similarityFiller) explainNeighbours(t explainer, end int) string {
	other := t.endpoints[1-end].u
	if categories, ok := c.Values.(*attribute.Categories); ok {
		return fmt.Sprintf("%.0f%% of the %sneighbours of %s have %q",
			100*t.end(end, "mean"), t.other, t.names[end], categories.Names[categories.Codes[other]])
	}
	closest := c.neighbours[slices.Index(c.found, slices.Max(c.found))]
	return fmt.Sprintf("%s is linked to %s, and %[2]s and %s %s",
		t.names[end], t.mention(closest), t.names[1-end], c.explainPair(t, closest, other))
}

func (attr nodeAttribute) explainEnds(t explainer, ends [2]int32) string {
	categories, ok := attr.Values.(*attribute.Categories)
	if !ok {
		return "they " + attr.explainPair(t, ends[0], ends[1])
	}
	a, b := categories.Codes[ends[0]], categories.Codes[ends[1]]
	if a == b {
		others := count(float32(categories.Sizes[a]-2), "other node")
		return fmt.Sprintf("both have %q, like %s", categories.Names[a], others)
	}
	return fmt.Sprintf("%s has %q and %s has %q", t.names[0], categories.Names[a], t.names[1], categories.Names[b])
}

// explainPair says how two nodes with values compare, with them as its subject.
func (attr nodeAttribute) explainPair(t explainer, u, v int32) string {
	column := attr.Columns[0].In(t.net.Table())
	switch values := attr.Values.(type) {
	case *attribute.TermSets:
		text := fmt.Sprintf("are %.0f%% alike", 100*values.NewComparator().Compare(nil, u, []int32{v})[0])
		if attr.Single(csr.Text) {
			if words := values.SharedWords(column, u, v); len(words) > 0 {
				text += fmt.Sprintf(" (sharing %s)", strings.Join(words[:min(len(words), 3)], ", "))
			}
		}
		return text
	case *attribute.Points:
		switch distance := float64(values.Distance(u, v)); {
		case attr.Single(csr.Numbers):
			return fmt.Sprintf("have %.6g and %.6g", column.Numbers[u], column.Numbers[v])
		case attr.Kind == attribute.Place:
			const earthRadius = 6371
			return fmt.Sprintf("are %.1f km apart", 2*earthRadius*math.Asin(min(distance/2, 1)))
		case attr.Kind == attribute.Direction:
			return fmt.Sprintf("are %.0f%% alike", 100*max(1-distance*distance/2, 0))
		default:
			return fmt.Sprintf("differ %.2g times as much as related nodes usually do", distance/float64(attr.Near))
		}
	}
	panic("evidence: categories have words of their own")
}
