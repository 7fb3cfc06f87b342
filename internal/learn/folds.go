package learn

import (
	"github.com/gravlink/gravlink/internal/keyed"
)

// folds says which members train on an example, and names one that does not.
type folds interface {
	count() int
	trainers(key [2]uint64) memberSet
	heldOutBy(key [2]uint64) int
}

// keyFolds is k-fold cross-validation by whole keys.
type keyFolds struct {
	hash  keyed.Hash
	parts int
}

func newKeyFolds(seed uint64, parts int) keyFolds { return keyFolds{keyed.New(seed, "folds"), parts} }

func (f keyFolds) count() int { return f.parts }

func (f keyFolds) trainers(key [2]uint64) memberSet {
	return (1<<f.parts - 1) &^ (1 << f.heldOutBy(key))
}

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

func (f groupFolds) trainers(key [2]uint64) memberSet {
	return 0x7f &^ f.lacking(key[0]) &^ f.lacking(key[1])
}

func (f groupFolds) heldOutBy(key [2]uint64) int {
	return (f.lacking(key[0]) & f.lacking(key[1])).first()
}
