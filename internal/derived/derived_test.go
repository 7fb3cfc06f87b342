package derived_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/derived"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func byNode[T any](g *gravlink.Graph, value func(u int64) T) (list []T) {
	for u := range g.NodeIDs() {
		list = append(list, value(u))
	}
	return list
}

func numbers(g *gravlink.Graph, name string, value func(u int64) float64) gravlink.Column {
	return gravlink.NumberColumn(name, byNode(g, value))
}

func partners(g *gravlink.Graph, u int64, most int) (names []string) {
	for nodes := g.From(u); nodes.Next() && len(names) < most; {
		names = append(names, g.Name(nodes.Node().ID()))
	}
	return names
}

func kept(g *gravlink.Graph, columns ...gravlink.Column) (names []string) {
	with, _, err := g.WithTable(gravlink.Table{Columns: columns})
	for _, c := range derived.WithoutColumns(par.Job{},
		(*csr.Network)(graphtest.Must(with, err)).Flat()).Table().Columns {
		names = append(names, c.Name)
	}
	return names
}

func TestColumnsFromTheLinksAreLeftOut(t *testing.T) {
	for name, g := range map[string]*gravlink.Graph{
		"clustered": graphtest.Clustered(300, 2, 1), "sparse": graphtest.Random(300, 500, 1),
	} {
		paths, class, piece := path.DijkstraAllPaths(g), map[int64]int{}, map[int64]int{}
		for i, nodes := range community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities() {
			for _, node := range nodes {
				class[node.ID()] = i
			}
		}
		for i, nodes := range topo.ConnectedComponents(g) {
			for _, node := range nodes {
				piece[node.ID()] = i
			}
		}
		var eigen mat.EigenSym
		var vectors mat.Dense
		eigen.Factorize(g.Adjacency(), true)
		eigen.VectorsTo(&vectors)
		n, random := g.NumNodes(), rand.New(rand.NewPCG(1, 1))
		columns := []gravlink.Column{
			numbers(g, "degree", func(u int64) float64 { return float64(g.Degree(u)) }),
			numbers(g, "size", func(u int64) float64 { return 10 - math.Log1p(float64(g.Degree(u))) }),
			numbers(g, "class", func(u int64) float64 { return float64(class[u]) }),
			gravlink.CategoryColumn("group", byNode(g, func(u int64) string { return fmt.Sprint("g", class[u]) })),
			gravlink.CategoryColumn("tier", byNode(g, func(u int64) string {
				return fmt.Sprint(min(g.Degree(u)/3, 2))
			})),
			numbers(g, "spend", func(u int64) (total float64) {
				for range g.Degree(u) {
					total += math.Exp(0.6 * random.NormFloat64())
				}
				return total
			}),
			gravlink.CategoryColumn("contact", byNode(g, func(u int64) string {
				return strings.Join(partners(g, u, 1), "")
			})),
			gravlink.TextColumn("friends", byNode(g, func(u int64) string {
				return strings.Join(partners(g, u, 9), "; ")
			})),
			gravlink.FeatureColumn("spectral", vectors.Slice(0, n, n-12, n)),
		}
		if name == "sparse" {
			columns = append(columns, numbers(g, "component", func(u int64) float64 { return float64(piece[u]) }))
		}
		for name, measure := range map[string]map[int64]float64{
			"betweenness": network.Betweenness(g), "harmonic": network.Harmonic(g, paths),
			"eccentricity": network.Eccentricity(g, paths), "pagerank": network.PageRank(g.DirectedView(), 0.85, 1e-6),
		} {
			columns = append(columns, numbers(g, name, func(u int64) float64 { return measure[u] }))
		}
		if names := kept(g, columns...); names != nil {
			t.Errorf("%s: %q are kept", name, names)
		}
	}
}

func TestColumnsFromALogAreLeftOut(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Directed | gravlink.Timed}
	idle, sent := map[int64]float64{}, map[int64]float64{}
	generate.Log(300, 5000, 1, func(u, v int64, time float64) {
		b.AddLinkWith(u, v, gravlink.Values{Time: time})
		idle[u], sent[u] = math.Floor((5000-time)/24), sent[u]+1
	})
	g := graphtest.Must(b.Graph())
	if names := kept(g, numbers(g, "idle", func(u int64) float64 { return idle[u] }),
		numbers(g, "sent", func(u int64) float64 { return sent[u] })); names != nil {
		t.Errorf("%q are kept", names)
	}
}

