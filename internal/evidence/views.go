package evidence

// Communities and eigenvectors come from the whole graph, so a link cannot be
// taken out of them afterwards. Instead every pair, linked or not, belongs to
// one of a few views, and a view is computed without the links that belong to it.

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/lpca"
	"github.com/gravlink/gravlink/internal/par"
)

// The columns from a view.
const (
	SameForceCommunity = Whole + iota // one over the size of the LPCA community of both ends, or 0
	SameModule                        // the same for modularity
	SameFineModule
	ModuleAffinity                               // how much the ends link into each other's modules
	Reconstruction                               // of the pair from the leading eigenvectors, at each of the ranks
	Alignment      = Reconstruction + len(ranks) // the cosine of the ends, at each of the ranks

	wholeWidth = Alignment + len(ranks) - Whole
)

var ranks = [...]int{4, 12, 32}

type view struct {
	g        *csr.Graph
	force    grouping
	modules  [2]grouping // coarse and fine
	spectrum *spectrum
}

type grouping struct{ of, size []int32 }

func newGrouping(of []int32) grouping {
	size := make([]int32, len(of))
	for _, group := range of {
		size[group]++
	}
	return grouping{of, size}
}

// together is greater the smaller the group that holds both nodes.
func (g grouping) together(u, v int32) float32 {
	if g.of[u] != g.of[v] {
		return 0
	}
	return 1 / float32(g.size[g.of[u]])
}

func (s *Source) viewOf(u, v int32, views int) int {
	return int(Hash(s.seed, forView, csr.Pair{U: u, V: v}) % uint64(views))
}

func newViews(ctx context.Context, job par.Job, s *Source) ([]*view, error) {
	views := make([]*view, s.viewCount)
	alone := par.Job{Workers: 1}
	err := job.Each(ctx, len(views), 1, func(_, i, _ int) error {
		w := &view{g: s.g.Filter(alone, func(u, v int32) bool { return s.viewOf(u, v, len(views)) != i })}
		random := rand.New(rand.NewPCG(s.seed, uint64(i)))
		w.force = newGrouping(lpca.Detect(w.g, alone).Of)
		w.modules = [2]grouping{newGrouping(modules(w.g, 1, random)), newGrouping(modules(w.g, 4, random))}
		if ctx.Err() == nil {
			w.spectrum = newSpectrum(w.g, random)
		}
		views[i] = w
		return nil
	})
	return views, err
}

func (w *view) describe(row *Row, u, v int32) {
	row[SameForceCommunity] = w.force.together(u, v)
	row[SameModule], row[SameFineModule] = w.modules[0].together(u, v), w.modules[1].together(u, v)
	row[ModuleAffinity] = w.affinity(u, v) + w.affinity(v, u)

	var sum, dot, uu, vv float32
	xs, ys, next := &w.spectrum.vectors[u], &w.spectrum.vectors[v], 0
	for i, value := range w.spectrum.values {
		x, y := xs[i], ys[i]
		square := value * value
		sum, dot, uu, vv = sum+value*x*y, dot+square*x*y, uu+square*x*x, vv+square*y*y
		if i+1 == ranks[next] {
			row[Reconstruction+next] = sum
			if norm := float64(uu) * float64(vv); norm > 0 {
				row[Alignment+next] = dot / float32(math.Sqrt(norm))
			}
			next++
		}
	}
}

// affinity estimates the links from u to each node of the fine module of v.
func (w *view) affinity(u, v int32) float32 {
	fine, count := w.modules[1], 0
	list := w.g.Neighbours(u)
	stride := 1 + len(list)/mostHubSample
	for i := 0; i < len(list); i += stride {
		if fine.of[list[i]] == fine.of[v] {
			count += stride
		}
	}
	return float32(count) / float32(fine.size[fine.of[v]])
}
