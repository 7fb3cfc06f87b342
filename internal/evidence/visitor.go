package evidence

import (
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// WithVisitor returns the Source for a network that has one more node than that of s: a visitor, with a link
// to each node of its basket. In a log, those events join the last ones and age no others, so only
// their ends are summed up again.
func (s *Source) WithVisitor(net *csr.Network) *Source {
	visited := New(par.Job{}, net, s.Settings)
	// The visitor is the last node, unless no higher ID was free.
	if s.history != nil && slices.Equal(s.keys, visited.keys[:len(s.keys)]) {
		visited.history.read = sync.OnceFunc(func() { visited.history.addVisitor(s.history) })
	}
	return visited
}

// addVisitor fills h from the history without its last node, and shares the lists that stay.
func (h *history) addVisitor(old *history) {
	old.read()
	g, visitor := h.skeleton.Graph, int32(len(old.incident))
	h.incident = append(slices.Clip(old.incident), nil)
	h.activity = slices.Concat(old.activity, make([]nodeActivity, h.roles))
	h.recentLinks = recentLinks{
		old.follow, append(slices.Clip(old.latest), nil), append(slices.Clip(old.inverse), [weightings]float32{}),
	}
	change := func(u int32, events ...incidentEvent) {
		h.incident[u], h.latest[u] = slices.Concat(h.incident[u], events), make([]recentLink, h.kept(g, u))
		h.keepLatest(u, h.sumUpNode(u, nil), h.keys)
	}
	for _, v := range g.Neighbours(visitor) {
		change(v, newIncidentEvent(visitor, h.roleOf(true), old.lastAge))
	}
	change(visitor, csr.Map(g.Neighbours(visitor), func(v int32) incidentEvent {
		return newIncidentEvent(v, sends, old.lastAge)
	})...)
}
