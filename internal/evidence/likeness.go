package evidence

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
)

// likeness is how alike the ends are in one attribute, and how alike each is to the
// other's neighbours, which is all there is where two sides have different columns.
func likeness(t *table, tr trait) family {
	f := family{name: tr.Name(), words: tr.words}
	f.pair, f.end = likenessColumns(tr.Spec)
	f.start = func() (fill, fill) {
		c := &comparer{table: t, trait: tr, gauge: tr.NewGauge(), wide: tr.NewGauge()}
		return func(at *visit, out []float32) {
				for i, column := range f.pair {
					out[i] = c.ofPair(at, column.name)
				}
			}, func(at *visit, out []float32) {
				c.meet(at)
				for i, column := range f.end {
					out[i] = c.ofEnd(at, column.name)
				}
			}
	}
	return f
}

func likenessColumns(s *attribute.Spec) (pair, end []column) {
	const rareMatch = 1e-3 // the size of a larger category would name it
	add := func(list *[]column, wanted bool, b blur, name string) {
		if wanted {
			*list = append(*list, column{name: name, blur: b})
		}
	}
	full, number, rich := !s.Brief, s.Single(csr.Numbers), s.Kind == attribute.Terms || s.Kind == attribute.Direction
	add(&pair, s.Gaps, nil, "known")
	add(&pair, s.Shared(), nil, "ends")
	add(&pair, s.Shared() && full && number, nil, "difference")
	add(&pair, s.Shared() && s.Kind == attribute.Category && s.Chance < rareMatch, nil, "rarity")
	add(&pair, full, nil, "one hop")
	add(&pair, full && rich, nil, "two hops")
	add(&end, number || full && rich, blurValue, "own")
	add(&end, true, blurOverlap, "mean")
	add(&end, full && s.Kind != attribute.Category, blurOverlap, "best")
	add(&end, full && s.Kind == attribute.Category, blurOverlap, "reach")
	add(&end, full && s.Shared(), blurOverlap, "loyalty")
	return pair, end
}

// A node's own value would name it.
func blurValue(float32) float32 { return 0.1 }

// comparer fills the columns of one attribute for one goroutine.
type comparer struct {
	*table
	trait
	gauge, wide attribute.Gauge // the second blends two hops; each remembers its last blend
	neighbours  []int32         // of the visited end, that have values
	further     []int32
	found       []float32 // their likeness to the other end
	parts       [2][]attribute.Part
}

func (c *comparer) ofPair(at *visit, column string) float32 {
	both := c.Has(at.u) && c.Has(at.v)
	switch {
	case column == "known":
		return float32(csr.One(c.Has(at.u)) + csr.One(c.Has(at.v)))
	case column == "ends" && both:
		c.further = append(c.further[:0], at.v)
		c.found = c.gauge.Compare(c.found[:0], at.u, c.further)
		return c.found[0]
	case column == "ends":
		return c.Usual
	case column == "rarity" && both:
		return c.ofPair(at, "ends") / c.Own(at.u)
	case column == "rarity":
		return 0
	case column == "difference" && both:
		return squeeze(c.Own(at.u) - c.Own(at.v))
	case column == "difference":
		return squeeze(0)
	}
	for end, p := range [2]csr.Pair{{U: at.u, V: at.v}, {U: at.v, V: at.u}} {
		if c.parts[end] = c.surround(c.parts[end][:0], p, column == "two hops"); len(c.parts[end]) == 0 {
			return c.Usual
		}
	}
	if column == "two hops" {
		return c.wide.Blend(c.parts[0], c.parts[1])
	}
	return c.gauge.Blend(c.parts[0], c.parts[1])
}

// squeeze maps all numbers into (0, 2), in order.
func squeeze(x float32) float32 { return 1 + x/(1+max(x, -x)) }

// surround appends p.U and the nodes within a hop or two of it, but never p.V.
func (c *comparer) surround(parts []attribute.Part, p csr.Pair, twoHops bool) []attribute.Part {
	const whole, firstHop, bothHops = 720, 12, 5
	add := func(u int32, weight int) {
		if c.Has(u) {
			parts = append(parts, attribute.Part{Node: u, Weight: int32(weight)})
		}
	}
	limit := firstHop
	if twoHops {
		limit = bothHops
	}
	c.neighbours = c.neighbours[:0]
	if !c.stripped(p.U, p.V) {
		c.neighbours = c.around.of(c.neighbours, p.U, false, p, limit)
	}
	add(p.U, whole/min(len(c.neighbours)+1, 3))
	for _, a := range c.neighbours {
		if add(a, whole/(len(c.neighbours)+1)); twoHops {
			c.further = c.around.of(c.further[:0], a, false, p, limit)
			for _, b := range c.further {
				add(b, whole/(len(c.neighbours)+1)*2/(len(c.further)+1))
			}
		}
	}
	return parts
}

// handful is how many of an end's neighbours are compared.
func (tr trait) handful() int {
	switch {
	case tr.Kind == attribute.Terms || tr.Kind == attribute.Direction:
		return 16 >> csr.One(tr.Brief)
	case tr.Brief:
		return 24
	case tr.Kind == attribute.Category:
		return largestHandful
	}
	return largestHandful / 2
}

