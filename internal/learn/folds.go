package learn

import (
	"math/bits"

	"github.com/gravlink/gravlink/internal/keyed"
)

// folds says which examples each member of a committee may see, and which member
// judges a pair. The judge of a pair never sees it.
type folds interface {
	count() int
	sees(member int, keys [2]uint64) bool
	judge(keys [2]uint64) int
}

// pairFolds cuts the pairs into parts, and hides one from each member.
type pairFolds struct {
	hash  keyed.Hash
	parts int
}

func (f pairFolds) count() int                           { return f.parts }
func (f pairFolds) sees(member int, keys [2]uint64) bool { return f.judge(keys) != member }
func (f pairFolds) judge(keys [2]uint64) int             { return f.hash.Pair(keys[0], keys[1]).Below(f.parts) }

// nodeFolds hides both nodes of a pair from its judge. Nodes fall into seven
// groups, and each member is denied three: a line of the Fano plane, in which
// any two points share a line.
type nodeFolds struct{ hash keyed.Hash }

func (nodeFolds) count() int { return 7 }

// deniedTo returns the members that may not see a node, as bits.
func (f nodeFolds) deniedTo(key uint64) uint {
	const line = 0b1011
	lines := uint(line) << f.hash.With(key).Below(7)
	return (lines | lines>>7) & 0x7f
}

func (f nodeFolds) sees(member int, keys [2]uint64) bool {
	return (f.deniedTo(keys[0])|f.deniedTo(keys[1]))>>member&1 == 0
}

func (f nodeFolds) judge(keys [2]uint64) int {
	return bits.TrailingZeros(f.deniedTo(keys[0]) & f.deniedTo(keys[1]))
}
