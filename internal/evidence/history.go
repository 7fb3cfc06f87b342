package evidence

// Time is measured in events: an event's age is the share of all events that came
// after it. So features do not depend on the unit, on quiet periods or on outlying
// dates, and rows from different moments of a growing log are comparable. A link's own
// events are left out of its features, but still count towards the ages of others.

import (
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// halfLives names the rates of exponential decay, as shares of the log.
func halfLives() [rates]string { return [rates]string{"1/4", "1/16", "1/64", "1/256", "1/1024"} }

const rates = 5

// decayed is an exponentially decayed sum at each rate, in fixed point so that a term can be subtracted exactly.
type decayed [rates]int64

const decayUnit = 1.0 / (1 << 30)

// decay returns the weights of one event of this age.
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

// incidentEvent packs an event of one node: the partner, the node's role, and the age.
// Sorting groups a node's events by link, the newest first.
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

// read sums up the first link's events, and returns the remaining events.
func (b *linkEvents) read(incident []incidentEvent) []incidentEvent {
	*b = linkEvents{newest: incident[0].age()}
	for link := incident[0] >> 32; len(incident) > 0 && incident[0]>>32 == link; incident = incident[1:] {
		b.count++
		b.oldest = incident[0].age()
		b.first = decay(b.oldest)
		if b.count == 1 {
			b.last = b.first
		}
		b.events.add(&b.first, 1)
	}
	return incident
}

// twoSmallest keeps a minimum from which any one value can be left out.
type twoSmallest [2]float32

func (l *twoSmallest) add(x float32) { l[0], l[1] = min(l[0], x), min(l[1], max(l[0], x)) }

func (l *twoSmallest) drop(x float32) {
	if x == l[0] {
		l[0] = l[1]
	}
}

// nodeActivity sums up the links of one node in one role.
type nodeActivity struct {
	events                  decayed
	firstEvents, lastEvents decayed // of each link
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

// drop leaves one link out. A second call would give wrong minima.
func (r *nodeActivity) drop(b *linkEvents) {
	r.tally(b, -1)
	r.idle.drop(b.newest)
	r.sinceNewLink.drop(b.oldest)
	r.minusAge.drop(-b.oldest)
}

// history is the event log, indexed by node.
type history struct {
	*Source
	incident [][]incidentEvent // by node
	lastAge  float32           // of the last event
	roles    int
	activity []nodeActivity // by node, and then by role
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
	h.gather(h.net.Events(), n)
	h.activity = csr.Make[nodeActivity](n * h.roles)
	h.recentLinks = newRecentLinks(job, h.skeleton.Graph, min(mostFollowed, h.HubSample))
	job.Spread(n, 256, func(lo, hi int) {
		var links []recentLink
		for u := int32(lo); u < int32(hi); u++ {
			links = h.sumUpNode(u, links[:0])
			h.keepLatest(u, links, h.keys)
		}
	})
}

// sumUpNode fills the activity of u, and appends its links with their weights.
func (h *history) sumUpNode(u int32, links []recentLink) []recentLink {
	none := twoSmallest{never, never}
	for role := range h.roles {
		*h.nodeActivity(u, role) = nodeActivity{idle: none, sinceNewLink: none}
	}
	var b, back linkEvents
	incident := h.incident[u]
	slices.Sort(incident)
	for len(incident) > 0 {
		head := incident[0]
		incident = b.read(incident)
		h.nodeActivity(u, head.role()).add(&b)
		if len(incident) > 0 && incident[0].partner() == head.partner() {
			incident = back.read(incident)
			h.nodeActivity(u, receives).add(&back)
			b.events.add(&back.events, 1)
			b.last[1], b.first[1] = max(b.last[1], back.last[1]), min(b.first[1], back.first[1])
		}
		weights := [weightings]float32{b.last.at(1), root(b.events.at(0)), b.first.at(1)}
		links = append(links, recentLink{head.partner(), weights})
	}
	return links
}

// gather gives each event to both its ends. Events of one time share their mean age.
func (h *history) gather(events []csr.Event, nodes int) {
	next := make([]int, nodes)
	for _, e := range events {
		next[e.U]++
		next[e.V]++
	}
	var all []incidentEvent
	all, h.incident = newLists[incidentEvent](next)
	for lo, hi := 0, 0; lo < len(events); lo = hi {
		for hi < len(events) && events[hi].Time == events[lo].Time {
			hi++
		}
		h.lastAge = float32(1 - float64(lo+hi)/float64(2*len(events)))
		for _, e := range events[lo:hi] {
			all[next[e.U]] = newIncidentEvent(e.V, sends, h.lastAge)
			all[next[e.V]] = newIncidentEvent(e.U, h.roleOf(true), h.lastAge)
			next[e.U]++
			next[e.V]++
		}
	}
}

// newLists returns one array, and its parts of the given lengths. It replaces each length by the part's start.
func newLists[T any](lengths []int) (all []T, lists [][]T) {
	all, lists = csr.Make[T](csr.Offsets(lengths)), csr.Make[[]T](len(lengths))
	end := len(all)
	for i, start := range slices.Backward(lengths) {
		lists[i], end = all[start:end:end], start
	}
	return all, lists
}

// roleOf returns the role of a pair's first or second end.
func (h *history) roleOf(second bool) int { return csr.One(second) * (h.roles - 1) }

func (h *history) nodeActivity(u int32, role int) *nodeActivity {
	return &h.activity[int(u)*h.roles+role]
}

// linkEvents returns the link with v in which u has this role. Its count is 0 if there is none.
func (h *history) linkEvents(u, v int32, role int) linkEvents {
	b := linkEvents{newest: never, oldest: never}
	incident, link := h.incident[u], newIncidentEvent(v, role, 0)
	if i, _ := slices.BinarySearch(incident, link); i < len(incident) && incident[i]>>32 == link>>32 {
		b.read(incident[i:])
	}
	return b
}

// without returns the activity of u in a role, leaving out its link with v.
func (h *history) without(u, v int32, role int, linked bool) nodeActivity {
	r := *h.nodeActivity(u, role)
	if linked {
		if b := h.linkEvents(u, v, role); b.count > 0 {
			r.drop(&b)
		}
	}
	return r
}
