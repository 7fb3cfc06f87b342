package csr

import (
	"cmp"
	"slices"
)

// MaxRelations is the most that a network may have.
const MaxRelations = 20_000

// Fact is a typed link: its ends, and the index of its relation.
type Fact struct{ U, R, V int32 }

// Pair returns the ends.
func (f Fact) Pair() Pair { return Pair{f.U, f.V} }

// CompareFacts orders them by source, relation and target.
func CompareFacts(a, b Fact) int {
	if a.U != b.U {
		return int(a.U - b.U)
	}
	return cmp.Or(int(a.R-b.R), int(a.V-b.V))
}

// Facts is the layer of typed links. In a network everything is ascending, and each relation is in use.
type Facts struct {
	Relations []string
	Stated    []Fact
	Refuted   []Fact // none is stated
	Confirmed []Fact // by a label; each is stated
	Rejected  []Fact // by a label; each is refuted
}

// HasFact reports whether an ascending list has f.
func HasFact(list []Fact, f Fact) bool {
	_, found := slices.BinarySearchFunc(list, f, CompareFacts)
	return found
}

// Relation returns the index of one.
func (f *Facts) Relation(name string) (int32, bool) {
	r, ok := slices.BinarySearch(f.Relations, name)
	return int32(r), ok
}

func (f *Facts) lists() [4]*[]Fact {
	return [...]*[]Fact{&f.Stated, &f.Refuted, &f.Confirmed, &f.Rejected}
}

// Moved returns the facts with their ends in other places, less those with an end at −1 and self-loops.
func (f Facts) Moved(place func(int32) int32) Facts {
	for _, list := range f.lists() {
		moved := Map(*list, func(x Fact) Fact { return Fact{place(x.U), x.R, place(x.V)} })
		*list = slices.DeleteFunc(moved, func(x Fact) bool { return x.U < 0 || x.V < 0 || x.U == x.V })
	}
	return f
}

// Labelled returns the facts with some confirmed, where the verdict is true, and others refuted.
func (f Facts) Labelled(verdicts map[Fact]bool) Facts {
	var lists [2][]Fact
	for x, confirmed := range verdicts {
		lists[One(confirmed)] = append(lists[One(confirmed)], x)
	}
	f.Stated = slices.DeleteFunc(slices.Concat(f.Stated, lists[1]), func(x Fact) bool {
		confirmed, labelled := verdicts[x]
		return labelled && !confirmed
	})
	f.Confirmed = slices.Concat(f.Confirmed, lists[1])
	f.Refuted, f.Rejected = slices.Concat(f.Refuted, lists[0]), slices.Concat(f.Rejected, lists[0])
	return f
}

// Facts returns the typed links, or nil.
func (n *Network) Facts() *Facts { return n.facts }

// WithFacts returns the directed network of these facts on the nodes of n. They may be in any order.
func (n *Network) WithFacts(f Facts) *Network {
	f = f.Moved(func(u int32) int32 { return u })
	used, names := make([]bool, len(f.Relations)), f.Relations
	for _, x := range slices.Concat(f.Stated, f.Refuted) {
		used[x.R] = true
	}
	f.Relations = nil
	for r, name := range names {
		if used[r] {
			f.Relations = append(f.Relations, name)
		}
	}
	slices.Sort(f.Relations)
	indices := Map(names, func(name string) int32 {
		r, _ := f.Relation(name)
		return r
	})
	for _, list := range f.lists() {
		*list = slices.DeleteFunc(*list, func(x Fact) bool { return !used[x.R] })
		for i, x := range *list {
			(*list)[i].R = indices[x.R]
		}
		slices.SortFunc(*list, CompareFacts)
		*list = slices.Compact(*list)
	}
	f.Refuted = slices.DeleteFunc(f.Refuted, func(x Fact) bool { return HasFact(f.Stated, x) })
	f.Confirmed = slices.DeleteFunc(f.Confirmed, func(x Fact) bool { return !HasFact(f.Stated, x) })
	f.Rejected = slices.DeleteFunc(f.Rejected, func(x Fact) bool { return !HasFact(f.Refuted, x) })
	typed, rows := n.sameNodes(), []Rows{{Pairs: Map(f.Stated, Fact.Pair)}}
	typed.skeleton, typed.facts = *skeletonOf(n.skeleton.Nodes(), rows), &f
	typed.layLinks(Layers{Directed: true}, rows)
	return typed
}

func (e *encoder) putFacts(f *Facts) {
	if put(e, []bool{f != nil}); f == nil {
		return
	}
	e.putStrings(f.Relations)
	for _, list := range f.lists() {
		put(e, Map(*list, func(x Fact) int32 { return x.U }))
		put(e, Map(*list, func(x Fact) int32 { return x.V }))
		put(e, Map(*list, func(x Fact) int32 { return x.R }))
	}
}

// getFacts returns n with them, if it has any.
func (d *decoder) getFacts(n *Network) *Network {
	isTyped := get[bool](d)
	if !d.require(len(isTyped) == 1) || !isTyped[0] {
		return n
	}
	f := Facts{Relations: d.getStrings()}
	for _, list := range f.lists() {
		ends, relations := d.getPairs(n), get[int32](d)
		for i := 0; i < len(ends) && d.require(len(relations) == len(ends) &&
			uint(relations[i]) < uint(len(f.Relations))); i++ {
			*list = append(*list, Fact{ends[i].U, relations[i], ends[i].V})
		}
	}
	if !d.require(n.Directed() && len(f.Relations) <= MaxRelations && ascends(f.Relations)) {
		return nil
	}
	return n.WithFacts(f)
}
