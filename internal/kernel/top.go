package kernel

import (
	"math"
	"slices"
	"sync"
)

// Link is a scored pair, with U < V.
type Link struct {
	Score float64
	Pair
}

// Before is the order of every list: highest score, then U, then V.
func (a Link) Before(b Link) bool {
	if a.Score != b.Score {
		return a.Score > b.Score
	}
	return a.U < b.U || a.U == b.U && a.V < b.V
}

func compareLinks(a, b Link) int { return one(b.Before(a)) - one(a.Before(b)) }

// Top keeps the first k links offered to it. It grows as needed, so a huge k
// costs nothing by itself.
type Top struct {
	k    int
	heap []Link // the last link first
	bar  Link   // only links before it can enter
}

// NewTop returns an empty list of at most k links, k > 0.
func NewTop(k int) *Top { return &Top{k: k, bar: Link{Score: math.Inf(-1)}} }

// Limit returns k.
func (t *Top) Limit() int { return t.k }

// Floor returns the least positive score that may still enter.
func (t *Top) Floor() float64 { return max(t.bar.Score, math.SmallestNonzeroFloat64) }

// Need is Floor for pairs of nodes no smaller than u. Once they would lose a
// tie they need strictly more, which is what ends a scan through a mass tie.
func (t *Top) Need(u int32) float64 {
	if u > t.bar.U && t.bar.Score > 0 {
		return math.Float64frombits(math.Float64bits(t.bar.Score) + 1)
	}
	return t.Floor()
}

// LastSource returns the smaller node of the last link of a full list.
func (t *Top) LastSource() int32 { return t.bar.U }

// Admits reports whether the pair would enter the list with this score.
func (t *Top) Admits(score float64, u, v int32) bool {
	return Link{score, Ordered(u, v)}.Before(t.bar)
}

// Offer adds the pair if it belongs among the first k.
func (t *Top) Offer(score float64, u, v int32) {
	if score >= t.bar.Score {
		t.add(Link{score, Ordered(u, v)})
	}
}

func (t *Top) add(link Link) {
	if !link.Before(t.bar) {
		return
	}
	if len(t.heap) < t.k {
		if t.heap = append(t.heap, link); len(t.heap) < t.k {
			return
		}
		for i := t.k/2 - 1; i >= 0; i-- {
			t.sink(i, t.heap[i])
		}
	} else {
		t.sink(0, link)
	}
	t.bar = t.heap[0]
}

func (t *Top) sink(i int, link Link) {
	heap := t.heap
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) {
			child += one(heap[child].Before(heap[child+1]))
		}
		if !link.Before(heap[child]) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = link
}

// Sorted returns the links in order. The list must not be used afterwards.
func (t *Top) Sorted() []Link {
	slices.SortFunc(t.heap, compareLinks)
	return t.heap
}

// Board is a Top that workers share. Each fills a draft and posts it often,
// so that all prune against the best bar known.
type Board struct {
	mu  sync.Mutex
	top *Top
}

// NewBoard returns an empty board of at most k links, k > 0.
func NewBoard(k int) *Board { return &Board{top: NewTop(k)} }

// Draft returns an empty list with the board's bar.
func (b *Board) Draft() *Top {
	b.mu.Lock()
	defer b.mu.Unlock()
	return &Top{k: b.top.k, bar: b.top.bar}
}

// Post moves the draft's links to the board and gives it the board's bar.
func (b *Board) Post(draft *Top) {
	if len(draft.heap) == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, link := range draft.heap {
		b.top.add(link)
	}
	draft.heap, draft.bar = draft.heap[:0], b.top.bar
}

// Sorted returns the links in order, once all workers are done.
func (b *Board) Sorted() []Link { return b.top.Sorted() }
