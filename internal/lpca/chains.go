package lpca

// Connection probability at any distance: the best product of pieces along
// shortest paths, by dynamic programming over BFS levels. No piece exceeds 1,
// so a chain dies once it falls below the floor, and the BFS goes only as deep
// as a live chain needs. Few chains outlive their first piece.
//
// A chain at an even level is all two-hop pieces. One at an odd level began
// with a link; an even chain may also end with one. Together these are the
// cuts from both ends.

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/index"
)

type chain struct {
	end     int32
	product float64
}

type chains struct {
	*Kernel
	sums    *index.Sums
	paths   *csr.Paths
	pieces  strongest
	level   []int32 // distance from the source plus one; 0 if not marked
	marked  []int32
	horizon int32 // every node up to this distance is marked
	deepest int   // where that level starts in marked
	best    []float64
	touched []int32
	live    [3][]chain // by distance, modulo 3
	closed  []chain
	ahead   []int32
	common  []float64
	onward  map[int32][]int32 // by hub, what beyond returned in this run
}

func newChains(m *Kernel, sums *index.Sums) *chains {
	return &chains{Kernel: m, sums: sums, onward: map[int32][]int32{}, level: csr.Make[int32](m.Nodes()),
		best: csr.Make[float64](m.Nodes())}
}

type foundFunc func(v, distance int32, product float64)

// from reports each node beyond the neighbours of u whose product reaches floor.
func (c *chains) from(ctx context.Context, u int32, pieces strongest, floor func() float64, found foundFunc) error {
	c.unmark()
	c.level[u], c.marked, c.horizon, c.deepest = 1, append(c.marked, u), 0, 0
	c.deepen(1)
	return c.run(ctx, u, pieces, floor, found)
}

// between returns the product for two nodes more than two hops apart.
func (c *chains) between(ctx context.Context, u, v int32) (result float64, err error) {
	if c.paths == nil {
		c.paths = csr.NewPaths(c.Graph)
	}
	p := csr.Ordered(u, v)
	if c.paths.Search(p.U, p.V, math.MaxInt).Meeting == 0 {
		return 0, ctx.Err()
	}
	c.unmark()
	c.marked, c.horizon = c.paths.Mark(c.level, c.marked), math.MaxInt32
	floor := func() float64 { return math.SmallestNonzeroFloat64 }
	err = c.run(ctx, p.U, nil, floor, func(end, _ int32, product float64) {
		if end == p.V {
			result = product
		}
	})
	return result, err
}

func (c *chains) unmark() {
	for _, x := range c.marked {
		c.level[x] = 0
	}
	c.marked = c.marked[:0]
}

func (c *chains) deepen(distance int32) {
	for ; c.horizon < distance; c.horizon++ {
		frontier := c.marked[c.deepest:]
		c.deepest = len(c.marked)
		for _, a := range frontier {
			for _, b := range c.Neighbours(a) {
				if c.level[b] == 0 {
					c.level[b], c.marked = c.horizon+2, append(c.marked, b)
				}
			}
		}
	}
}

// mayLieAt is exact up to one level past the horizon, for a node that is known
// to be no farther than distance.
func (c *chains) mayLieAt(x, distance int32) bool {
	return c.level[x] == distance+1 || c.level[x] == 0 && distance > c.horizon
}

func (c *chains) run(ctx context.Context, u int32, pieces strongest, floor func() float64, found foundFunc) error {
	c.pieces = pieces
	clear(c.onward)
	c.live = [3][]chain{append(c.live[0][:0], chain{u, 1}), c.live[1][:0], c.live[2][:0]}
	for d := int32(0); len(c.live[d%3])+len(c.live[(d+1)%3]) > 0; d++ {
		here, next, afterNext := c.live[d%3], &c.live[(d+1)%3], &c.live[(d+2)%3]
		if err := c.extend(ctx, here, d, floor(), pieces, c.addTwoHops); err != nil {
			return err
		}
		*afterNext = c.collect((*afterNext)[:0], d+2)
		if d%2 == 1 {
			continue
		}
		for _, ch := range *afterNext {
			found(ch.end, d+2, ch.product)
		}
		if err := c.extend(ctx, here, d, floor(), nil, c.addLinks); err != nil {
			return err
		}
		if d == 0 {
			*next = c.collect(*next, 1)
			continue
		}
		for _, ch := range *next {
			c.improve(ch.end, ch.product)
		}
		c.closed = c.collect(c.closed[:0], d+1)
		for _, ch := range c.closed {
			found(ch.end, d+1, ch.product)
		}
	}
	return nil
}

