package attribute

// TF-IDF vectors. Weights are integers, so that sums do not depend on their order.

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/sparse"
)

const (
	mostTerms  = 64 // of a node: those of the greatest weight
	unitWeight = 1 << 12
)

type entry struct{ index, weight int32 }

// TermSets is the Values of Terms: a sparse vector of length unitWeight for each node.
type TermSets struct {
	vectors   [][]entry // less the terms that no other node has
	counts    []int32   // by node, those included
	hashes    []keyed.Hash
	frequency []int32 // by term, the number of nodes that have it
}

// words yields the runs of letters and digits. In scripts that put no spaces
// between words, each sign is one.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, r := range text {
			alone := r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
			if !alone && (unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)) {
				continue
			}
			_, size := utf8.DecodeRuneInString(text[i:])
			if i > start && !yield(text[start:i]) || alone && !yield(text[i:i+size]) {
				return
			}
			start = i + size
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

func wordHash(h keyed.Hash, word string) keyed.Hash {
	for _, r := range word {
		h = (h ^ keyed.Hash(unicode.ToLower(r))) * 0x100000001b3
	}
	return h.With(0)
}

type termCount struct {
	term  keyed.Hash
	count float32
}

// appendTerms appends the terms of u in one column. A number or a feature is a term where it is not 0.
func appendTerms(dst []termCount, c *csr.Column, salt keyed.Hash, u int32) []termCount {
	switch {
	case c.Kind == csr.Features:
		for j, x := range c.Vector(u) {
			if x != 0 {
				dst = append(dst, termCount{salt.With(uint64(2*j + csr.One(x < 0))), max(x, -x)})
			}
		}
	case c.Kind == csr.Numbers:
		if x := c.Numbers[u]; x > 0 || x < 0 {
			dst = append(dst, termCount{salt.With(uint64(csr.One(x < 0))), 1})
		}
	case c.Codes[u] < 0:
	case c.Kind == csr.Categories:
		dst = append(dst, termCount{keyed.New(uint64(salt), c.Values[c.Codes[u]]), 1})
	default:
		for word := range words(c.Values[c.Codes[u]]) {
			dst = append(dst, termCount{wordHash(salt, word), 1})
		}
	}
	return dst
}

func saltOf(c *csr.Column) keyed.Hash { return keyed.New(uint64(c.Kind), c.Name) }

// merged adds up the counts of each term.
func merged(list []termCount) []termCount {
	slices.SortFunc(list, func(a, b termCount) int { return cmp.Compare(a.term, b.term) })
	kept := list[:0]
	for _, m := range list {
		if last := len(kept) - 1; last >= 0 && kept[last].term == m.term {
			kept[last].count += m.count
		} else {
			kept = append(kept, m)
		}
	}
	return kept
}

func readTerms(job par.Job, r rows, columns []*csr.Column) *TermSets {
	t := &TermSets{vectors: make([][]entry, r.count), counts: make([]int32, r.count)}
	salts := csr.Map(columns, saltOf)
	const batch = 1 << 14 // nodes; bounds the memory for counts
	termCounts := make([][]termCount, min(batch, r.count))
	known, ids := 0, map[keyed.Hash]int32{}
	for first := 0; first < r.count; first += batch {
		some := termCounts[:min(batch, r.count-first)]
		job.Spread(len(some), 256, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				list := some[i][:0]
				for j, c := range columns {
					list = appendTerms(list, c, salts[j], r.node(first+i))
				}
				some[i] = merged(list)
			}
		})
		for i, list := range some {
			t.record(first+i, list, ids)
			known += csr.One(len(list) > 0)
		}
	}
	idf := make([]float32, len(t.frequency))
	for term, frequency := range t.frequency {
		idf[term] = float32(math.Log(float64(known+1) / float64(frequency)))
	}
	job.Spread(r.count, 256, func(lo, hi int) {
		for u := lo; u < hi; u++ {
			t.vectors[u] = t.applyIDF(t.vectors[u], idf)
		}
	})
	return t
}

