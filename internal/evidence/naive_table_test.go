package evidence

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/pairs"
)

// checkColumns compares columns, found by the ends of their names, for each unlinked pair of a small network.
func checkColumns(t *rapid.T, naive func(s *Source, p csr.Pair) map[string]float64) {
	net, settings := withAttributes(reweighed((*csr.Network)(graphtest.Draw(t, 12).Graph()).Flat(), 1, "lone")),
		unlimited
	settings.Table, settings.WeightUnit = everyAttribute(), 1.5
	s := newSource(net, settings)
	for _, p := range somePairs(t, net, 100) {
		if p = s.Ends(p); s.space.Linked(p.U, p.V) {
			continue
		}
		row := describe(s, p).Row(0)
		for name, want := range naive(s, p) {
			got := row[slices.IndexFunc(s.Columns(), func(column string) bool {
				return strings.HasSuffix(column, name)
			})]
			if !(math.Abs(float64(got)-want) <= 1e-3*want+1e-9) {
				t.Fatalf("%s of %v is %v, want %v", name, p, got, want)
			}
		}
	}
}

func TestWeightedPathsAreAsDefined(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkColumns(t, func(s *Source, p csr.Pair) map[string]float64 {
			n := int32(len(s.keys))
			w := func(a, b int32) float64 { return float64(s.scaled(float64(s.net.Weight(a, b)))) }
			strength := func(a int32) (total float64) {
				for b := range n {
					total += w(a, b)
				}
				return max(total, 1e-30)
			}
			var resource, shared, best, walk float64
			for a := range n {
				resource, shared = resource+w(p.U, a)*w(a, p.V)/strength(a), shared+min(w(p.U, a), w(a, p.V))
				best = max(best, min(w(p.U, a), w(a, p.V)))
				for b := range n {
					walk += w(p.U, a) * w(a, b) * w(b, p.V) / strength(a) / strength(b)
				}
			}
			su, sv := strength(p.U), strength(p.V)
			return map[string]float64{
				"strengths/first strength": su, "weighted two-hop paths/resource": resource,
				"weighted two-hop paths/best":          best,
				"weighted two-hop paths/overlap":       shared / (su + sv - shared),
				"weighted three-hop paths/first walk":  walk / math.Sqrt(su*sv),
				"weighted three-hop paths/second walk": walk / math.Sqrt(su*sv),
			}
		})
	})
}

func TestCategoriesAreAsDefined(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkColumns(t, func(s *Source, p csr.Pair) map[string]float64 {
			codes, m := s.Table.Attributes[0].Columns[0].In(s.net.Table()).Codes, s.table.encodings[0]
			a, b := codes[p.U], codes[p.V]
			if a < 0 || b < 0 {
				return map[string]float64{"1 colour/ends": 0.25, "links by colour/lift": 1}
			}
			var known, same, between, from, to, all, sizeA, sizeB float64
			one := func(b bool) float64 { return float64(csr.One(b)) }
			for x := range int32(len(codes)) {
				sizeA, sizeB = sizeA+one(codes[x] == a), sizeB+one(codes[x] == b)
				for _, y := range s.net.Skeleton().Neighbours(x) {
					known, same = known+one(x == p.U && codes[y] >= 0), same+one(x == p.U && codes[y] == b)
					if codes[x] >= 0 && codes[y] >= 0 && m.fold(x, y) != m.fold(p.U, p.V) {
						between, from, to, all = between+one(codes[x] == a && codes[y] == b), from+one(codes[x] == a),
							to+one(codes[y] == b), all+1
					}
				}
			}
			want := map[string]float64{
				"1 colour/ends": one(a == b), "1 colour/rarity": one(a == b) / sizeA,
				"links by colour/density": between / 0.75 / sizeA / sizeB,
				"links by colour/lift":    (between + 1) / (from*to/max(all, 1) + 1),
			}
			if known > 0 {
				want["1 colour/first mean"] = same / known
			}
			return want
		})
	})
}

// The odds that are learned rest on this.
func TestAlikePairsAreDrawnAsOftenAsTheirWeightSays(t *testing.T) {
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided} {
		b := gravlink.Builder{Layers: layers}
		for u, v := range graphtest.Random(24, 70, 1).Links() {
			b.AddLink(u, v)
		}
		net, settings := withAttributes(graphtest.Must(b.Graph())), unlimited
		settings.Table = everyAttribute()
		const rate = 3000
		alike, space, drawn := newSource(net, settings).NewAlike(), pairs.Of(net), map[csr.Pair]float64{}
		for u := range int32(net.Skeleton().Nodes()) {
			for i := range int(rate * alike.Starts(u)) {
				if v := alike.Draw(u, keyed.Hash(u).With(uint64(i)<<8)); v >= 0 && space.Possible(u, v) {
					drawn[space.Canonical(u, v)]++
				}
			}
		}
		for _, p := range possiblePairs(net) {
			if want := rate * alike.Weight(p); !net.Skeleton().Linked(p.U, p.V) &&
				math.Abs(drawn[p]-want) > 4.5*math.Sqrt(want) {
				t.Errorf("layers %v: %v was drawn %v times, want about %.1f", layers, p, drawn[p], want)
			}
		}
	}
}