// meet compares the visited end's neighbours with the other end.
func (c *comparer) meet(at *visit) {
	c.neighbours, c.found = c.neighbours[:0], c.found[:0]
	if !c.stripped(at.u, at.v) && (!c.net.TwoSided() || c.Sides[csr.One(!at.second)]) {
		c.neighbours = c.along.of(c.neighbours, at.u, at.second, csr.Pair{U: at.u, V: at.v}, c.handful())
	}
	if !c.Complete {
		c.neighbours = slices.DeleteFunc(c.neighbours, func(a int32) bool { return !c.Has(a) })
	}
	if c.Has(at.v) {
		c.found = c.gauge.Compare(c.found, at.v, c.neighbours)
	}
}

func (c *comparer) ofEnd(at *visit, column string) float32 {
	switch {
	case column == "own" && !c.Has(at.u):
		return float32(csr.One(c.Kind == attribute.Point))
	case column == "own" && c.Kind == attribute.Point:
		return squeeze(c.Own(at.u))
	case column == "own":
		return c.Own(at.u)
	case column == "loyalty": // the last, so that found is free
		if c.found = c.found[:0]; c.Has(at.u) {
			c.found = c.gauge.Compare(c.found, at.u, c.neighbours)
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
		total = (total*float64(c.linksAlong(at))/float64(len(c.found)) + 0.1) / float64(c.Own(at.v)+1)
		return float32(total)
	}
	return float32(total / float64(len(c.found)))
}

func (tr trait) words(t telling) string {
	ends := [2]int32{t.stops[0].u, t.stops[1].u}
	var parts []string
	for end, u := range ends {
		if tr.Sides[end] && !tr.Has(u) {
			parts = append(parts, t.names[end]+" has no value")
		}
	}
	if tr.Shared() && len(parts) == 0 {
		parts = append(parts, tr.compared(t, ends))
	}
	// Of the two ends' neighbours, those that say more.
	told, most := "", float32(-1)
	for end, u := range ends {
		c := comparer{table: t.table, trait: tr, gauge: tr.NewGauge()}
		if c.meet(&visit{u: u, v: ends[1-end], second: end == 1}); len(c.found) > 0 && t.end(end, "mean") > most {
			told, most = c.toldOfNeighbours(t, end), t.end(end, "mean")
		}
	}
	if told != "" {
		parts = append(parts, told)
	} else if len(parts) == 0 {
		parts = append(parts, "there are no neighbours with values to compare")
	}
	return tr.Name() + ": " + strings.Join(parts, "; ")
}

func (c *comparer) toldOfNeighbours(t telling, end int) string {
	if categories, ok := c.Values.(*attribute.Categories); ok {
		return fmt.Sprintf("%.0f%% of the %sneighbours of %s have %q", 100*t.end(end, "mean"), t.other, t.names[end], categories.Names[categories.Codes[t.stops[1-end].u]])
	}
	closest := c.neighbours[slices.Index(c.found, slices.Max(c.found))]
	return fmt.Sprintf("%s is linked to %s, and %s and %s %s", t.names[end], t.mention(closest), t.mention(closest), t.names[1-end], c.relation(t, closest, t.stops[1-end].u))
}

func (tr trait) compared(t telling, ends [2]int32) string {
	categories, ok := tr.Values.(*attribute.Categories)
	if !ok {
		return "they " + tr.relation(t, ends[0], ends[1])
	}
	a, b := categories.Codes[ends[0]], categories.Codes[ends[1]]
	if a == b {
		return fmt.Sprintf("both have %q, like %s", categories.Names[a], count(float32(categories.Sizes[a]-2), "other node"))
	}
	return fmt.Sprintf("%s has %q and %s has %q", t.names[0], categories.Names[a], t.names[1], categories.Names[b])
}

// relation says how two nodes with values compare, with them as its subject.
func (tr trait) relation(t telling, u, v int32) string {
	column := tr.Columns[0].In(t.net.Table())
	switch values := tr.Values.(type) {
	case *attribute.TermSets:
		text := fmt.Sprintf("are %.0f%% alike", 100*values.NewGauge().Compare(nil, u, []int32{v})[0])
		if tr.Single(csr.Text) {
			if words := values.SharedWords(column, u, v); len(words) > 0 {
				text += fmt.Sprintf(" (sharing %s)", strings.Join(words[:min(len(words), 3)], ", "))
			}
		}
		return text
	case *attribute.Points:
		switch distance := float64(values.Distance(u, v)); {
		case tr.Single(csr.Numbers):
			return fmt.Sprintf("have %.6g and %.6g", column.Numbers[u], column.Numbers[v])
		case tr.Kind == attribute.Place:
			const earthRadius = 6371
			return fmt.Sprintf("are %.1f km apart", 2*earthRadius*math.Asin(min(distance/2, 1)))
		case tr.Kind == attribute.Direction:
			return fmt.Sprintf("have a cosine of %.2f", 1-distance*distance/2)
		default:
			return fmt.Sprintf("differ %.2g times as much as related nodes usually do", distance/float64(tr.Near))
		}
	}
	panic("evidence: categories have words of their own")
}