func TestALayoutIsLeftOut(t *testing.T) {
	g, random := graphtest.Clustered(400, 3, 1), rand.New(rand.NewPCG(1, 1))
	at := byNode(g, func(int64) complex128 { return complex(random.NormFloat64(), random.NormFloat64()) })
	for heat := 1.0; heat > 0.01; heat *= 0.97 { // Fruchterman and Reingold's method
		for u := range at {
			var force complex128
			for v := range at {
				gap := at[u] - at[v]
				length := complex(math.Hypot(real(gap), imag(gap))+1e-9, 0)
				if force += gap / (length * length); g.HasLink(int64(u), int64(v)) {
					force -= gap * length
				}
			}
			at[u] += force * complex(heat/math.Hypot(real(force), imag(force)), 0)
		}
	}
	if names := kept(g, numbers(g, "x", func(u int64) float64 { return real(at[u]) }),
		numbers(g, "y", func(u int64) float64 { return imag(at[u]) })); names != nil {
		t.Errorf("%q are kept", names)
	}
}

func TestRealAttributesAreKept(t *testing.T) {
	const n = 900
	random := rand.New(rand.NewPCG(1, 1))
	var x, y, fitness [n]float64
	for u := range n {
		x[u], y[u], fitness[u] = 30*random.Float64(), 30*random.Float64(), math.Exp(random.NormFloat64()/2)
	}
	for name, c := range map[string]struct {
		chance  func(u, v int) float64
		columns []func(u int64) float64
	}{
		"groups": {
			func(u, v int) float64 { return 0.001 + 0.08*float64(csr.One(u%20 == v%20)) },
			[]func(int64) float64{func(u int64) float64 { return float64(u % 20) }},
		},
		"popularity": {
			func(u, v int) float64 { return fitness[u] * fitness[v] / 150 },
			[]func(int64) float64{func(u int64) float64 { return fitness[u] }},
		},
		"positions": {
			func(u, v int) float64 { return math.Exp(-math.Hypot(x[u]-x[v], y[u]-y[v])) },
			[]func(int64) float64{func(u int64) float64 { return x[u] }, func(u int64) float64 { return y[u] }},
		},
		"streets": {
			func(u, v int) float64 { return 0.9 * float64(csr.One(u-v == 30 || u-v == 1 && u%30 > 0)) },
			[]func(int64) float64{
				func(u int64) float64 { return float64(u%30) + x[u]/300 }, func(u int64) float64 {
					return float64(u/30) + y[u]/300
				},
			},
		},
	} {
		var b gravlink.Builder
		for u := range n {
			for v := range u {
				if random.Float64() < c.chance(u, v) {
					b.AddLink(int64(u), int64(v))
				}
			}
		}
		g := graphtest.Must(b.Graph())
		columns := []gravlink.Column{gravlink.CategoryColumn("coin", byNode(g, func(int64) string {
			return fmt.Sprint(random.IntN(2))
		}))}
		for i, value := range c.columns {
			columns = append(columns, numbers(g, fmt.Sprint(i), value))
		}
		if names := kept(g, columns...); len(names) != len(columns) {
			t.Errorf("%s: only %q are kept", name, names)
		}
	}
}

func TestWeightsThatDependOnEachOther(t *testing.T) {
	type row struct {
		u, v  int64
		count float64
	}
	var rows []row
	var made, received, squares [600]float64
	random := rand.New(rand.NewPCG(1, 1))
	generate.Uniform(600, 4000, 1, func(u, v int64) {
		if count := float64(1 + random.IntN(9)); u != v {
			rows = append(rows, row{u, v, count})
			made[u], received[v], squares[u] = made[u]+count, received[v]+count, squares[u]+count*count
		}
	})
	for name, weight := range map[string]func(r row) float64{
		"counts":           func(r row) float64 { return r.count },
		"by a node's size": func(r row) float64 { return r.count * float64(1+r.u%7) },
		"shares":           func(r row) float64 { return r.count / made[r.u] },
		"percents":         func(r row) float64 { return math.Round(100 * r.count / made[r.u]) },
		"of the target":    func(r row) float64 { return r.count / received[r.v] },
		"of unit length":   func(r row) float64 { return r.count / math.Sqrt(squares[r.u]) },
	} {
		for _, layers := range []gravlink.Layers{gravlink.Directed, gravlink.TwoSided} {
			for _, hidden := range []int{0, 400} {
				b := gravlink.Builder{Layers: layers | gravlink.Weighted}
				for _, r := range rows[hidden:] {
					b.AddLinkWith(r.u, r.v, gravlink.Values{Weight: weight(r)})
				}
				want := !slices.Contains([]string{"counts", "by a node's size"}, name)
				if got := derived.Weights(par.Job{}, (*csr.Network)(graphtest.Must(b.Graph())).Flat()); got != want {
					t.Errorf("%s, with layers %v and %d hidden: %v", name, layers, hidden, got)
				}
			}
		}
	}
}
