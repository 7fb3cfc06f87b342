package csr

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/internal/keyed"
)

// The root package exports these.
var (
	ErrUnknownNode = errors.New("unknown node")
	ErrSameNode    = errors.New("a pair needs two different nodes")
	ErrSameSide    = errors.New("a pair needs a node of each side")
	ErrNotFinite   = errors.New("score is not finite")
	ErrArgument    = errors.New("invalid argument")
)

// Nodes says what the nodes of a Network are called, by position.
type Nodes struct {
	IDs    []int64  // ascending; nil when the IDs are 0…n−1
	Names  []string // distinct within a side; nil when the IDs are the names
	Second []bool   // nil unless there are two sides

	// Removed has the IDs that no new node may take from a removed one, by side and ascending.
	// The largest is enough, unless two sides both have their IDs for names.
	Removed [2][]int64
}

// FarID is where IDs start that must not be mistaken for the numbers that name nodes.
// JavaScript still holds them exactly.
const FarID = 1_000_000_000_000_000

// ID returns the ID of node u.
func (n *Network) ID(u int32) int64 {
	if a, isAdded := n.added(u); isAdded {
		return a.id
	} else if n.nodes.IDs == nil {
		return int64(u)
	}
	return n.nodes.IDs[u]
}

// Name returns the name of node u. Where it has none, that is its ID in decimal.
func (n *Network) Name(u int32) string {
	if n.nodes.Names == nil {
		return strconv.FormatInt(n.ID(u), 10)
	} else if a, isAdded := n.added(u); isAdded {
		return a.Name
	}
	return n.nodes.Names[u]
}

// Find returns the node with an ID.
func (n *Network) Find(id int64) (u int32, ok bool) {
	if n.growth != nil {
		if u, ok = n.growth.byID.Get(uint64(id)); ok {
			return u, true
		}
	}
	if n.nodes.IDs == nil {
		return int32(id), id >= 0 && id < int64(n.skeleton.Nodes())
	}
	i, ok := slices.BinarySearch(n.nodes.IDs, id)
	return int32(i), ok
}

// Label is what tells a node from all others, in any network.
type Label struct {
	Name   string
	Second bool
}

// Label returns the name and side of u.
func (n *Network) Label(u int32) Label { return Label{n.Name(u), n.Second(u)} }

// SideNames are for sides that have no headings.
var SideNames = [2]string{"first side", "second side"}

// SideIfShared returns what to put after the name of u, if the other side has a node of that name too.
func (n *Network) SideIfShared(u int32, sides [2]string) string {
	if _, shared := n.FindLabel(Label{n.Name(u), !n.Second(u)}); shared && n.TwoSided() {
		return " (" + sides[One(n.Second(u))] + ")"
	}
	return ""
}

// Mention returns the name by which a sentence tells u from all other nodes.
func (n *Network) Mention(u int32) string { return n.Name(u) + n.SideIfShared(u, SideNames) }

func compareLabels(a, b Label) int {
	if a.Second != b.Second {
		return One(a.Second) - One(b.Second)
	}
	return strings.Compare(a.Name, b.Name)
}

// Named reports whether nodes have names apart from their IDs.
func (n *Network) Named() bool { return n.nodes.Names != nil }

// FindLabel returns the node with a name and side.
func (n *Network) FindLabel(label Label) (u int32, ok bool) {
	if !n.Named() {
		id, number := ParseID(label.Name)
		u, ok = n.Find(id)
		return u, number && ok && n.Second(u) == label.Second
	}
	i, ok := n.searchLabel(label)
	if !ok {
		return n.findAdded(label)
	}
	return n.inLabelOrder(i), true
}

// inLabelOrder returns the i-th of the named nodes by side and name.
func (n *Network) inLabelOrder(i int) int32 {
	if n.byLabel == nil {
		return int32(i)
	}
	return n.byLabel[i]
}

// searchLabel returns where a label is in that order, or where it belongs.
func (n *Network) searchLabel(label Label) (i int, found bool) {
	return sort.Find(len(n.nodes.Names), func(i int) int { return compareLabels(label, n.Label(n.inLabelOrder(i))) })
}

// indexLabels sets byLabel, unless the nodes are in that order themselves.
func (n *Network) indexLabels() {
	compare := func(u, v int32) int { return compareLabels(n.Label(u), n.Label(v)) }
	for u := int32(1); int(u) < len(n.nodes.Names); u++ {
		if compare(u-1, u) > 0 {
			n.byLabel = UpTo(len(n.nodes.Names))
			slices.SortStableFunc(n.byLabel, compare) // it merges, and names come in long ascending runs
			return
		}
	}
}

func (n *Network) indexSides() {
	n.sides = [2][]int32{}
	for u, second := range n.nodes.Second {
		n.sides[One(second)] = append(n.sides[One(second)], int32(u))
	}
}

// Locate is Find with the error that users should see.
func (n *Network) Locate(id int64) (int32, error) {
	u, ok := n.Find(id)
	if !ok {
		return 0, fmt.Errorf("%w %d", ErrUnknownNode, id)
	}
	return u, nil
}

// Ends returns a possible pair from its IDs, in their order, or the error that users should see.
func (n *Network) Ends(u, v int64) (p Pair, err error) {
	if p.U, err = n.Locate(u); err != nil {
		return p, err
	}
	switch p.V, err = n.Locate(v); {
	case err != nil:
	case u == v:
		err = n.PairError(p, ErrSameNode)
	case n.TwoSided() && n.Second(p.U) == n.Second(p.V):
		err = n.PairError(p, ErrSameSide)
	}
	return p, err
}

// PairError puts the names of a pair before cause.
func (n *Network) PairError(p Pair, cause error) error {
	return fmt.Errorf("%q and %q: %w", n.Name(p.U), n.Name(p.V), cause)
}

// Key returns a well-mixed hash of the name and side of u: the same on every
// platform, and whatever other nodes there are. It costs a pass over the name.
func (n *Network) Key(u int32) uint64 {
	key := uint64(n.ID(u))
	if n.nodes.Names != nil {
		key = hashName(n.Name(u))
	}
	if key = Mix(key); n.Second(u) {
		key = Mix(key)
	}
	return key
}

// hashName returns the number that a name spells, or else its FNV-1a hash.
func hashName(name string) uint64 {
	if id, ok := ParseID(name); ok {
		return uint64(id)
	}
	hash := uint64(0xcbf29ce484222325)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 0x100000001b3
	}
	return hash
}

// Mix is one step of SplitMix64: a bijection in which every bit moves every other.
func Mix(x uint64) uint64 { return uint64(keyed.Hash(x).With(0)) }

// ParseID parses a name that is exactly how its int64 prints.
func ParseID(name string) (int64, bool) {
	digits := strings.TrimPrefix(name, "-")
	if digits == "" || digits[0] == '0' {
		return 0, name == "0"
	}
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return 0, false
		}
	}
	id, err := strconv.ParseInt(name, 10, 64)
	return id, err == nil
}
