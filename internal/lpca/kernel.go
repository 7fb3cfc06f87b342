package lpca

import (
	"context"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/index"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Kernel scores an unlinked pair by its connection probability, and a link by
// one minus its break probability.
type Kernel struct {
	rank.FromHeavier
	community []int32
	degree    []float64
	ends      []End
	skipHubs  bool
	workers   par.Pool[*worker]
	dominated func() *dominated
}

// New returns LPCA on g with the given communities.
func New(g *csr.Graph, community []int32) *Kernel {
	m := &Kernel{FromHeavier: rank.FromHeavier{Graph: g}, community: community}
	m.degree = csr.PerNode(g, par.Job{}, func(u int32) float64 { return float64(g.Degree(u)) })
	m.ends = csr.PerNode(g, par.Job{}, func(u int32) End {
		return End{m.degree[u], csr.Gather(m.degree, g.Neighbours(u))}
	})
	m.skipHubs = m.hasHubs()
	m.dominated = sync.OnceValue(m.findDominated)
	m.workers.New = func() *worker { return &worker{Kernel: m, sums: index.NewSums(g, m.degree)} }
	return m
}

// End returns the degree and mass of u.
func (m *Kernel) End(u int32) End { return m.ends[u] }

// Common returns the total degree of the common neighbours of u and v.
func (m *Kernel) Common(u, v int32) float64 {
	var few [64]int32
	return csr.Gather(m.degree, m.AppendCommon(few[:0], u, v))
}

// Break returns the break probability of the link u–v.
func (m *Kernel) Break(u, v int32) float64 {
	if m.community[u] == m.community[v] {
		return 0
	}
	return Break(m.ends[u], m.ends[v], m.Common(u, v))
}

// FullScore implements rank.Certifier.
func (m *Kernel) FullScore() float64 { return 1 }

// NewWorker implements rank.Kernel.
func (m *Kernel) NewWorker() rank.Worker { return m.workers.New() }

type worker struct {
	*Kernel
	sums     *index.Sums
	far      *chains // made on first use: most calls stay within two hops
	open     []int32 // the targets that the community rule does not settle
	slots    []int
	common   []float64
	redo     []chain
	farthest int32 // the longest distance that the last search reported
	twins    map[uint64]twinList
	via      []int32
	twoHops  rank.Worker // of dominated, made on first use
}

func (w *worker) chains() *chains {
	if w.far == nil {
		w.far = newChains(w.Kernel, w.sums)
	}
	return w.far
}

func (w *worker) Score(ctx context.Context, u int32, vs []int32, out []float64) (err error) {
	w.open, w.slots = w.open[:0], w.slots[:0]
	rest := w.Neighbours(u)
	for i, v := range vs {
		// Links come in the order of the list, which spares them a search.
		for len(rest) > 0 && rest[0] < v && len(vs) > 1 {
			rest = rest[1:]
		}
		linked := len(rest) > 0 && rest[0] == v || w.Linked(u, v)
		if out[i] = 0; linked {
			out[i] = 1
		}
		if linked != (w.community[u] == w.community[v]) {
			w.open, w.slots = append(w.open, v), append(w.slots, i)
		}
	}
	if len(w.open) == 0 {
		return nil
	}
	w.common = csr.Resize(w.common, len(w.open))
	w.sums.Between(u, w.open, w.common)
	for i, v := range w.open {
		switch score := &out[w.slots[i]]; {
		case w.community[u] != w.community[v]:
			*score = 1 - Break(w.ends[u], w.ends[v], w.common[i])
		case w.common[i] > 0:
			*score = Piece(w.ends[u], w.ends[v], w.common[i], 2)
		default:
			if *score, err = w.chains().between(ctx, u, v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *worker) Suggest(ctx context.Context, u, after int32, top *rank.Top) error {
	if top.Whole() || w.ends[u].Mass/twinsPay <= float64(top.Limit()) {
		return w.suggest(ctx, u, after, 2, nil, top)
	}
	d := w.dominated()
	if !d.nodes[u] {
		return w.suggestAsTwin(ctx, u, top)
	} else if w.twoHops == nil {
		w.twoHops = d.kernel.NewWorker()
	}
	return w.twoHops.Suggest(ctx, u, after, top)
}

// suggest is Suggest for the nodes at the distance nearest or beyond.
func (w *worker) suggest(ctx context.Context, u, after, nearest int32, pieces strongest, top *rank.Top) error {
	// A pair's product is taken from its smaller node. With three or more pieces
	// the other order can round differently, so those candidates are done again.
	// Until then they raise the floor through a rough list.
	const threePieces = 5
	w.redo, w.farthest = w.redo[:0], 0
	rough := top.Blank(top.Limit())
	floor := func() float64 { return max(top.Floor(), rough.Floor()) * (1 - slack) }
	err := w.chains().from(ctx, u, pieces, floor, func(v, distance int32, product float64) {
		if v <= after || distance < nearest {
			return
		}
		w.farthest = max(w.farthest, distance)
		if v > u || distance < threePieces {
			top.Offer(product, u, v)
		} else if top.Wants(u, v) {
			w.redo = append(w.redo, chain{v, product})
		}
		if len(w.redo) > 0 {
			rough.Offer(product, u, v)
		}
	})
	for _, far := range w.redo {
		if err != nil || far.product < floor() {
			continue
		}
		var product float64
		if product, err = w.far.between(ctx, u, far.end); product > 0 {
			top.Offer(product, u, far.end)
		}
	}
	return err
}

// slack widens a bound by more than rounding can move a product.
const slack = 1e-9
