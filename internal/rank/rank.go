// Package rank turns scores into lists: for the whole network, for each node,
// and for one shard of either.
package rank

import (
	"context"
	"fmt"
	"runtime"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// Searcher is a method of scoring pairs that finds its own best ones. Lists
// hold unlinked pairs of the space, in the order of Link.Before, and k > 0.
type Searcher interface {
	// ScorePairs returns the scores of canonical pairs, linked or not, in their order.
	ScorePairs(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error)
	// TopMissing returns the k best pairs of the job's shard.
	TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]Link, error)
	// Lists returns the k best pairs of each of nodes.
	Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]Link, error)
}

// CheckLength refuses a k that no list can have.
func CheckLength(k int) error {
	if k < 0 {
		return fmt.Errorf("%w: k is %d, and must not be negative", csr.ErrArgument, k)
	}
	return nil
}

// Refusal is the Searcher of a method that does not apply to its network.
type Refusal struct{ Err error }

// ScorePairs implements Searcher.
func (r Refusal) ScorePairs(context.Context, par.Job, []csr.Pair) ([]float64, error) {
	return nil, r.Err
}

// TopMissing implements Searcher.
func (r Refusal) TopMissing(context.Context, par.Job, pairs.Space, int) ([]Link, error) {
	return nil, r.Err
}

// Lists implements Searcher.
func (r Refusal) Lists(context.Context, par.Job, pairs.Space, []int32, int) ([][]Link, error) {
	return nil, r.Err
}

// Ranker answers every ranking question for one Searcher on one network.
type Ranker struct {
	Searcher
	// Flat, if set, returns the same method on the flat copy of a view, which lists for all nodes need.
	Flat func() *Ranker
	// On, if set, returns the same method on a network or view that has grown from this one.
	On func(*csr.Network) *Ranker

	net *csr.Network
	// Requests beyond a few for each core wait here. They would finish no
	// sooner side by side, and each holds scratch space for every node.
	requests chan struct{}
}

// NewRanker returns a Ranker that is safe for concurrent use.
func NewRanker(net *csr.Network, searcher Searcher) *Ranker {
	const requestsPerCore = 4
	return &Ranker{Searcher: searcher, net: net, requests: make(chan struct{}, requestsPerCore*runtime.GOMAXPROCS(0))}
}

// Whole returns the Ranker for the lists of all nodes.
func (r *Ranker) Whole() *Ranker {
	if r.Flat != nil {
		return r.Flat()
	}
	return r
}

// Network returns the network that is ranked.
func (r *Ranker) Network() *csr.Network { return r.net }

// TopFor returns the k best unlinked pairs of u, k > 0, on the calling goroutine.
func (r *Ranker) TopFor(ctx context.Context, space pairs.Space, u int32, k int) ([]Link, error) {
	if !space.CallsBack() { // a caller's test may make requests of its own
		select {
		case r.requests <- struct{}{}:
			defer func() { <-r.requests }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if e, ok := r.Searcher.(*exact); ok {
		return e.listOne(ctx, space, u, k)
	}
	lists, err := r.Lists(ctx, par.Job{Workers: 1}, space, []int32{u}, k)
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}

// EachNode passes the list of each of the job's nodes to yield, in order, until
// yield returns false. It holds the lists of one block of nodes at a time.
func (r *Ranker) EachNode(ctx context.Context, job par.Job, space pairs.Space, k int,
	yield func(u int32, links []Link) bool) error {
	const heldLinks, heldNodes = 1 << 20, 1 << 15
	n, shard := r.net.Skeleton().Nodes(), ShardOf(job, r.net.Skeleton())
	// Blocks start small, so that the first lists come early.
	size := 4 * job.Goroutines()
	largest := max(size, min(heldLinks/max(k, 1), heldNodes))
	var block []int32
	for next := int32(0); int(next) < n; size = min(8*size, largest) {
		for block = block[:0]; int(next) < n && len(block) < size; next++ {
			if shard.Has(next) && space.HasList(next) {
				block = append(block, next)
			}
		}
		lists := make([][]Link, len(block))
		if k > 0 && len(block) > 0 {
			var err error
			if lists, err = r.Lists(ctx, job.Quiet(), space, block, k); err != nil {
				return err
			}
		}
		for i, u := range block {
			if err := ctx.Err(); err != nil || !yield(u, lists[i]) {
				return err
			}
		}
		job.Report(int(next), n)
	}
	return nil
}

// Score returns the score of the nodes with two IDs.
func (r *Ranker) Score(u, v int64) (float64, error) {
	p, err := r.net.Ends(u, v)
	if err != nil {
		return 0, err
	}
	p = r.net.Canonical(p.U, p.V)
	r.requests <- struct{}{}
	defer func() { <-r.requests }()
	if e, ok := r.Searcher.(*exact); ok {
		return e.scoreOne(p)
	}
	scores, err := r.ScorePairs(context.Background(), par.Job{Workers: 1}, []csr.Pair{p})
	if err != nil {
		return 0, err
	}
	return scores[0], nil
}
