package gravlink

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// renumber turns the codes in the rows into node numbers 0…n−1 and gives nodes its
// IDs or names. Small IDs are ranked through a bitmap, with no map or sort.
func (b *Builder) renumber(nodes *csr.Nodes) (n int, ok bool) {
	small := b.smallIDs()
	if n = small.count + b.interned(); n > csr.MaxNodes {
		return 0, false
	}
	if b.interned() == 0 {
		if n > 0 && !small.startsWith(n) {
			nodes.IDs = small.list(n)
			b.recode(par.Job{}, small.rank)
		}
		return n, true
	}

	ids := small.list(n)[:n]
	for id, code := range b.numbers {
		ids[small.place(code)] = id
	}
	var final []int32
	if b.names.codes == nil {
		nodes.IDs, final = ids, sortKeys(ids)
	} else {
		names := csr.Map(ids, func(id int64) string { return strconv.FormatInt(id, 10) })
		for _, code := range b.names.codes {
			names[small.place(code)] = b.names.names[^code]
		}
		nodes.Names, final = names, sortKeys(names)
	}
	b.numbers, b.names = nil, nameTable{}
	b.recode(par.Job{}, func(code int32) int32 { return final[small.place(code)] })
	return n, true
}

// smallIDs returns the IDs that are their own codes. If they are spread so
// thinly that a bitmap would outgrow the rows, it interns them instead.
func (b *Builder) smallIDs() *idSet {
	const bitsPerRow, freeBits = 16, 1 << 24
	rows, largest := 0, int32(0)
	blocks := b.pairBlocks()
	for _, block := range blocks {
		rows += len(block)
		for _, p := range block {
			largest = max(largest, p.U, p.V)
		}
	}
	if int64(largest) > freeBits+bitsPerRow*int64(rows) {
		b.thin = true
		b.recode(par.Job{Workers: 1}, func(code int32) int32 {
			if code < 0 {
				return code
			}
			return b.internNumber(int64(code))
		})
		return &idSet{}
	}
	set := &idSet{words: make([]uint64, largest/64+1), before: make([]int32, largest/64+1)}
	for _, block := range blocks {
		set.addAll(block)
	}
	for i, word := range set.words {
		set.before[i] = int32(set.count)
		set.count += bits.OnesCount64(word)
	}
	return set
}

// pairBlocks returns the codes of all links, non-links, facts and lone nodes.
func (b *Builder) pairBlocks() (blocks [][]csr.Pair) {
	for _, block := range slices.Concat(b.links.blocks(), b.nonLinks.blocks(), b.lone[0].blocks(), b.lone[1].blocks(),
		[]csr.Rows{{Pairs: b.facts[0].ends}, {Pairs: b.facts[1].ends}}) {
		if len(block.Pairs) > 0 {
			blocks = append(blocks, block.Pairs)
		}
	}
	return blocks
}

func (b *Builder) recode(job par.Job, to func(code int32) int32) {
	blocks := b.pairBlocks()
	job.Spread(len(blocks), 1, func(block, _ int) {
		for i, p := range blocks[block] {
			blocks[block][i] = csr.Pair{U: to(p.U), V: to(p.V)}
		}
	})
}

// sortKeys sorts keys and returns where each one went.
func sortKeys[K cmp.Ordered](keys []K) []int32 {
	type placed struct {
		key   K
		place int32
	}
	sorted := make([]placed, len(keys))
	for place, key := range keys {
		sorted[place] = placed{key, int32(place)}
	}
	slices.SortFunc(sorted, func(a, b placed) int { return cmp.Compare(a.key, b.key) })
	final := make([]int32, len(keys))
	for i, entry := range sorted {
		keys[i], final[entry.place] = entry.key, int32(i)
	}
	return final
}

// idSet is a bitmap that knows how many members precede each word.
type idSet struct {
	words  []uint64
	before []int32
	count  int
}

// addAll tests before it writes: most codes are repeats, and writes to one word would queue.
func (s *idSet) addAll(rows []csr.Pair) {
	words := s.words
	add := func(code int32) {
		if code >= 0 && words[code>>6]>>(code&63)&1 == 0 {
			words[code>>6] |= 1 << (code & 63)
		}
	}
	for _, p := range rows {
		add(p.U)
		add(p.V)
	}
}

func (s *idSet) rank(id int32) int32 {
	return s.before[id>>6] + int32(bits.OnesCount64(s.words[id>>6]&(1<<(id&63)-1)))
}

// place numbers all codes from 0, provisionally: the small IDs in order, then the interned nodes.
func (s *idSet) place(code int32) int32 {
	if code < 0 {
		return int32(s.count) + ^code
	}
	return s.rank(code)
}

// startsWith reports whether the set holds all of 0…n−1, for 0 < n ≤ count.
func (s *idSet) startsWith(n int) bool {
	last := int32(n - 1)
	return s.rank(last) == last && s.words[last>>6]>>(last&63)&1 == 1
}

func (s *idSet) list(capacity int) []int64 {
	ids := make([]int64, 0, capacity)
	for i, word := range s.words {
		for ; word != 0; word &= word - 1 {
			ids = append(ids, int64(i*64+bits.TrailingZeros64(word)))
		}
	}
	return ids
}
