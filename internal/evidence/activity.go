package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// timeFamilies returns the features of an event log, if the settings ask for them.
func (s *Source) timeFamilies(job par.Job) []family {
	if !s.Time {
		return nil
	}
	s.history = s.newHistory(job.Quiet())
	list := []family{activity(s.history), recentPaths(s.history)}
	if s.net.Directed() {
		list = append(list, replies(s.history))
	}
	return list
}

// linkRate is a rough estimate of how fast a node is gaining links.
func (r *nodeActivity) linkRate() float32 { return r.firstEvents.at(1) + r.lastEvents.at(2) }

// LinkRate returns a rough estimate of how fast u is gaining links, as a pair's first or
// second end. CoreFeatures.LinkRate is the product for both ends. It needs Settings.Time.
func (s *Source) LinkRate(u int32, second bool) float32 {
	s.history.read()
	return s.history.nodeActivity(u, s.history.roleOf(second)).linkRate()
}

func byHalfLife(what string, lives []string) []column {
	return csr.Map(lives, func(life string) column { return column{what + " " + life, activityNoise} })
}

// A node has the same activity in all its pairs, so trees could identify it by that.
func activityNoise(float32) float32 { return 0.2 }

// activity is each end's exponentially decayed counts of events and partners, and its age.
func activity(h *history) family {
	lives := halfLives()
	return family{
		name: "activity",
		pair: columns(nil, "link rate", "latest link rate", "idle longer", "idle shorter", "ages apart"),
		core: map[string]coreFeature{"link rate": coreLinkRate},
		end: slices.Concat(
			byHalfLife("events", lives[:]), byHalfLife("new partners", lives[:]), byHalfLife("partners", lives[:3]),
			columns(activityNoise, "events per link", "idle", "since a new partner", "age", "new partners per age")),
		fillPair: func(at *visit, out []float32) {
			linked := at.on(h.skeleton).linked
			a, b := h.without(at.u, at.v, sends, linked), h.without(at.v, at.u, h.roleOf(true), linked)
			put(out, a.linkRate()*b.linkRate(), a.lastEvents.at(2)*b.lastEvents.at(2),
				greater(a.idle[0], b.idle[0]), lesser(a.idle[0], b.idle[0]),
				greater(a.minusAge[0]-b.minusAge[0], b.minusAge[0]-a.minusAge[0]))
		},
		fillEnd: func(at *visit, out []float32) {
			r := h.without(at.u, at.v, h.roleOf(at.second), at.on(h.skeleton).linked)
			for i := range rates {
				out[i], out[rates+i] = r.events.at(i), r.firstEvents.at(i)
			}
			age, links := 0-r.minusAge[0], float32(r.links)
			put(out[2*rates:], r.lastEvents.at(0), r.lastEvents.at(1), r.lastEvents.at(2),
				ratio(float32(r.count), links), r.idle[0], r.sinceNewLink[0], age, links/(age+0.02))
		},
		explain: func(t explainer) string {
			return fmt.Sprintf("in the last tenth of the log, %s and %s", h.explainRecent(t, 0), h.explainRecent(t, 1))
		},
		newGenerator: h.mostActive(),
	}
}

// explainRecent counts an end's events with others in the last tenth of the log.
func (h *history) explainRecent(t explainer, end int) string {
	const tenth = 0.1
	var events, partners float32
	role, incident := h.roleOf(end == 1), h.incident[t.endpoints[end].u]
	for i, e := range incident {
		if e.role() == role && e.partner() != t.endpoints[end].v && e.age() <= tenth {
			events++
			partners += float32(csr.One(i+1 == len(incident) || incident[i+1]>>32 != e>>32))
		}
	}
	verb := "had"
	if h.net.Directed() {
		verb = [...]string{sends: "sent", receives: "received"}[role]
	}
	return fmt.Sprintf("%s %s %s (%s)",
		t.names[end], verb, count(events, t.other+"event"), count(partners, "new partner"))
}

// mostActive generates the nodes of highest link rate as candidates.
func (h *history) mostActive() func() Generator {
	type target struct {
		node     int32
		linkRate float32
	}
	const most = 1000
	targets := sync.OnceValue(func() (list []target) {
		for v := range int32(h.skeleton.Graph.Nodes()) {
			if linkRate := h.LinkRate(v, true); linkRate > 0 && h.space.IsTarget(v) {
				list = append(list, target{v, linkRate})
			}
		}
		slices.SortFunc(list, func(a, b target) int {
			return cmp.Or(cmp.Compare(b.linkRate, a.linkRate), cmp.Compare(h.keys[a.node], h.keys[b.node]))
		})
		return slices.Clone(list[:min(len(list), most)])
	})
	return func() Generator {
		return func(u int32, budget int, offer func(v int32, strength float32)) {
			list, own := targets(), h.LinkRate(u, false)+decayUnit
			for _, v := range list[:min(len(list), h.effort(u, budget))] {
				offer(v.node, own*v.linkRate)
			}
		}
	}
}

// replies is when the target wrote to the source, and what each end does in its other role.
func replies(h *history) family {
	return family{
		name: "replies",
		pair: columns(nil, "events", "recent events", "since the last", "since the first"),
		end:  columns(activityNoise, "events", "new partners", "latest partners", "idle", "age"),
		fillPair: func(at *visit, out []float32) {
			b := h.linkEvents(at.u, at.v, receives)
			put(out, float32(b.count), b.events.at(1), b.newest, b.oldest)
		},
		fillEnd: func(at *visit, out []float32) {
			r := h.nodeActivity(at.u, h.roleOf(!at.second))
			put(out, r.events.at(1), r.firstEvents.at(1), r.lastEvents.at(2), r.idle[0], 0-r.minusAge[0])
		},
		explain: func(t explainer) string {
			if t.pair("events") == 0 {
				return fmt.Sprintf("%s has nothing from %s to answer", t.names[0], t.names[1])
			}
			return fmt.Sprintf("%s has had %s from %s, and the log has %s after the latest",
				t.names[0], count(t.pair("events"), "event"), t.names[1],
				count(t.pair("since the last")*float32(len(h.net.Events()))-0.5, "event"))
		},
	}
}
