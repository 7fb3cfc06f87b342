package evidence

// A profile holds the two-hop paths from one node u. One scan of v's neighbours then
// gives the statistics of the pair for several families at once. Sums are integers, or
// float32 terms in a float64, so they are exact in any order and when a link is subtracted.

import (
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/sparse"
)

// Cell is the two-hop paths u–a–b to one node b: their number in the low bits,
// then two flags, then Σ 1/d(a) in units of resourceUnit.
type Cell uint64

const (
	followed Cell = 1 << 30 // b is in the sample of u
	adjacent Cell = 1 << 31 // b is a neighbour of u

	resourceUnit = 1.0 / (1 << 20)
)

// NewCell returns that of some paths, given their total resource.
func NewCell(paths int, resource float32) Cell {
	return Cell(int64(resource/resourceUnit)+1)<<32 + Cell(paths)
}

// Paths returns their number.
func (c Cell) Paths() int32 { return int32(c & (followed - 1)) }

// Resource returns their Σ 1/d(a).
func (c Cell) Resource() float32 { return float32(int64(c>>32)) * resourceUnit }

type profile struct {
	*Plane
	u         int32
	own       sample
	linked    bool // u is taken to have one link fewer
	degree    float32
	cells     sparse.Vector[Cell]
	voters    []int32
	marked    bool // adjacent is set; for the largest hubs, links are looked up instead
	partial   bool // only the cells for one partner are filled
	inbound   *inbound
	totals    totals
	pairStats pairStats
}

// totals are sums over the nodes b that a profile reaches. A vote is a power of
// the cosine between the neighbours of u and of b, in units of voteUnit.
type totals struct {
	reach, triangles, open int64
	squares                uint64
	votes                  [3]int64
}

const voteUnit = 1.0 / (1 << 38)

func newProfile(p *Plane) *profile {
	return &profile{Plane: p, u: -1, cells: sparse.New[Cell](p.Graph.Nodes())}
}

// focus prepares for pairs of u that are all linked, or all not.
func (p *profile) focus(u int32, linked bool) {
	if u == p.u && linked == p.linked && !p.partial {
		return
	}
	own := p.sample(u, linked)
	if u != p.u || own.stride != p.own.stride || p.partial {
		p.mark(u, own)
		for _, a := range own.nodes {
			p.cells.AddAll(p.step(a))
		}
	}
	p.linked = linked
	p.degree = p.nodes[u].degree - float32(csr.One(linked))
	if known := p.known[u].Load(); known != nil && !linked {
		p.totals = *known
		return
	}
	p.totals = totals{}
	p.tally(&p.totals, p.cells.Touched, 1)
	const worthKeeping = 256 // nodes
	if !linked && len(p.cells.Touched) >= worthKeeping {
		kept := p.totals
		p.known[u].Store(&kept)
	}
}

// focusOn is focus for one unlinked pair, through the paths into v. It reports whether it could.
func (p *profile) focusOn(u, v int32) bool {
	known := p.known[u].Load()
	if known == nil || !p.indexInbound(v) {
		return false
	}
	p.mark(u, p.sample(u, false))
	p.followInbound(p.inbound)
	p.partial, p.linked = true, false
	p.degree, p.totals = p.nodes[u].degree, *known
	return true
}

// mark starts the profile of u with its neighbours.
func (p *profile) mark(u int32, own sample) {
	const giant = 64 // times the sample; marking more would cost more than the profile
	p.u, p.own = u, own
	p.marked, p.partial = own.stride <= giant, false
	p.cells.Clear()
	if p.marked {
		p.cells.AddAll(p.Graph.Neighbours(u), adjacent)
	}
	p.cells.AddAll(own.nodes, followed)
}

// step returns the adjacency sample of a, and what a path through a adds to each one's cell.
func (p *profile) step(a int32) ([]int32, Cell) {
	next := p.sample(a, false)
	return next.nodes, NewCell(next.stride, float32(next.stride)*p.nodes[a].inverse)
}

