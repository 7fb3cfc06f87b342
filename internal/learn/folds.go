package learn

import (
	"math/bits"

	"github.com/gravlink/gravlink/internal/keyed"
)

// folds says which examples each member trains on, and names a member that did not train on one.
type folds interface {
	count() int
	trainsOn(member int, key [2]uint64) bool
	heldOutBy(key [2]uint64) int
}

// keyFolds is k-fold cross-validation by whole keys.
type keyFolds struct {
	hash  keyed.Hash
	parts int
}

func newKeyFolds(seed uint64, parts int) keyFolds { return keyFolds{keyed.New(seed, "folds"), parts} }

func (f keyFolds) count() int { return f.parts }

func (f keyFolds) trainsOn(member int, key [2]uint64) bool { return f.heldOutBy(key) != member }

func (f keyFolds) heldOutBy(key [2]uint64) int { return f.hash.Pair(key[0], key[1]).Below(f.parts) }

// groupFolds holds out both groups of a key. Groups fall into seven parts, and each member
// lacks three: a line of the Fano plane, in which any two points share a line.
type groupFolds struct{ hash keyed.Hash }

func (groupFolds) count() int { return 7 }

// lacking returns the members that do not see a group.
func (f groupFolds) lacking(group uint64) memberSet {
	const line = 0b1011
	lines := memberSet(line) << f.hash.With(group).Below(7)
	return (lines | lines>>7) & 0x7f
}

func (f groupFolds) trainsOn(member int, key [2]uint64) bool {
	return (f.lacking(key[0])|f.lacking(key[1]))>>member&1 == 0
}

func (f groupFolds) heldOutBy(key [2]uint64) int {
	return bits.TrailingZeros(uint(f.lacking(key[0]) & f.lacking(key[1])))
}
