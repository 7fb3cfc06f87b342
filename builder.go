package gravlink

import (
	"cmp"
	"fmt"
	"math"
	"runtime"

	"github.com/gravlink/gravlink/internal/csr"
)

// Builder makes a [Graph] from a stream of links, holding 8 bytes for each, and 8
// more for a weight or a time. Without times, many repeats take no more memory.
// The zero value is ready for use by one goroutine.
//
// Numbered and named calls mix freely: node 7 is the node named "7". If every
// name is an int64 in its plain decimal form, that is the node's ID. Otherwise
// IDs count from 0 in the byte order of the names. If two sides share a number,
// the first keeps its numbers and the second gets IDs that are no node's number: ask
// [Graph.IDOn]. The graph never depends on the order of the calls. Self-loops
// are dropped and counted; a node with only a self-loop stays, isolated.
type Builder struct {
	// Layers is what the graph keeps. Set [Weighted] and [Timed] before the first
	// link; [Directed] and [TwoSided] can wait until [Builder.Graph].
	Layers Layers

	// A row holds two codes. A small ID is its own code; any other node has a
	// negative one, the complement of its serial number in numbers or names.
	links     rowList
	nonLinks  rowList
	lone      [2]rowList  // by side; a row has one code twice
	facts     [2]factRows // stated, and false
	relations relationTable
	numbers   map[int64]int32
	names     nameTable
	waiting   []namedLink // whose names are looked up as one batch
	thin      bool        // small IDs are interned too
	selfLoops int
	err       error // about the first bad link

	consecutive bool // two sides get the IDs from 0, as the rows and columns of a matrix do
}

type namedLink struct {
	u, v   string
	values Values
}

const nameBatch = 64

// Values is what a link carries besides its ends.
type Values struct {
	Weight float64 // for [Weighted], above 0 and within float32, in which it is kept; otherwise 0 or 1
	Time   float64 // for [Timed], any finite number, with dates as Unix seconds; otherwise 0
}

// check returns an error unless a graph with these layers keeps all of v.
func (v Values) check(layers Layers) error {
	switch weight := float32(v.Weight); {
	case layers&Weighted != 0 && !(weight > 0 && weight <= math.MaxFloat32):
		return fmt.Errorf("%w: a weight is %v, and must be above 0 and within float32", ErrArgument, v.Weight)
	case layers&Weighted == 0 && v.Weight != 0 && v.Weight != 1:
		return fmt.Errorf("%w: a link has a weight, but the graph is not Weighted", ErrArgument)
	case math.IsNaN(v.Time) || math.IsInf(v.Time, 0):
		return fmt.Errorf("%w: a time is %v", ErrArgument, v.Time)
	case layers&Timed == 0 && v.Time != 0:
		return fmt.Errorf("%w: a link has a time, but the graph is not Timed", ErrArgument)
	}
	return nil
}

// AddLink adds a link between two numbered nodes. Its weight, if any, is 1.
func (b *Builder) AddLink(u, v int64) {
	if b.Layers&(Weighted|Timed) == 0 {
		b.link(b.numberCode(u), b.numberCode(v))
	} else {
		b.AddLinkWith(u, v, b.plainValues())
	}
}

// AddNamedLink adds a link between two named nodes. Its weight, if any, is 1.
func (b *Builder) AddNamedLink(u, v string) { b.AddNamedLinkWith(u, v, b.plainValues()) }

// AddLinkWith is [Builder.AddLink] with a weight or a time.
func (b *Builder) AddLinkWith(u, v int64, values Values) {
	b.valuedLink(b.numberCode(u), b.numberCode(v), values)
}

// AddNamedLinkWith is [Builder.AddNamedLink] with a weight or a time.
func (b *Builder) AddNamedLinkWith(u, v string, values Values) {
	// The first link does not wait, so that it fixes the layers.
	if b.waiting = append(b.waiting, namedLink{u, v, values}); len(b.waiting) == nameBatch || b.links.added == 0 {
		b.addWaiting()
	}
}

func (b *Builder) addWaiting() {
	var hashes [2 * nameBatch]uint64
	for i, l := range b.waiting {
		hashes[2*i], hashes[2*i+1] = hashName(l.u), hashName(l.v)
	}
	b.names.prefetch(hashes[:2*len(b.waiting)])
	for i, l := range b.waiting {
		b.valuedLink(b.nameCode(l.u, hashes[2*i]), b.nameCode(l.v, hashes[2*i+1]), l.values)
	}
	b.waiting = b.waiting[:0]
}

