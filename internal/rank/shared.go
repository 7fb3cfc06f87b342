package rank

import (
	"context"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// SharedTop is a Top that workers share. Each fills a draft and posts it often,
// so that all prune against the best cutoff known.
type SharedTop struct {
	mu  sync.Mutex
	top *Top
}

// newSharedTop returns an empty list of at most k pairs of the space, k > 0.
func newSharedTop(space pairs.Space, k int) *SharedTop { return &SharedTop{top: NewTop(space, k)} }

// Draft returns an empty list with the shared cutoff.
func (s *SharedTop) Draft() *Top {
	s.mu.Lock()
	defer s.mu.Unlock()
	draft := *s.top
	draft.links = nil
	return &draft
}

// Floor is that of the trimmed list, while no worker is at it.
func (s *SharedTop) Floor() float64 {
	s.top.Trim()
	return s.top.Floor()
}

// Post moves the draft's links to the shared list and gives it the shared cutoff.
func (s *SharedTop) Post(draft *Top) {
	if len(draft.links) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, link := range draft.links {
		s.top.add(link)
	}
	draft.links, draft.cutoff = draft.links[:0], s.top.cutoff
}

// Clone returns a list with the same links, while no worker is at it.
func (s *SharedTop) Clone() *SharedTop {
	top := *s.top
	top.links = slices.Clone(top.links)
	return &SharedTop{top: &top}
}

// Become takes over the links of a Clone.
func (s *SharedTop) Become(clone *SharedTop) { s.top = clone.top }

// Sorted returns the links in order, once all workers are done.
func (s *SharedTop) Sorted() []Link { return s.top.Sorted() }

// Scan calls visit for each of n sources and gathers what it offers in best.
func Scan[T any](ctx context.Context, job par.Job, pool *par.Pool[T], n int, best *SharedTop,
	visit func(scratch T, source int32, top *Top) error) error {
	grain := min(1+n/(64*job.Goroutines()), 64)
	return pool.Each(ctx, job, n, grain, func(scratch T, lo, hi int) error {
		draft := best.Draft()
		for source := int32(lo); source < int32(hi); source++ {
			select {
			case <-ctx.Done():
				return ctx.Err()
			default:
			}
			if err := visit(scratch, source, draft); err != nil {
				return err
			}
			best.Post(draft)
		}
		return nil
	})
}
