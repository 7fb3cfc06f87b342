package evidence

// Time is read from the log's own clock: an event's age is the share of all events
// that came after it. So no unit, quiet spell or stray date changes a column, and
// rows from different moments of a growing log can be compared. A link is described
// without its events, but they still count as ticks of that clock.

import (
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// halfLives names the rates of decay, as shares of the log.
func halfLives() [rates]string { return [rates]string{"1/4", "1/16", "1/64", "1/256", "1/1024"} }

const rates = 5

// fading is a sum under each rate, in whole units so that a term can be taken out again.
type fading [rates]int64

const fadingUnit = 1.0 / (1 << 30)

// faded returns what is left of one event of this age.
func faded(age float32) (f fading) {
	left := math.Exp(-4 * math.Ln2 * float64(age))
	for i := 0; i < rates && left >= fadingUnit; i++ {
		f[i] = int64(left / fadingUnit)
		left *= left
		left *= left
	}
	return f
}

func (f *fading) add(other *fading, sign int64) {
	for i, x := range other {
		f[i] += sign * x
	}
}

func (f *fading) at(rate int) float32 { return float32(f[rate]) * fadingUnit }

// A touch is an event as one end saw it: the partner, the end's role, and the age.
// Sorted, a node's touches gather by link, the newest first.
type touch uint64

// The roles. Without direction, both ends send.
const (
	sends = iota
	receives
)

func newTouch(partner int32, role int, age float32) touch {
	return touch(partner)<<33 | touch(role)<<32 | touch(math.Float32bits(age))
}

func (t touch) partner() int32 { return int32(t >> 33) }
func (t touch) role() int      { return int(t >> 32 & 1) }
func (t touch) age() float32   { return math.Float32frombits(uint32(t)) }

// never is the age of what has not happened.
const never = 1

// bond sums up the events of one link.
type bond struct {
	events, last, first fading
	count               int64
	newest, oldest      float32
}

// read sums up the link that touches begins with, and returns the touches after it.
func (b *bond) read(touches []touch) []touch {
	*b = bond{newest: touches[0].age()}
	for link := touches[0] >> 32; len(touches) > 0 && touches[0]>>32 == link; touches = touches[1:] {
		b.count, b.oldest = b.count+1, touches[0].age()
		if b.first = faded(b.oldest); b.count == 1 {
			b.last = b.first
		}
		b.events.add(&b.first, 1)
	}
	return touches
}

// least is the two least of some values, so that any one can be left out.
type least [2]float32

func (l *least) add(x float32) { l[0], l[1] = lesser(l[0], x), lesser(l[1], greater(l[0], x)) }

func (l *least) drop(x float32) {
	if x == l[0] {
		l[0] = l[1]
	}
}

// record sums up the links of one node in one role.
type record struct {
	events       fading
	gained, kept fading // links, by their first event and by their last
	count, links int64
	idle, stale  least // the ages of the last event, and of the last new link
	debut        least // minus the age of the first event
}

func (r *record) tally(b *bond, sign int64) {
	r.events.add(&b.events, sign)
	r.gained.add(&b.first, sign)
	r.kept.add(&b.last, sign)
	r.count, r.links = r.count+sign*b.count, r.links+sign
}

func (r *record) add(b *bond) {
	r.tally(b, 1)
	r.idle.add(b.newest)
	r.stale.add(b.oldest)
	r.debut.add(-b.oldest)
}

// drop may be called once.
func (r *record) drop(b *bond) {
	r.tally(b, -1)
	r.idle.drop(b.newest)
	r.stale.drop(b.oldest)
	r.debut.drop(-b.oldest)
}

// history is a log, node by node.
type history struct {
	*Source
	start   []int
	touches []touch
	roles   int
	records []record // by node, and then by role
	recentTies
	// read fills the rest at its first call, so that loading or changing a model does not wait for it.
	read func()
}

func (s *Source) newHistory(job par.Job) *history {
	h := &history{Source: s, roles: 1 + csr.One(s.net.Directed())}
	h.read = sync.OnceFunc(func() { h.sumUp(job) })
	return h
}

func (h *history) sumUp(job par.Job) {
	n := h.skeleton.Graph.Nodes()
	h.start = csr.Make[int](n + 1)
	h.gather(h.net.Events())
	h.records = csr.Make[record](n * h.roles)
	h.recentTies = newRecentTies(h.skeleton.Graph, min(mostFollowed, h.HubSample))
	job.Spread(n, 256, func(lo, hi int) {
		var ties []tie
		for u := int32(lo); u < int32(hi); u++ {
			ties = h.sumUpNode(u, ties[:0])
			h.keepLatest(u, ties, h.keys)
		}
	})
}

// sumUpNode fills the records of u, and appends its ties.
func (h *history) sumUpNode(u int32, ties []tie) []tie {
	for role := range h.roles {
		*h.record(u, role) = record{idle: least{never, never}, stale: least{never, never}}
	}
	var b, back bond
	touches := h.of(u)
	for slices.Sort(touches); len(touches) > 0; {
		head := touches[0]
		touches = b.read(touches)
		if h.record(u, head.role()).add(&b); len(touches) > 0 && touches[0].partner() == head.partner() {
			touches = back.read(touches)
			h.record(u, receives).add(&back)
			b.events.add(&back.events, 1)
			b.last[1], b.first[1] = max(b.last[1], back.last[1]), min(b.first[1], back.first[1])
		}
		ties = append(ties, tie{head.partner(), [weighings]float32{b.last.at(1), float32(math.Sqrt(float64(b.events.at(0)))), b.first.at(1)}})
	}
	return ties
}

// gather gives each event to both its ends. Events of one time share their mean age.
func (h *history) gather(events []csr.Event) {
	for _, e := range events {
		h.start[e.U+1]++
		h.start[e.V+1]++
	}
	for u := range h.start[1:] {
		h.start[u+1] += h.start[u]
	}
	next := slices.Clone(h.start)
	h.touches = csr.Make[touch](2 * len(events))
	for lo, hi := 0, 0; lo < len(events); lo = hi {
		for hi < len(events) && events[hi].Time == events[lo].Time {
			hi++
		}
		age := float32(1 - float64(lo+hi)/float64(2*len(events)))
		for _, e := range events[lo:hi] {
			h.touches[next[e.U]], h.touches[next[e.V]] = newTouch(e.V, sends, age), newTouch(e.U, h.roleOf(true), age)
			next[e.U]++
			next[e.V]++
		}
	}
}

func (h *history) of(u int32) []touch { return h.touches[h.start[u]:h.start[u+1]] }

// roleOf returns the role of a pair's first or second end.
func (h *history) roleOf(second bool) int { return csr.One(second) * (h.roles - 1) }

func (h *history) record(u int32, role int) *record { return &h.records[int(u)*h.roles+role] }

// bond returns the link with v in which u has this role. Its count is 0 if there is none.
func (h *history) bond(u, v int32, role int) bond {
	b, touches, link := bond{newest: never, oldest: never}, h.of(u), newTouch(v, role, 0)
	if i, _ := slices.BinarySearch(touches, link); i < len(touches) && touches[i]>>32 == link>>32 {
		b.read(touches[i:])
	}
	return b
}

// without returns the record of u in a role, less its link with v.
func (h *history) without(u, v int32, role int, linked bool) record {
	r := *h.record(u, role)
	if linked {
		if b := h.bond(u, v, role); b.count > 0 {
			r.drop(&b)
		}
	}
	return r
}
