package attribute

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func withColumns(g *gravlink.Graph, columns ...gravlink.Column) (*csr.Network, []uint64) {
	with, _, err := g.WithTable(gravlink.Table{Columns: columns})
	net := (*csr.Network)(graphtest.Must(with, err)).Flat()
	return net, csr.PerNode(net.Skeleton(), par.Job{}, net.Key)
}

// prepared reads the columns of a table of n nodes as one attribute.
func prepared(spec Spec, n int, columns ...gravlink.Column) *Attribute {
	net, keys := withColumns(graphtest.Star(n-1), columns...)
	for i := range net.Table().Columns {
		spec.Columns = append(spec.Columns, refOf(&net.Table().Columns[i]))
	}
	return spec.Prepare(par.Job{}, net, keys)
}

func column[T any](n int, value func(u int) T) (list []T) {
	for u := range n {
		list = append(list, value(u))
	}
	return list
}

func TestWords(t *testing.T) {
	got := slices.Collect(words("Café, naïve-2 \xff東京タワー (हिन्दी) end"))
	if want := []string{"Café", "naïve", "2", "東", "京", "タ", "ワ", "ー", "हिन्दी", "end"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextsAreComparedByTheirCosine(t *testing.T) {
	vocabulary := []string{"a", "b", "c", "d", "e", "é"}
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 1, 6), 2, 10).Draw(t, "texts")
		n := len(texts)
		a := prepared(Spec{Kind: Terms}, n, gravlink.TextColumn("text", column(n, func(u int) string {
			return []func(string) string{strings.ToLower, strings.ToUpper}[u%2](strings.Join(texts[u], ", "))
		})))
		vectors := column(n, func(u int) []float64 {
			vector := column(len(vocabulary), func(j int) float64 {
				lack := func(text []string) bool { return !slices.Contains(text, vocabulary[j]) }
				frequency := len(slices.DeleteFunc(slices.Clone(texts), lack))
				return math.Sqrt(float64(strings.Count(strings.Join(texts[u], " "),
					vocabulary[j]))) * math.Log(float64(n+1)/float64(max(frequency, 1)))
			})
			return floats.ScaleTo(vector, 1/floats.Norm(vector, 2), vector)
		})
		comparator := a.NewComparator()
		for v := 1; v < n; v++ {
			mean := floats.AddScaledTo(make([]float64, len(vocabulary)), vectors[0], 2, vectors[v/2])
			// Words that only one text has are left out of a mean.
			shared := func(x []float64) []float64 {
				return column(len(x), func(j int) float64 {
					return x[j] * float64(csr.One(len(slices.DeleteFunc(slices.Clone(vectors), func(y []float64) bool {
						return y[j] == 0
					})) > 1))
				})
			}
			x, y := shared(mean), shared(vectors[v])
			want := floats.Dot(x, y) / max(floats.Norm(x, 2)*floats.Norm(y, 2), 1e-9)
			if got := comparator.CompareMeans([]WeightedNode{{0, 100}, {int32(v / 2), 200}},
				[]WeightedNode{{int32(v), 7}}); math.Abs(float64(got)-want) > 1e-2 {
				t.Fatalf("a mean is %v like text %d, want %v", got, v, want)
			}
			if got, want := a.NewComparator().Compare(nil, 0, []int32{int32(v)})[0],
				floats.Dot(vectors[0], vectors[v]); math.Abs(float64(got)-want) > 2e-3 {
				t.Fatalf("texts 0 and %d are %v alike, want %v", v, got, want)
			}
		}
	})
}

func TestPlacesMeetAcrossTheDateLine(t *testing.T) {
	a := prepared(Spec{Kind: Place, Near: 1}, 3, gravlink.NumberColumn("lat", []float64{0, 0, 5}),
		gravlink.NumberColumn("lon", []float64{179.5, -179.5, math.NaN()}))
	if got := a.Values.(*Points).Distance(0, 1); math.Abs(float64(got)-math.Pi/180) > 1e-5 || a.Has(2) {
		t.Errorf("the distance is %v, want one degree; half a place counts: %v", got, a.Has(2))
	}
}

