package evidence

// Features for cold start. Nodes with one link are too few to learn from, and differ
// from new nodes, which will have as many links as any other. So a second Source
// describes any pair with the links of one end, or of both, hidden. It needs no paths.

import (
	"fmt"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
)

// ColdStart returns the cold-start Source, or nil without attributes. The cold end
// of a pair is the one without links, or else is chosen by a hash of the keys.
func (s *Source) ColdStart() *Source {
	if s.table == nil {
		return nil
	}
	t := *s.table
	n := &Source{
		Settings: s.Settings, net: s.net, space: s.space, keys: s.keys, tieBreak: s.tieBreak,
		skeleton: s.skeleton, relation: s.relation, table: &t, pathFamilies: 1,
	}
	t.Source, t.coldStart = n, true
	t.encodings = nil // category counts would leak the hidden degree
	n.layout = newLayout(append([]family{degreesLeft(&t)}, t.families()...))
	n.workers.New = n.newWorker
	return n
}

// isCold reports whether the links of u are hidden in its pair with v.
func (t *table) isCold(u, v int32) bool {
	const bothShare = 0.1
	if t == nil || !t.coldStart {
		return false
	}
	if g := t.skeleton.Graph; g.Degree(u) == 0 || g.Degree(v) == 0 {
		return g.Degree(u) == 0
	}
	h := keyed.Hash(t.Seed).Pair(t.keys[u], t.keys[v])
	return h.Share() < bothShare || h.With(t.keys[u]) < h.With(t.keys[v])
}

// DegreesLeft returns the degrees of a pair's ends without their own link, and 0 for a cold end.
func (s *Source) DegreesLeft(p csr.Pair) (degrees [2]float32) {
	own := csr.One(s.skeleton.Graph.Linked(p.U, p.V))
	for end, q := range [2]csr.Pair{p, {U: p.V, V: p.U}} {
		if !s.table.isCold(q.U, q.V) {
			degrees[end] = float32(s.skeleton.Graph.Degree(q.U) - own)
		}
	}
	return degrees
}

// coldEndLast orders a pair without leaking the degree of a cold end.
func (s *Source) coldEndLast(p csr.Pair) csr.Pair {
	first, second := s.table.isCold(p.U, p.V), s.table.isCold(p.V, p.U)
	if first && (!second || s.keys[p.U] < s.keys[p.V]) {
		return csr.Pair{U: p.V, V: p.U}
	}
	return p
}

// degreesLeft is the degree of the end that is not cold.
func degreesLeft(t *table) family {
	f := family{name: "degrees", end: columns(degreeNoise, "degree"), core: degreeCore()}
	if t.net.Directed() {
		f.end = slices.Concat(f.end, columns(degreeNoise, "degree this way"))
	}
	f.fillEnd = func(at *visit, out []float32) {
		out[0] = t.DegreesLeft(csr.Pair{U: at.u, V: at.v})[0]
		if out[0] > 0 && t.net.Directed() {
			out[1] = t.otherLinks(at)
		}
	}
	f.explain = func(t explainer) string {
		return fmt.Sprintf(
			"%s has %s and %s has %s; a node without any is taken for a newcomer, who will link like others",
			t.names[0], count(t.end(0, "degree"), "link"), t.names[1], count(t.end(1, "degree"), "link"))
	}
	return f
}