// extend adds a piece to each chain at distance d that can stay above floor.
func (c *chains) extend(ctx context.Context, live []chain, d int32, floor float64, piece strongest,
	add func(ch chain, d int32, floor float64)) error {
	for i, ch := range live {
		if i%64 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if ch.product*piece.of(ch.end) < floor {
			continue
		}
		// Before the BFS has reached this level, some nodes pass for farther than
		// they are, which can only raise a piece. Most chains end even so.
		c.lookAhead(ch.end, d)
		if add(ch, d, floor); c.horizon < d && len(c.touched) > 0 {
			for _, end := range c.touched {
				c.best[end] = 0
			}
			c.touched = c.touched[:0]
			c.deepen(d)
			c.lookAhead(ch.end, d)
			add(ch, d, floor)
		}
	}
	return nil
}

// lookAhead leaves in ahead the neighbours of a, at distance d, on the next level.
func (c *chains) lookAhead(a, d int32) {
	c.ahead = c.ahead[:0]
	for _, z := range c.Neighbours(a) {
		if c.mayLieAt(z, d+1) {
			c.ahead = append(c.ahead, z)
		}
	}
}

// addTwoHops relies on this: two nodes two levels apart have all their common
// neighbours on the level between.
func (c *chains) addTwoHops(ch chain, d int32, floor float64) {
	a := ch.end
	for _, b := range c.sums.SpreadTo(c.ahead, func(z int32) []int32 { return c.beyond(z, d+1) }) {
		common := c.sums.Take(b)
		if c.community[b] == c.community[a] && c.mayLieAt(b, d+2) {
			if product := ch.product * Piece(c.ends[a], c.ends[b], common, 2); product >= floor {
				c.improve(b, product)
			}
		}
	}
}

// beyond returns the neighbours of z, at distance d, less some that are no
// farther. Many chains can pass a hub, so its list is cut once for all.
func (c *chains) beyond(z, d int32) []int32 {
	const hub = 256
	if c.Degree(z) < hub || d == 1 || d > c.horizon+1 {
		return c.Neighbours(z)
	}
	list, known := c.onward[z]
	if !known {
		list = slices.DeleteFunc(slices.Clone(c.Neighbours(z)), func(b int32) bool {
			return c.level[b] != 0 && c.level[b] <= d+1
		})
		c.onward[z] = list
	}
	return list
}

func (c *chains) addLinks(ch chain, d int32, floor float64) {
	a, inside := ch.end, c.ahead[:0]
	for _, b := range c.ahead {
		rest := ch.product
		if d == 0 { // a first link counts only if two hops follow
			rest = c.pieces.of(b)
		}
		if rest*c.linkBound(a, b) >= floor {
			inside = append(inside, b)
		}
	}
	c.common = csr.Resize(c.common, len(inside))
	c.sums.Between(a, inside, c.common)
	for i, b := range inside {
		if product := ch.product * Piece(c.ends[a], c.ends[b], c.common[i], 1); product >= floor {
			c.improve(b, product)
		}
	}
}

func (c *chains) improve(end int32, product float64) {
	if c.best[end] == 0 {
		c.touched = append(c.touched, end)
	}
	c.best[end] = max(c.best[end], product)
}

// collect appends the improved chains that really end at distance.
func (c *chains) collect(dst []chain, distance int32) []chain {
	for _, end := range c.touched {
		if distance-1 <= c.horizon || !c.touchesMarked(end) {
			dst = append(dst, chain{end, c.best[end]})
		}
		c.best[end] = 0
	}
	c.touched = c.touched[:0]
	return dst
}

func (c *chains) touchesMarked(x int32) bool {
	return slices.ContainsFunc(c.Neighbours(x), func(z int32) bool { return c.level[z] != 0 })
}