func TestFinderFindsTheMostSimilar(t *testing.T) {
	const n, count, nearest, width = 3000, 150, 5, 32
	random := rand.New(rand.NewPCG(1, 1))
	normal := func(int) float64 { return random.NormFloat64() }
	centres, axes := column(100*width, normal), slices.Repeat([]Axis{{Spread: 10, Weight: 10}}, width)
	for name, a := range map[string]*Attribute{
		"categories": prepared(Spec{Kind: Category}, n, gravlink.CategoryColumn("c", column(n, func(u int) string {
			return fmt.Sprint(u % 70)
		}))),
		"points": prepared(Spec{Kind: Point, Axes: axes[:2], Near: 1}, n,
			gravlink.NumberColumn("x", column(n, normal)), gravlink.NumberColumn("y", column(n, normal))),
		"text": prepared(Spec{Kind: Terms}, n, gravlink.TextColumn("t", column(n, func(int) string {
			return fmt.Sprint(column(12, func(int) int { return random.IntN(1 + random.IntN(2000)) }))
		}))),
		"embeddings": prepared(Spec{Kind: Direction, Axes: axes, Near: 1}, n,
			gravlink.FeatureColumn("f", mat.NewDense(n, width, column(n*width, func(i int) float64 {
				return centres[i%len(centres)] + normal(0)/2
			})))),
	} {
		all, found := column(n, func(u int) int32 { return int32(u) }), 0
		for u := range int32(100) {
			similarity, candidates := a.NewComparator().Compare(nil, u, all), a.NewFinder()(nil, u, count)
			slices.SortFunc(all, func(v, w int32) int { return cmp.Compare(similarity[w], similarity[v]) })
			for _, v := range all[:1+nearest] {
				found += csr.One(v != u && slices.Contains(candidates, v))
			}
			slices.Sort(all)
		}
		if found < 80*nearest {
			t.Errorf("%s: the candidates hold %d of the %d most alike", name, found, 100*nearest)
		}
	}
}

func TestNoiseIsSeldomChosen(t *testing.T) {
	const n, trials = 300, 40
	chosen := 0
	for seed := range uint64(trials) {
		random := rand.New(rand.NewPCG(seed, 1))
		net, keys := withColumns(graphtest.Clustered(n, 3, seed),
			gravlink.CategoryColumn("few", column(n, func(int) string { return fmt.Sprint(random.IntN(3)) })),
			gravlink.CategoryColumn("many", column(n, func(int) string { return fmt.Sprint(random.IntN(n)) })),
			gravlink.NumberColumn("number", column(n, func(int) float64 { return math.Exp(3 * random.NormFloat64()) })),
			gravlink.TextColumn("text", column(n, func(int) string {
				return fmt.Sprint(column(5, func(int) int { return random.IntN(100) }))
			})),
			gravlink.FeatureColumn("features", mat.NewDense(n, 12, column(12*n, func(int) float64 {
				return random.Float64()
			}))))
		chosen += len(Choose(par.Job{}, net, keys))
	}
	if chosen > 4 {
		t.Errorf("%d of %d columns of noise were chosen", chosen, 5*trials)
	}
}

func TestExtremeNumbersGiveValidSpecs(t *testing.T) {
	const n = 200
	var b gravlink.Builder
	for u := range int64(n - 2) {
		b.AddLink(u, u+1)
		b.AddLink(u, u+2)
	}
	g := graphtest.Must(b.Graph())
	for _, value := range []func(u int) float64{
		func(u int) float64 { return math.MaxFloat64 / n * float64(2*u-n+1) },
		func(u int) float64 { return math.SmallestNonzeroFloat64 * float64(u/10) },
		func(u int) float64 { return math.Pow(10, float64(3*u-300)) },
		func(u int) float64 { return float64(u / (n / 2)) },
	} {
		net, keys := withColumns(g, gravlink.NumberColumn("x", column(n, value)),
			gravlink.NumberColumn("y", column(n, value)))
		specs := Choose(par.Job{}, net, keys)
		if len(specs) == 0 {
			t.Errorf("nothing is chosen of numbers from %v to %v", value(0), value(n-1))
		}
		for _, spec := range specs {
			if similarity := spec.Prepare(par.Job{}, net, keys).NewComparator().Compare(nil, 0,
				[]int32{n - 1})[0]; !spec.Valid() || !(similarity >= 0 && similarity < 1) {
				t.Errorf("%+v gives %v", spec, similarity)
			}
		}
	}
}

func TestChangedLinksReuseWhatWasPrepared(t *testing.T) {
	net, keys := withColumns(graphtest.Star(2), gravlink.TextColumn("text", []string{"a b", "b", "a"}))
	spec := Spec{Kind: Terms, Columns: []Ref{{"text", csr.Text, 0}}}
	changed := graphtest.Must((*gravlink.Graph)(net).Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "1",
		V: "2"}}}))
	if before := spec.Prepare(par.Job{}, net, keys); spec.Prepare(par.Job{}, (*csr.Network)(changed).Flat(),
		keys) != before {
		t.Error("the text was read again")
	}
}