// AddNode adds a numbered node, which need not have links, to the first side or the only one.
func (b *Builder) AddNode(id int64) { b.AddNodeOn(FirstSide, id) }

// AddNamedNode is [Builder.AddNode] for a named node.
func (b *Builder) AddNamedNode(name string) { b.AddNamedNodeOn(FirstSide, name) }

// AddNodeOn is [Builder.AddNode] for either side, if the graph is [TwoSided].
func (b *Builder) AddNodeOn(side Side, id int64) { b.loneNode(side, b.numberCode(id)) }

// AddNamedNodeOn is [Builder.AddNodeOn] for a named node.
func (b *Builder) AddNamedNodeOn(side Side, name string) {
	b.loneNode(side, b.nameCode(name, hashName(name)))
}

// Graph returns the graph and empties the Builder, but for its Layers. It fails
// with [ErrArgument] for bad [Values], and past 2,147,483,646 nodes.
func (b *Builder) Graph() (*Graph, error) {
	defer b.empty()
	b.addWaiting()
	if err := cmp.Or(b.err, b.Layers.check(), b.links.check(b.Layers)); err != nil {
		return nil, err
	}
	var nodes csr.Nodes
	n, ok := b.renumber(&nodes)
	if ok && b.Layers&TwoSided != 0 {
		n, ok = b.splitSides(&nodes, n)
		b.selfLoops = 0
	}
	if !ok {
		return nil, fmt.Errorf("%w: a graph holds at most %d nodes", ErrArgument, csr.MaxNodes)
	}
	if b.Layers&Typed != 0 {
		return b.withFacts(b.assemble(n, nodes))
	}
	return b.assemble(n, nodes), nil
}

// empty has the rows of a huge graph collected at once. They are as large as the graph,
// and the collector would wait until as much again had been allocated.
func (b *Builder) empty() {
	isHuge := b.links.held > 1<<24
	if *b = (Builder{Layers: b.Layers}); isHuge {
		runtime.GC()
	}
}

func (b *Builder) assemble(n int, nodes csr.Nodes) *Graph {
	layers := csr.Layers{
		Directed: b.Layers&(Directed|TwoSided) == Directed,
		Weighted: b.Layers&Weighted != 0,
		Timed:    b.Layers&Timed != 0,
	}
	net := csr.Assemble(n, nodes, layers, b.links.blocks()...)
	*net.Dropped() = csr.Dropped{SelfLoops: b.selfLoops, Repeats: b.links.added - b.selfLoops - net.Links()}
	var nonLinks []csr.Pair
	for _, block := range b.nonLinks.blocks() {
		nonLinks = append(nonLinks, block.Pairs...)
	}
	return (*Graph)(net.WithNonLinks(nonLinks))
}

var errNoTime = fmt.Errorf("%w: a link of a Timed graph has no time", ErrArgument)

// plainValues returns the values of a link that was given none, which a Timed graph refuses.
func (b *Builder) plainValues() Values {
	if b.Layers&Timed != 0 {
		b.err = cmp.Or(b.err, errNoTime)
	}
	return Values{Weight: 1}
}

func (b *Builder) link(u, v int32) {
	b.selfLoops += csr.One(u == v)
	b.links.add(u, v)
}

func (b *Builder) valuedLink(u, v int32, values Values) {
	if b.err == nil {
		b.err = values.check(b.Layers)
	}
	b.link(u, v)
	b.links.addValues(b.Layers, values)
}

func (b *Builder) loneNode(side Side, u int32) { b.lone[csr.One(side == SecondSide)].add(u, u) }

func (b *Builder) numberCode(id int64) int32 {
	if uint64(id) <= math.MaxInt32 && !b.thin {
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

func (b *Builder) nameCode(name string, hash uint64) int32 {
	if id, ok := csr.ParseID(name); ok {
		return b.numberCode(id)
	}
	return b.names.code(name, hash, ^int32(b.interned()))
}

func (b *Builder) interned() int { return len(b.numbers) + len(b.names.codes) }
