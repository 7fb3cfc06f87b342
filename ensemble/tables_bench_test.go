package ensemble

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// ringWithTable returns nodes on a circle with four links each, mostly short, and ten
// columns: four numbers, four categories and two of text. Six follow a node's place.
func ringWithTable(n int) (without, with *gravlink.Graph) {
	r := rand.New(rand.NewPCG(1, 1))
	ids := r.Perm(n)
	var b gravlink.Builder
	for id := range int64(n) {
		b.AddNode(id)
	}
	for range 4 * n {
		u := r.IntN(n)
		b.AddLink(int64(ids[u]), int64(ids[(u+1+int(math.Pow(float64(n)/20, r.Float64())))%n]))
	}
	var table gravlink.Table
	turn, jitter := 2*math.Pi/float64(n), 100/float64(n)
	for i, value := range []func(u int) float64{
		func(u int) float64 { return math.Sin(turn*float64(u)) + jitter*r.NormFloat64() },
		func(u int) float64 { return math.Cos(turn*float64(u)) + jitter*r.NormFloat64() },
		func(u int) float64 { return float64(u/50%80 + r.IntN(10)) },
		func(int) float64 { return r.Float64() },
	} {
		table.Columns = append(table.Columns, gravlink.NumberColumn(fmt.Sprint("number ", i), byID(ids, value)))
	}
	for i, value := range []func(u int) int{
		func(u int) int { return u * 200 / n }, func(u int) int { return (u + r.IntN(50)) / 100 },
		func(int) int { return r.IntN(5) }, func(u int) int { return u },
	} {
		table.Columns = append(table.Columns, gravlink.CategoryColumn(fmt.Sprint("category ", i),
			byID(ids, func(u int) string { return fmt.Sprint(value(u)) })))
	}
	table.Columns = append(table.Columns, gravlink.TextColumn("topics", byID(ids, func(u int) (text string) {
		for range 6 {
			text += fmt.Sprint(" w", (u/30+r.IntN(8))%50000, " c", r.IntN(1+r.IntN(3000)))
		}
		return text
	})), gravlink.TextColumn("name", byID(ids, func(int) string {
		return fmt.Sprint("a", r.IntN(999), " b", r.IntN(999))
	})))
	without = graphtest.Must(b.Graph())
	with, _, err := without.WithTable(table)
	return without, graphtest.Must(with, err)
}

func byID[T any](ids []int, value func(u int) T) []T {
	values := make([]T, len(ids))
	for u, id := range ids {
		values[id] = value(u)
	}
	return values
}

// BenchmarkTable fits a model and asks for its top 1000.
func BenchmarkTable(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			without, with := ringWithTable(n)
			for i, g := range []*gravlink.Graph{without, with} {
				b.Run([]string{"without", "with"}[i], func(b *testing.B) {
					for b.Loop() {
						graphtest.Must(gravlink.TopMissing(context.Background(),
							graphtest.Must(Fit(context.Background(), g)), 1000))
					}
				})
			}
		})
	}
}
