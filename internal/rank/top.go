package rank

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Link is a scored pair, in its space's canonical order.
type Link struct {
	Score float64
	csr.Pair
}

// Before is the order of every list: highest score, then U, then V.
func (a Link) Before(b Link) bool {
	if a.Score != b.Score {
		return a.Score > b.Score
	}
	return a.U < b.U || a.U == b.U && a.V < b.V
}

// Compare is Before for sorting.
func Compare(a, b Link) int { return csr.One(b.Before(a)) - csr.One(a.Before(b)) }

// Top keeps the first k links offered to it. It grows as needed, so a huge k
// costs nothing by itself.
type Top struct {
	space  pairs.Space
	owner  int32 // the node whose list this is, or wholeNetwork
	k      int
	links  []Link // in no order
	cutoff Link   // only links before it can enter

	// For kernels that know no direction.
	bothWays bool       // an offer stands for both orders of its pair
	anchors  *pairs.Set // if not nil, a pair of two of these is taken from its smaller end only
	anchor   int32      // the one whose pairs are being offered
}

const wholeNetwork = -1

// NewTop returns an empty list of at most k pairs of the space, k > 0.
func NewTop(space pairs.Space, k int) *Top { return NewTopFor(space, wholeNetwork, k) }

// NewTopFor is NewTop for the suggestions to one node, an end of every pair offered.
func NewTopFor(space pairs.Space, u int32, k int) *Top {
	return &Top{space: space, owner: u, k: k, cutoff: Link{Score: math.Inf(-1)}}
}

// Blank returns an empty list of at most k links that wants what t wants.
func (t *Top) Blank(k int) *Top {
	blank := *t
	blank.k, blank.links, blank.cutoff = k, nil, Link{Score: math.Inf(-1)}
	return &blank
}

// OnlyAmong is Blank with no filter but the set of targets, which it also returns.
func (t *Top) OnlyAmong(k int) (*Top, *pairs.Set) {
	_, among := t.space.Sets()
	blank := t.Blank(k)
	blank.space = t.space.Where(&pairs.Filter{Among: among, Settled: true})
	return blank, among
}

// Whole reports whether the list is for the whole network rather than one node.
func (t *Top) Whole() bool { return t.owner == wholeNetwork }

// Limit returns k.
func (t *Top) Limit() int { return t.k }

// Floor returns the least positive score that may still enter.
func (t *Top) Floor() float64 { return max(t.cutoff.Score, math.SmallestNonzeroFloat64) }

// Total returns the sum of the scores.
func (t *Top) Total() (sum float64) {
	for _, link := range t.links {
		sum += link.Score
	}
	return sum
}

// Need is Floor for pairs of nodes no smaller than u. Once they would lose a
// tie they need strictly more, which is what ends a scan through a mass tie.
func (t *Top) Need(u int32) float64 {
	if u > t.cutoff.U && t.cutoff.Score > 0 {
		return math.Float64frombits(math.Float64bits(t.cutoff.Score) + 1)
	}
	return t.Floor()
}

// LastSource returns the smaller node of the last link of a full list.
func (t *Top) LastSource() int32 { return t.cutoff.U }

// Admits reports whether the pair would enter the list with this score, if it is wanted.
func (t *Top) Admits(score float64, u, v int32) bool {
	return Link{score, t.PairOf(u, v)}.Before(t.cutoff)
}

// PairOf returns the first of the pairs that an offer stands for.
func (t *Top) PairOf(u, v int32) csr.Pair {
	if v == t.owner || t.bothWays && u != t.owner && v < u {
		u, v = v, u
	}
	return t.space.Suggested(u, v)
}

// Offer adds the pair if it is wanted and belongs among the first k.
// Whether the pair is linked is for the caller to know.
func (t *Top) Offer(score float64, u, v int32) {
	if score >= t.cutoff.Score {
		t.consider(Link{score, t.PairOf(u, v)})
	}
}

func (t *Top) consider(link Link) {
	if link.Before(t.cutoff) && t.takes(link.U, link.V) {
		t.add(link)
	}
	if t.mirrors() && t.takes(link.V, link.U) {
		t.add(Link{link.Score, csr.Pair{U: link.V, V: link.U}})
	}
}

func (t *Top) mirrors() bool { return t.bothWays && t.owner == wholeNetwork }

// Wants reports whether the space and its filters let an offer into this list.
func (t *Top) Wants(u, v int32) bool {
	p := t.PairOf(u, v)
	return t.takes(p.U, p.V) || t.mirrors() && t.takes(p.V, p.U)
}

func (t *Top) takes(u, v int32) bool {
	switch other := u ^ v ^ t.anchor; {
	case t.anchors != nil && other < t.anchor && t.anchors.Has(other):
		return false
	case t.owner == wholeNetwork:
		return t.space.Lists(u, v)
	case t.owner == u:
		return t.space.Allows(u, v)
	}
	return t.space.Allows(v, u)
}

// Filtered reports whether any possible pair is excluded.
func (t *Top) Filtered() bool { return t.space.Filtered() }

// Among returns the only nodes that a node's list may hold, or nil for any.
func (t *Top) Among() []int32 {
	if t.owner == wholeNetwork {
		return nil
	}
	return t.space.Among()
}

// FewAmong reports whether trying every node of Among beats searching a list of
// this length for k of them.
func (t *Top) FewAmong(length int) bool {
	among := t.Among()
	return among != nil && float64(len(among))*float64(len(among)) <= float64(length)*float64(t.k)
}

// add lets the list run over and trims it now and then, which is quicker than a heap.
func (t *Top) add(link Link) {
	if link.Before(t.cutoff) {
		t.links = append(t.links, link)
		if over := len(t.links) - t.k; over > max(t.k/8, t.k/2-2048) || over == 0 {
			t.Trim()
		}
	}
}

// Trim drops the links after the k-th. Until then, Floor may be a little low and Total a little high.
func (t *Top) Trim() {
	if len(t.links) >= t.k {
		PutFirst(t.links, t.k)
		t.links, t.cutoff = t.links[:t.k], t.links[t.k-1]
	}
}

// Sorted returns the links in order. The list must not be used afterwards.
func (t *Top) Sorted() []Link {
	t.Trim()
	slices.SortFunc(t.links, Compare)
	return t.links
}
