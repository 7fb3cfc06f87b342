package search

// Collaborative filtering generates one node's candidates on a large network, where its three hops are too
// many to follow. Each node's nearest look-alikes are found once and kept. The candidates of u are its own
// look-alikes, their neighbours (user-based), and the look-alikes of its neighbours (item-based).

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/simd"
	"github.com/gravlink/gravlink/internal/sparse"
)

// lookAlike is a node within two hops of another.
type lookAlike struct {
	node             int32
	cosine, resource float32 // of their neighbours, squared; Σ 1/d over the common ones
}

// lookAlikes has each node's nearest, once they are needed. All goroutines share it.
type lookAlikes struct {
	of   []atomic.Pointer[[]lookAlike]
	room atomic.Int64 // for more look-alikes; hubs, which are needed most, are also needed first
}

func newLookAlikes(p *evidence.Plane) *lookAlikes {
	l := &lookAlikes{of: make([]atomic.Pointer[[]lookAlike], p.Graph.Nodes())}
	l.room.Store(1<<23 + int64(p.Graph.Links()/2)) // 96 MiB, and less than the graph
	return l
}

// The sums by which a candidate of u is known.
const (
	commonSum = iota
	resourceSum
	userVote // Σ cosine over the look-alikes b of u that link to it
	userWalk // Σ resource/d(b) over the same
	itemVote // Σ cosine over the neighbours a of u that it is a look-alike of
	itemWalk // Σ resource/d(a) over the same
	sumCount
)

// collaborator is one goroutine's generator on one plane.
type collaborator struct {
	*evidence.Plane
	bipartite bool // a node's look-alikes are of its own side, and so no candidates
	nearest   *lookAlikes
	paths     sparse.Vector[evidence.Cell]
	classes   []uint8
	found     []lookAlike
	place     []int32 // of a node in nodes, plus one

	// The candidates, and what a student makes of them.
	nodes     []int32
	sums      [][sumCount]float32
	blocks    []simd.Column
	estimates [simd.Block]float32
}

func newCollaborator(p *evidence.Plane, nearest *lookAlikes, twoSided bool) *collaborator {
	return &collaborator{
		Plane: p, bipartite: twoSided || p.Shift > 0, nearest: nearest,
		paths: sparse.New[evidence.Cell](len(nearest.of)), place: csr.Make[int32](len(nearest.of)),
	}
}

// follow fills paths with those from a, and found with its nearest look-alikes, at most count. Nearness is
// common neighbours times resource, over the fourth root of the degree.
func (c *collaborator) follow(a int32, count int) {
	c.paths.Clear()
	own, stride := c.Sample(a)
	for _, x := range own {
		next, _ := c.Sample(x)
		c.paths.AddAll(next, evidence.NewCell(1, c.Inverse(x)))
	}
	// A histogram avoids sorting: it keeps whole classes, and then a part of one.
	var sizes [256]int
	c.classes, c.found = csr.Resize(c.classes, len(c.paths.Touched)), c.found[:0]
	for i, b := range c.paths.Touched {
		paths := c.paths.Values[b]
		c.classes[i] = level(128 + eighths(float32(paths.Paths())*paths.Resource()) + eighths(c.Inverse(b))/4)
		sizes[c.classes[i]] += csr.One(b != a)
	}
	last := uint8(math.MaxUint8)
	for ; last > 0 && sizes[last] < count; last-- {
		count -= sizes[last]
	}
	for i, class := range c.classes {
		if b := c.paths.Touched[i]; b != a && (class > last || class == last && count > 0) {
			paths := c.paths.Values[b]
			common := float32(min(int(paths.Paths())*stride, c.Graph.Degree(a), c.Graph.Degree(b)))
			cosine := common * common * c.Inverse(a) * c.Inverse(b)
			c.found = append(c.found, lookAlike{b, cosine, paths.Resource() * float32(stride)})
			count -= csr.One(class == last)
		}
	}
}

// nearestTo returns a list that the next follow may overwrite.
func (c *collaborator) nearestTo(a int32) []lookAlike {
	const most, perLink = 56, 16
	if kept := c.nearest.of[a].Load(); kept != nil {
		return *kept
	}
	c.follow(a, min(most, perLink*c.Graph.Degree(a)))
	if c.nearest.room.Add(-int64(len(c.found))) >= 0 {
		kept := slices.Clone(c.found)
		c.nearest.of[a].Store(&kept)
	}
	return c.found
}

func (c *collaborator) sumsOf(v int32) *[sumCount]float32 {
	if c.place[v] == 0 {
		c.nodes, c.sums = append(c.nodes, v), append(c.sums, [sumCount]float32{})
		c.place[v] = int32(len(c.nodes))
	}
	return &c.sums[c.place[v]-1]
}

// generate sets nodes to the candidates of u, as the network numbers them, and sums to theirs.
// They include the extra targets, and no neighbour of u.
func (c *collaborator) generate(u int32, extra []int32) {
	const fewestOwn, votes = 64, 500
	c.nodes, c.sums = c.nodes[:0], c.sums[:0]
	neighbours, _ := c.Sample(u)
	for _, a := range neighbours {
		if inverse := c.Inverse(a); inverse < 1 { // a leaf looks like the other neighbours of u alone
			for _, v := range c.nearestTo(a) {
				sums := c.sumsOf(v.node)
				sums[itemVote], sums[itemWalk] = sums[itemVote]+v.cosine, sums[itemWalk]+v.resource*inverse
			}
		}
	}
	c.follow(u, fewestOwn+2*len(neighbours))
	slices.SortFunc(c.found, func(a, b lookAlike) int { return cmp.Compare(b.cosine, a.cosine) })
	budget := votes
	for _, b := range c.found {
		if !c.bipartite {
			c.sumsOf(b.node)
		}
		if next, _ := c.Sample(b.node); budget > 0 {
			budget -= len(next)
			for _, v := range next {
				sums := c.sumsOf(v)
				sums[userVote], sums[userWalk] = sums[userVote]+b.cosine, sums[userWalk]+b.resource*c.Inverse(b.node)
			}
		}
	}
	for _, v := range extra {
		c.sumsOf(v + c.Shift)
	}
	c.finish(u)
}

// finish drops u and its neighbours, and gives the others their two-hop sums.
func (c *collaborator) finish(u int32) {
	c.place[u], c.place[u+c.Shift] = 0, 0
	for _, a := range c.Graph.Neighbours(u) {
		c.place[a] = 0
	}
	kept := 0
	for i, v := range c.nodes {
		c.nodes[kept], c.sums[kept] = v-c.Shift, c.sums[i]
		paths := c.paths.Values[v]
		c.sums[kept][commonSum], c.sums[kept][resourceSum] = float32(paths.Paths()), paths.Resource()
		kept += csr.One(c.place[v] != 0)
		c.place[v] = 0
	}
	c.nodes, c.sums = c.nodes[:kept], c.sums[:kept]
}
