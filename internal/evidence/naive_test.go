package evidence

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/pairs"
)

// naiveEnd works out columns of end u from their definitions, for an unlinked pair.
func naiveEnd(m graphtest.Matrix, u, v int) map[string]float64 {
	x, du := map[string]float64{"degrees/degree": m.Degree(u), "three-hop paths/walk": 0, "look-alikes/best": 0},
		m.Degree(u)
	var cast, all [2]float64
	for b := range m {
		c, r := float64(len(m.Common(u, b))), 0.0
		if b == u || b == v || c == 0 {
			continue
		}
		for _, a := range m.Common(u, b) {
			r += 1 / m.Degree(a)
		}
		cosine := c * c / (du * m.Degree(b))
		if du >= 12 && c < 2 {
			cosine = 0
		}
		all[0], all[1] = all[0]+cosine, all[1]+cosine*cosine
		if x["surroundings/squares"] += c * (c - 1) / max(du*(du-1), 1); m[u][b] {
			x["surroundings/clustering"] += c / (du * (du - 1))
		} else {
			x["surroundings/reach"]++
			x["surroundings/openness"] += r / du
		}
		if m[v][b] {
			cast[0], cast[1] = cast[0]+cosine, cast[1]+cosine*cosine
			x["three-hop paths/walk"] += r / m.Degree(b)
			x["three-hop paths/cosines"] += c / math.Sqrt(m.Degree(b))
			x["three-hop paths/resource"] += r / m.Degree(v)
			x["look-alikes/mean"] += c / (du + m.Degree(b) - c) / m.Degree(v)
			x["look-alikes/best"] = max(x["look-alikes/best"], c/(du+m.Degree(b)-c))
			x["look-alikes/best resource"] = max(x["look-alikes/best resource"], r)
		}
	}
	if cast[0] > 0 {
		x["look-alikes/vote"], x["look-alikes/sharp vote"] = cast[0]/all[0], cast[1]/all[1]
	}
	for _, a := range m.Neighbours(u) {
		x["degrees/mean neighbour"] += m.Degree(a) / du
	}
	return x
}

// walkWeight returns d(u)·π(u→v) for a walk of so many steps.
func walkWeight(m graphtest.Matrix, u, v, steps int) float64 {
	p := make([]float64, len(m))
	for p[u] = m.Degree(u); steps > 0; steps-- {
		next := make([]float64, len(m))
		for a := range m {
			for _, b := range m.Neighbours(a) {
				next[b] += p[a] / m.Degree(a)
			}
		}
		p = next
	}
	return p[v]
}

func expect(t *rapid.T, s *Source, row []float32, name string, want float64) {
	if got := float64(row[slices.Index(s.Columns(), name)]); !(math.Abs(got-want) <= 1e-3*want+1e-5) {
		t.Fatalf("%s is %v, want %v", name, got, want)
	}
}

func TestColumnsMatchTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := graphtest.Draw(t, 25)
		net := (*csr.Network)(m.Graph()).Flat()
		list := possiblePairs(net)
		if len(list) == 0 {
			t.Skip("no pair")
		}
		s := newSource(net, unlimited)
		p := s.Ends(rapid.SampledFrom(list).Draw(t, "pair"))
		row, u, v := describe(s, p).Row(0), int(p.U), int(p.V)
		m.Set(u, v, false)
		for end, columns := range map[string]map[string]float64{"/first ": naiveEnd(m, u, v),
			"/second ": naiveEnd(m, v, u)} {
			for name, want := range columns {
				expect(t, s, row, strings.Replace(name, "/", end, 1), want)
			}
		}
		expect(t, s, row, "common neighbours/count", float64(len(m.Common(u, v))))
		expect(t, s, row, "common neighbours/resource", walkWeight(m, u, v, 2))
		expect(t, s, row, "walks/long", walkWeight(m, u, v, 4)+walkWeight(m, u, v, 5)+walkWeight(m, u, v, 6))
	})
}

func TestDirectedColumnsMatchTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNetwork(t)
		list := possiblePairs(net)
		if !net.Directed() || len(list) == 0 {
			return
		}
		s, p := newSource(net, unlimited), rapid.SampledFrom(list).Draw(t, "pair")
		link := func(a, b int32) float64 {
			return float64(csr.One(a != b && csr.Pair{U: a, V: b} != p && pairs.Of(net).Linked(a, b)))
		}
		want := map[string]float64{"reverse link/exists": link(p.V, p.U)}
		for a := range int32(net.Skeleton().Nodes()) {
			want["directed degrees/first degree"] += link(p.U, a)
			want["directed degrees/second degree"] += link(a, p.V)
			want["reverse link/first links the other way"] += link(a, p.U) * float64(csr.One(a != p.V))
			want["directed two-hop paths/onward"] += link(p.U, a) * link(a, p.V)
			want["directed two-hop paths/back"] += link(a, p.U) * link(p.V, a)
			want["directed two-hop paths/same target"] += link(p.U, a) * link(p.V, a)
			want["directed two-hop paths/same source"] += link(a, p.U) * link(a, p.V)
			for _, b := range net.Skeleton().Neighbours(a) {
				want["directed three-hop paths/count"] += link(p.U, a) * link(b, a) * link(b, p.V)
			}
		}
		row := describe(s, p).Row(0)
		for name, value := range want {
			expect(t, s, row, name, value)
		}
	})
}