// record stores the square root of each count as the float bits of its weight, for applyIDF.
func (t *TermSets) record(u int, list []termCount, ids map[keyed.Hash]int32) {
	t.vectors[u], t.counts[u] = make([]entry, len(list)), int32(len(list))
	for i, m := range list {
		id, seen := ids[m.term]
		if !seen {
			id = int32(len(t.hashes))
			ids[m.term] = id
			t.hashes, t.frequency = append(t.hashes, m.term), append(t.frequency, 0)
		}
		t.frequency[id]++
		t.vectors[u][i] = entry{id, int32(math.Float32bits(float32(math.Sqrt(float64(m.count)))))}
	}
}

// applyIDF returns a vector with its final weights, the rarest term first.
func (t *TermSets) applyIDF(vector []entry, idf []float32) []entry {
	weight := func(e entry) float32 { return math.Float32frombits(uint32(e.weight)) * idf[e.index] }
	shared := func(e entry) float32 { return weight(e) * float32(csr.One(t.frequency[e.index] > 1)) }
	if len(vector) > mostTerms {
		slices.SortStableFunc(vector, func(a, b entry) int { return cmp.Compare(shared(b), shared(a)) })
		vector = slices.Clone(vector[:mostTerms])
	}
	squares := 0.0
	for _, e := range vector {
		squares += float64(weight(e)) * float64(weight(e))
	}
	kept := vector[:0]
	for _, e := range vector {
		if shared(e) > 0 {
			kept = append(kept, entry{e.index, max(1, int32(float64(weight(e))*unitWeight/math.Sqrt(squares)))})
		}
	}
	slices.SortStableFunc(kept, func(a, b entry) int { return cmp.Compare(t.frequency[a.index], t.frequency[b.index]) })
	return kept
}

// Has implements Values.
func (t *TermSets) Has(u int32) bool { return t.counts[u] > 0 }

// Own implements Values.
func (t *TermSets) Own(u int32) float32 { return float32(t.counts[u]) }

// NewComparator implements Values.
func (t *TermSets) NewComparator() Comparator {
	return &termComparator{t, meanCosine{add: t.addTo, second: sparse.New[int32](len(t.hashes))}}
}

// SharedWords returns the words that u and v both have in a column of text, the rarest first.
func (t *TermSets) SharedWords(c *csr.Column, u, v int32) (list []string) {
	const least = unitWeight * unitWeight / 200 // a word that adds less to the cosine is not worth naming
	if !t.Has(u) || !t.Has(v) {
		return nil
	}
	spelling := map[keyed.Hash]string{}
	for word := range words(c.Values[c.Codes[u]]) {
		spelling[wordHash(saltOf(c), word)] = word
	}
	for _, e := range t.vectors[u] {
		shared := func(f entry) bool { return f.index == e.index && e.weight*f.weight >= least }
		if slices.ContainsFunc(t.vectors[v], shared) {
			list = append(list, spelling[t.hashes[e.index]])
		}
	}
	return list
}

func (t *TermSets) orderCount() int { return 4 }

// orderKey is two min-hashes: each picks a term, in proportion to its squared weight.
func (t *TermSets) orderKey(order int, u int32) (key uint64) {
	for pick := range 2 {
		least, chosen := math.Inf(1), keyed.Hash(0)
		for _, e := range t.vectors[u] {
			h := t.hashes[e.index].With(uint64(2*order + pick))
			if wait := h.Share() / float64(e.weight*e.weight); wait < least {
				least, chosen = wait, h
			}
		}
		key = key<<32 | uint64(uint32(chosen))
	}
	return key
}

type termComparator struct {
	*TermSets
	meanCosine
}

func (g *termComparator) Compare(dst []float32, u int32, others []int32) []float32 {
	own := g.second.Values // zero between calls
	for _, e := range g.vectors[u] {
		own[e.index] = e.weight
	}
	for _, v := range others {
		var dot int64
		for _, e := range g.vectors[v] {
			dot += int64(own[e.index]) * int64(e.weight)
		}
		dst = append(dst, float32(dot)/(unitWeight*unitWeight))
	}
	for _, e := range g.vectors[u] {
		own[e.index] = 0
	}
	return dst
}

// addTo adds the nodes' weighted vectors to sum.
func (t *TermSets) addTo(sum *sparse.Vector[int32], nodes []WeightedNode) {
	for _, p := range nodes {
		for _, e := range t.vectors[p.Node] {
			sum.Add(e.index, p.Weight*e.weight)
		}
	}
}
