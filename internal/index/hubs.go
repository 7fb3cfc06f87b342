package index

import (
	"encoding/binary"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// One node's list, without reading its hubs' lists. Nodes next to the same hubs
// (and of one kind: for a ratio, of one degree) form a class, and all of a class that
// the source reaches only through hubs tie. So each class is scored once, and
// only its first few members can win. This pays where a few hubs hold most
// paths, which would otherwise make the lists of all nodes cost n².

const (
	leastHubDegree = 64
	candidateCost  = 16 // of a path that ends in an exact score, in plain paths
)

type hubClasses struct {
	hubDegree int               // the least degree of a hub
	nextTo    map[int32][]int32 // by hub, the classes of its neighbours
	members   [][]int32         // by class, ascending
	cost      float64           // of the lists of all nodes, in paths
}

// bestHubClasses lowers the degree that makes a hub for as long as that pays.
func bestHubClasses(g *csr.Graph, kind func([]byte, int32) []byte) *hubClasses {
	order := g.ByDegree()
	var best *hubClasses
	for hubs := 0; hubs < len(order) && g.Degree(order[hubs]) >= leastHubDegree; {
		hubDegree := max(g.Degree(order[hubs])/4, leastHubDegree)
		for hubs < len(order) && g.Degree(order[hubs]) >= hubDegree {
			hubs++
		}
		next := newHubClasses(g, order[:hubs], kind)
		if best != nil && next.cost >= best.cost {
			break
		}
		best = next
	}
	return best
}

func newHubClasses(g *csr.Graph, hubs []int32, kind func([]byte, int32) []byte) *hubClasses {
	h := &hubClasses{hubDegree: g.Degree(hubs[len(hubs)-1]), nextTo: make(map[int32][]int32, len(hubs))}
	// A class is known by a node's kind, and then its hubs.
	numbers := map[string]int32{}
	var key []byte
	for v := range int32(g.Nodes()) {
		degree := g.Degree(v)
		if degree < h.hubDegree {
			h.cost += candidateCost * float64(degree) * float64(degree)
		}
		key = kind(key[:0], v)
		firstHub := len(key)
		for _, z := range g.Neighbours(v) {
			if g.Degree(z) >= h.hubDegree {
				key = binary.LittleEndian.AppendUint32(key, uint32(z))
			}
		}
		class, known := numbers[string(key)]
		if !known {
			class, h.members = int32(len(h.members)), append(h.members, nil)
			numbers[string(key)] = class
			for rest := key[firstHub:]; len(rest) > 0; rest = rest[4:] {
				hub := int32(binary.LittleEndian.Uint32(rest))
				h.nextTo[hub] = append(h.nextTo[hub], class)
				h.cost += 2 * float64(g.Degree(hub))
			}
		}
		h.members[class] = append(h.members[class], v)
	}
	return h
}

// classesFor returns the classes if they make the list of u cheaper. They take a
// few passes over the graph, so they wait until hubs have cost more than that.
func (t *TwoHop) classesFor(u int32, k int) *hubClasses {
	const passes = 64
	paths, light := 0, 0
	for _, z := range t.Neighbours(u) {
		degree := t.Degree(z)
		paths, light = paths+degree, light+degree*csr.One(degree < leastHubDegree)
	}
	if paths/candidateCost-light <= k {
		return nil
	}
	if enough := passes * int64(t.Links()); t.hubPaths.Load() < enough && t.hubPaths.Add(int64(paths)) < enough {
		return nil
	}
	h, cost := t.classes(), candidateCost*k
	if h == nil {
		return nil
	}
	for _, z := range t.Neighbours(u) {
		if degree := t.Degree(z); degree < h.hubDegree {
			cost += candidateCost * degree
		} else {
			cost += 4 * len(h.nextTo[z])
		}
	}
	if cost >= paths {
		return nil
	}
	return h
}

func (w *twoHopWorker) suggestBesideHubs(h *hubClasses, u, after int32, top *rank.Top) {
	if w.classSums == nil {
		w.classSums = make([]float64, len(h.members))
	}
	w.via, w.touched = w.via[:0], w.touched[:0]
	for _, z := range w.Neighbours(u) {
		if w.Degree(z) < h.hubDegree {
			w.via = append(w.via, z)
			continue
		}
		for _, class := range h.nextTo[z] {
			if w.classSums[class] == 0 {
				w.touched = append(w.touched, class)
			}
			w.classSums[class] += w.weight[z]
		}
	}
	reached := w.sums.Spread(w.via, after)
	for _, class := range w.touched {
		members := h.members[class]
		score := w.finish(w.classSums[class], u, members[0])
		if w.classSums[class] = 0; score < top.Floor() {
			continue
		}
		if top.FewAmong(len(members)) {
			members = csr.AppendShared(w.candidates[:0], members, top.Among())
			w.candidates = members
		}
		first, _ := slices.BinarySearch(members, after+1)
		for _, v := range members[first:] {
			if !top.Admits(score, u, v) {
				break
			}
			if w.sums.sum[v] == 0 && v != u && !w.Linked(u, v) {
				top.Offer(score, u, v)
			}
		}
	}
	w.candidates = w.candidates[:0]
	for _, v := range reached {
		if w.sums.Take(v); v != u && !w.Linked(u, v) {
			w.candidates = append(w.candidates, v)
		}
	}
	w.verify(u, top)
}
