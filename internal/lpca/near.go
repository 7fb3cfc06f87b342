package lpca

// The pairs two hops apart that can make the list. Equation 3 divides by a
// weighted mean of the two masses, so the end of smaller mass must share nearly
// all of it: a partner may lack at most (1 − floor)·mass + degree/4. It must
// therefore be next to one of that end's smallest neighbours, once they add up
// to more. Only their short lists are read, and the hubs' are skipped. This
// pays most where hubs dominate, since the floor is then close to 1.
// Without hubs it is cheaper to visit every path once, from its smaller end.

import (
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// nearHeavier offers the pairs of which u is the end of smaller mass.
func (w *worker) nearHeavier(u int32, top *rank.Top, pieces strongest) {
	from, floor := w.ends[u], top.Floor()
	spare := ((1-floor)*from.Mass + from.Degree/4) + slack*from.Mass
	read := w.chooseSmallest(u, spare)

	var reached []int32
	if top.Need(u) > 1 { // only a tie with a smaller node can still win
		reached = w.sums.SpreadTo(w.via, func(z int32) []int32 {
			if list := w.Neighbours(z); list[0] <= top.LastSource() {
				return list[:len(list)-len(w.Above(z, top.LastSource()))]
			}
			return nil
		})
	} else {
		reached = w.sums.Spread(w.via, -1)
	}
	w.open = w.open[:0]
	for _, v := range reached {
		shared := w.sums.Take(v)
		if shared < read-spare {
			continue
		}
		to := w.ends[v]
		if (to.Mass > from.Mass || to.Mass == from.Mass && v > u) && w.community[v] == w.community[u] &&
			Piece(from, to, shared+from.Mass-read, 2) >= floor && !w.Linked(u, v) {
			w.open = append(w.open, v)
		}
	}
	if len(w.open) == 0 {
		return
	}
	w.common = csr.Resize(w.common, len(w.open))
	w.sums.Between(u, w.open, w.common)
	for i, v := range w.open {
		if piece := Piece(from, w.ends[v], w.common[i], 2); piece >= top.Floor() {
			pieces.offer(piece, u, v, top)
		}
	}
}

// nearLater offers the pairs of u with later nodes, by visiting every path.
func (w *worker) nearLater(u int32, top *rank.Top, pieces strongest) {
	if top.Need(u) > 1 {
		return
	}
	from, floor := w.ends[u], top.Floor()
	for _, v := range w.sums.Unlinked(u, u) {
		common := w.sums.Take(v)
		piece := Piece(from, w.ends[v], common, 2)
		if piece >= floor && common > 0 && w.community[v] == w.community[u] {
			pieces.offer(piece, u, v, top)
			floor = top.Floor()
		}
	}
}

// hasHubs reports whether the end of a link has four times the mean degree, on average.
func (m *Kernel) hasHubs() bool {
	ends := 2 * float64(m.Links())
	return floats.Dot(m.degree, m.degree)*float64(m.Nodes()) > 4*ends*ends
}

// chooseSmallest leaves in via the neighbours of u of least degree, and returns
// their mass: more than spare, unless that is all of them.
func (w *worker) chooseSmallest(u int32, spare float64) (mass float64) {
	const margin = 1.3 // reading a little more rules out most partners unscored
	var classes [4 * 33]float64
	class := func(z int32) int { // four for each doubling
		degree := uint64(w.degree[z]) << 2
		length := bits.Len64(degree) - 3
		return 4*length + int(degree>>length&3)
	}
	last := 0
	for _, z := range w.Neighbours(u) {
		c := class(z)
		classes[c] += w.degree[z]
		last = max(last, c)
	}
	end := 0
	for ; end <= last && (mass <= spare || mass < margin*spare && classes[end] <= mass); end++ {
		mass += classes[end]
	}
	w.via = w.via[:0]
	for _, z := range w.Neighbours(u) {
		if class(z) < end {
			w.via = append(w.via, z)
		}
	}
	return mass
}