// votes returns the 2nd, 4th and 16th powers of a cosine, given its square.
func votes(square float32) (mild, sharp, sharpest int64) {
	x := float64(square)
	if x > 1 {
		x = 1
	}
	fourth := x * x
	eighth := fourth * fourth
	return int64(x * (1 / voteUnit)), int64(fourth * (1 / voteUnit)), int64(eighth * eighth * (1 / voteUnit))
}

// cosineScale times paths²/d(b) is the squared cosine.
func (p *profile) cosineScale() float32 {
	return float32(p.own.stride) * float32(p.own.stride) / greater(p.degree, 1)
}

// voteFrom returns the fewest paths with which a node votes. Around a node of high
// degree, nodes with one path are most of the work, and are not similar to it.
func (p *profile) voteFrom() int32 {
	const manyLinks = 12
	return 1 + int32(csr.One(p.degree >= manyLinks))
}

// tally adds nodes to t, or with sign −1 takes them out.
func (p *profile) tally(t *totals, nodes []int32, sign int64) {
	p.voters = csr.Resize(p.voters, len(nodes))
	reach, triangles, open, voters := countPaths(p.cells.Values, nodes, p.voters, p.voteFrom())
	t.reach, t.triangles, t.open = t.reach+sign*reach, t.triangles+sign*triangles, t.open+sign*open
	p.tallyVotes(t, voters, 0, sign)
}

// tallyVotes is the rest of tally for voters, as they would be with some more paths.
func (p *profile) tallyVotes(t *totals, voters []int32, more int32, sign int64) {
	var squares, mild, sharp, sharpest int64
	scale, cells, least := p.cosineScale(), p.cells.Values, p.voteFrom()
	for _, b := range voters {
		paths := int64(cells[b].Paths() + more)
		paths *= int64(csr.One(paths >= int64(least)))
		squares += paths * (paths - 1)
		x, y, z := votes(float32(paths*paths) * scale * p.nodes[b].inverse)
		mild, sharp, sharpest = mild+x, sharp+y, sharpest+z
	}
	t.squares += uint64(sign * squares)
	t.votes = [3]int64{t.votes[0] + sign*mild, t.votes[1] + sign*sharp, t.votes[2] + sign*sharpest}
}

// untally takes out of t a step that the cells of nodes have just lost.
func (p *profile) untally(t *totals, nodes []int32, step Cell) {
	p.voters = csr.Resize(p.voters, len(nodes))
	var inside, emptied int64
	count, least := 0, p.voteFrom()-step.Paths()
	for _, b := range nodes {
		c := p.cells.Values[b]
		inside, emptied = inside+int64(c/followed&1), emptied+int64(csr.One(c&^adjacent<<32 == 0))
		p.voters[count] = b
		count += csr.One(c.Paths() >= least)
	}
	t.reach, t.triangles = t.reach-emptied, t.triangles-inside*int64(step.Paths())
	t.open -= (int64(len(nodes)) - inside) * int64(step>>32)
	p.tallyVotes(t, p.voters[:count], step.Paths(), -1)
	p.tallyVotes(t, p.voters[:count], 0, 1)
}

// countPaths sums the cells of nodes without branches, and collects in spare those with enough paths.
//
//go:noinline
func countPaths(cells []Cell, nodes, spare []int32, least int32) (reach, triangles, open int64, voters []int32) {
	count := 0
	for _, b := range nodes {
		c := cells[b]
		paths, inside := int64(c.Paths()), -int64(c/followed&1)
		triangles += paths & inside
		open += int64(c>>32) &^ inside
		reach += -paths >> 63 & 1 &^ inside
		spare[count] = b
		count += csr.One(c.Paths() >= least)
	}
	return reach, triangles, open, spare[:count]
}

// appendCommon appends all the common neighbours of u and v to dst, ascending.
func (p *profile) appendCommon(dst []int32, v int32) []int32 {
	if !p.marked {
		return p.Graph.AppendCommon(dst, p.u, v)
	}
	for _, z := range p.Graph.Neighbours(v) {
		if p.cells.Values[z]&adjacent != 0 {
			dst = append(dst, z)
		}
	}
	return dst
}
