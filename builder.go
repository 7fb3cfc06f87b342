package gravlink

import (
	"fmt"
	"math"
	"strings"

	"github.com/gravlink/gravlink/internal/csr"
)

// Builder makes a [Graph] from a stream of links, holding 8 bytes for each.
// The zero value is ready for use by one goroutine.
//
// Numbered and named calls mix freely: node 7 is the node named "7". If every
// name is an int64 in its plain decimal form, that is the node's ID. Otherwise
// IDs count from 0 in the byte order of the names. Either way the graph does
// not depend on the order of the calls. Self-loops and repeats are dropped and
// counted; a node with only a self-loop stays, isolated.
type Builder struct {
	// A row holds two codes. A small ID is its own code; any other node has a
	// negative one, the complement of its serial number in numbers or names.
	// A lone node is a row with one code twice.
	full      [][]csr.Pair
	rows      []csr.Pair
	numbers   map[int64]int32
	names     map[string]int32
	selfLoops int
}

// AddLink adds a link between two numbered nodes.
func (b *Builder) AddLink(u, v int64) {
	if uint64(u|v) <= math.MaxInt32 {
		b.link(int32(u), int32(v))
	} else {
		b.link(b.numberCode(u), b.numberCode(v))
	}
}

// AddNamedLink adds a link between two named nodes.
func (b *Builder) AddNamedLink(u, v string) { b.link(b.nameCode(u), b.nameCode(v)) }

// AddNode adds a numbered node, which need not have links.
func (b *Builder) AddNode(id int64) { b.lone(b.numberCode(id)) }

// AddNamedNode adds a named node, which need not have links.
func (b *Builder) AddNamedNode(name string) { b.lone(b.nameCode(name)) }

// Graph returns the graph and empties the Builder.
// It fails only past 2,147,483,646 nodes.
func (b *Builder) Graph() (*Graph, error) {
	defer func() { *b = Builder{} }()
	b.full = append(b.full, b.rows)
	var nodes csr.Nodes
	n, ok := b.renumber(&nodes)
	if !ok {
		return nil, fmt.Errorf("%w: a graph holds at most %d nodes", ErrArgument, maxNodes)
	}
	arrays, repeats := csr.Build(n, b.full...)
	net := csr.NewNetwork(arrays, nodes)
	*net.Dropped() = csr.Dropped{SelfLoops: b.selfLoops, Repeats: repeats}
	return (*Graph)(net), nil
}

const maxNodes = math.MaxInt32 - 1

func (b *Builder) link(u, v int32) {
	if u == v {
		b.selfLoops++
	}
	if len(b.rows) == cap(b.rows) {
		b.grow()
	}
	b.rows = append(b.rows, csr.Pair{U: u, V: v})
}

func (b *Builder) lone(u int32) {
	b.link(u, u)
	b.selfLoops--
}

// grow starts a new block: growing one slice would copy it and leave garbage.
func (b *Builder) grow() {
	const smallest, largest = 64, 1 << 20
	b.full = append(b.full, b.rows)
	b.rows = csr.Make[csr.Pair](min(max(2*cap(b.rows), smallest), largest))[:0]
}

func (b *Builder) numberCode(id int64) int32 {
	if uint64(id) <= math.MaxInt32 {
		return int32(id)
	}
	return b.internNumber(id)
}

func (b *Builder) internNumber(id int64) int32 {
	code, ok := b.numbers[id]
	if !ok {
		if b.numbers == nil {
			b.numbers = map[int64]int32{}
		}
		code = ^int32(b.interned())
		b.numbers[id] = code
	}
	return code
}

func (b *Builder) nameCode(name string) int32 {
	if id, ok := csr.ParseID(name); ok {
		return b.numberCode(id)
	}
	code, ok := b.names[name]
	if !ok {
		if b.names == nil {
			b.names = map[string]int32{}
		}
		code = ^int32(b.interned())
		b.names[strings.Clone(name)] = code // name may pin a large buffer
	}
	return code
}

func (b *Builder) interned() int { return len(b.numbers) + len(b.names) }
