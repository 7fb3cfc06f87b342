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

// decayed is a sum under each rate, in whole units so that a term can be taken out again.
type decayed [rates]int64

const decayUnit = 1.0 / (1 << 30)

// decay returns what is left of one event of this age.
func decay(age float32) (f decayed) {
	left := math.Exp(-4 * math.Ln2 * float64(age))
	for i := 0; i < rates && left >= decayUnit; i++ {
		f[i] = int64(left / decayUnit)
		left *= left
		left *= left
	}
	return f
}

func (f *decayed) add(other *decayed, sign int64) {
	for i, x := range other {
		f[i] += sign * x
	}
}

func (f *decayed) at(rate int) float32 { return float32(f[rate]) * decayUnit }

// A touch is an event as one end saw it: the partner, the end's role, and the age.
// Sorted, a node's touches gather by link, the newest first.
type incidentEvent uint64

// The roles. Without direction, both ends send.
const (
	sends = iota
	receives
)

func newIncidentEvent(partner int32, role int, age float32) incidentEvent {
	return incidentEvent(partner)<<33 | incidentEvent(role)<<32 | incidentEvent(math.Float32bits(age))
}

func (t incidentEvent) partner() int32 { return int32(t >> 33) }
func (t incidentEvent) role() int      { return int(t >> 32 & 1) }
func (t incidentEvent) age() float32   { return math.Float32frombits(uint32(t)) }

// never is the age of what has not happened.
const never = 1

// linkEvents sums up the events of one link.
type linkEvents struct {
	events, last, first decayed
	count               int64
	newest, oldest      float32
}

// read sums up the link that touches begins with, and returns the touches after it.
func (b *linkEvents) read(incident []incidentEvent) []incidentEvent {
	*b = linkEvents{newest: incident[0].age()}
	for link := incident[0] >> 32; len(incident) > 0 && incident[0]>>32 == link; incident = incident[1:] {
		b.count, b.oldest = b.count+1, incident[0].age()
		if b.first = decay(b.oldest); b.count == 1 {
			b.last = b.first
		}
		b.events.add(&b.first, 1)
	}
	return incident
}

// twoSmallest is the two least of some values, so that any one can be left out.
type twoSmallest [2]float32

func (l *twoSmallest) add(x float32) { l[0], l[1] = lesser(l[0], x), lesser(l[1], greater(l[0], x)) }

func (l *twoSmallest) drop(x float32) {
	if x == l[0] {
		l[0] = l[1]
	}
}

// nodeActivity sums up the links of one node in one role.
type nodeActivity struct {
	events                  decayed
	firstEvents, lastEvents decayed // links, by their first event and by their last
	count, links            int64
	idle, sinceNewLink      twoSmallest // the ages of the last event, and of the last new link
	minusAge                twoSmallest // minus the age of the first event
}

func (r *nodeActivity) tally(b *linkEvents, sign int64) {
	r.events.add(&b.events, sign)
	r.firstEvents.add(&b.first, sign)
	r.lastEvents.add(&b.last, sign)
	r.count, r.links = r.count+sign*b.count, r.links+sign
}

func (r *nodeActivity) add(b *linkEvents) {
	r.tally(b, 1)
	r.idle.add(b.newest)
	r.sinceNewLink.add(b.oldest)
	r.minusAge.add(-b.oldest)
}

// drop may be called once.
func (r *nodeActivity) drop(b *linkEvents) {
	r.tally(b, -1)
	r.idle.drop(b.newest)
	r.sinceNewLink.drop(b.oldest)
	r.minusAge.drop(-b.oldest)
}

// history is a log, node by node.
type history struct {
	*Source
	start    []int
	incident []incidentEvent
	roles    int
	records  []nodeActivity // by node, and then by role
	recentLinks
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
	h.records = csr.Make[nodeActivity](n * h.roles)
	h.recentLinks = newRecentLinks(h.skeleton.Graph, min(mostFollowed, h.HubSample))
	job.Spread(n, 256, func(lo, hi int) {
		var links []recentLink
		for u := int32(lo); u < int32(hi); u++ {
			links = h.sumUpNode(u, links[:0])
			h.keepLatest(u, links, h.keys)
		}
	})
}

// sumUpNode fills the records of u, and appends its ties.
func (h *history) sumUpNode(u int32, links []recentLink) []recentLink {
	for role := range h.roles {
		*h.nodeActivity(u, role) = nodeActivity{idle: twoSmallest{never, never}, sinceNewLink: twoSmallest{never, never}}
	}
	var b, back linkEvents
	incident := h.of(u)
	for slices.Sort(incident); len(incident) > 0; {
		head := incident[0]
		incident = b.read(incident)
		if h.nodeActivity(u, head.role()).add(&b); len(incident) > 0 && incident[0].partner() == head.partner() {
			incident = back.read(incident)
			h.nodeActivity(u, receives).add(&back)
			b.events.add(&back.events, 1)
			b.last[1], b.first[1] = max(b.last[1], back.last[1]), min(b.first[1], back.first[1])
		}
		links = append(links, recentLink{head.partner(), [weightings]float32{b.last.at(1), float32(math.Sqrt(float64(b.events.at(0)))), b.first.at(1)}})
	}
	return links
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
	h.incident = csr.Make[incidentEvent](2 * len(events))
	for lo, hi := 0, 0; lo < len(events); lo = hi {
		for hi < len(events) && events[hi].Time == events[lo].Time {
			hi++
		}
		age := float32(1 - float64(lo+hi)/float64(2*len(events)))
		for _, e := range events[lo:hi] {
			h.incident[next[e.U]], h.incident[next[e.V]] = newIncidentEvent(e.V, sends, age), newIncidentEvent(e.U, h.roleOf(true), age)
			next[e.U]++
			next[e.V]++
		}
	}
}

func (h *history) of(u int32) []incidentEvent { return h.incident[h.start[u]:h.start[u+1]] }

// roleOf returns the role of a pair's first or second end.
func (h *history) roleOf(second bool) int { return csr.One(second) * (h.roles - 1) }

func (h *history) nodeActivity(u int32, role int) *nodeActivity {
	return &h.records[int(u)*h.roles+role]
}

// linkEvents returns the link with v in which u has this role. Its count is 0 if there is none.
func (h *history) linkEvents(u, v int32, role int) linkEvents {
	b, incident, link := linkEvents{newest: never, oldest: never}, h.of(u), newIncidentEvent(v, role, 0)
	if i, _ := slices.BinarySearch(incident, link); i < len(incident) && incident[i]>>32 == link>>32 {
		b.read(incident[i:])
	}
	return b
}

// without returns the record of u in a role, less its link with v.
func (h *history) without(u, v int32, role int, linked bool) nodeActivity {
	r := *h.nodeActivity(u, role)
	if linked {
		if b := h.linkEvents(u, v, role); b.count > 0 {
			r.drop(&b)
		}
	}
	return r
}
