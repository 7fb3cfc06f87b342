// Package network takes the links of any format to a graph. It applies the rules
// for weights, times and sides, and holds nothing for a row that the graph does not.
package network

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Options are what the user says, as in graphio.
type Options struct {
	Directed         bool
	Sides, DateOrder string
	Weight, Time     string // the columns that the graph keeps; empty, or for the weight "none"
	MinWeight        *float64
	Relation         string // the column of types; empty, or None
}

// None is the column that the user names to do without.
const None = "none"

// Sides is what a file says about the nodes of its two ends.
type Sides int

// What a file may say.
const (
	Unsaid  Sides = iota // one set, unless no name is at both ends
	Doubted              // as Unsaid, but whole numbers at both ends may be two numberings
	OneSet
	TwoSides
)

// A Node has a name or, if that is empty, a number.
type Node struct {
	Name string
	ID   int64
}

func (u Node) String() string {
	if u.Name == "" {
		return strconv.FormatInt(u.ID, 10)
	}
	return u.Name
}

// A Link is a row as a reader found it.
type Link struct {
	U, V     Node
	Weight   float64 // 1 if there is none
	Time     cell.Cell
	Relation string
	BothWays bool // the file declares that the link has no direction
	Line     int
}

// A Network collects the links of one file.
type Network struct {
	Options
	*diag.Log
	Weights Weights
	Times   Times

	Ends           [2]string // what the file calls them
	RelationColumn string    // that has types, whether or not the graph keeps them
	SharesNames    bool      // some name is known to be at both ends, which spares a pass over the links
	EveryRow       bool      // is a link, whatever its weight
	Prefixed       bool      // two numberings are read as one set, so a name starts with its side
	HasDirection   bool      // the file declares or implies one
	NonLinks       int
	Dropped        gravlink.Dropped // before spellings were joined

	builder     gravlink.Builder
	relations   map[string]bool
	said        Sides
	hasNames    bool
	twoWay      int   // links that were added in both directions
	leastSecond int64 // of the second ends: the likeliest to be a first end too
}

// New starts a graph.
func New(opt Options, log *diag.Log) *Network {
	n := &Network{Options: opt, Log: log, leastSecond: math.MaxInt64, relations: map[string]bool{}}
	if opt.Weight == EveryRow.Value {
		n.Weight, n.EveryRow = "", true
	}
	n.Weights = Weights{Column: cmp.Or(n.Weight, "weight"), Declared: n.Weight == ""}
	n.builder.Layers = gravlink.Directed*gravlink.Layers(csr.One(opt.Directed)) |
		gravlink.Weighted*gravlink.Layers(csr.One(n.Weight != "")) |
		gravlink.Timed*gravlink.Layers(csr.One(opt.Time != ""))
	return n
}

// Declare takes what the file says of its sides, before the first link.
func (n *Network) Declare(said Sides) {
	if n.said = said; n.Sides == "two" || n.Sides == "" && said == TwoSides {
		n.builder.Layers |= gravlink.TwoSided
	}
}

// UseTypes makes each link a fact, in one set of nodes.
func (n *Network) UseTypes() {
	if n.Weight+n.Time != "" || n.Sides == "two" {
		n.Ask(0, "links with types cannot have weights, times or two sides",
			diag.Use("Relation", None, "to do without the types"))
	}
	n.builder.Layers, n.said, n.Directed = gravlink.Typed, OneSet, true
}

// Typed reports whether links are facts.
func (n *Network) Typed() bool { return n.builder.Layers&gravlink.Typed != 0 }

func (n *Network) addFact(l *Link, add func(gravlink.NamedFact)) {
	relation := norm.NFC.String(l.Relation)
	if !n.relations[relation] {
		if n.relations[strings.Clone(relation)] = true; relation == "" {
			n.Failf(l.Line, "the link from %s has no relation", diag.Excerpt(l.U.String()))
		} else if len(n.relations) > gravlink.MaxRelations {
			n.Ask(l.Line, fmt.Sprintf("there are more than the limit of %d relations, so these may be no types",
				gravlink.MaxRelations),
				diag.Use("Relation", None, "to do without them"))
		}
	}
	n.hasNames = true
	if add(gravlink.NamedFact{U: l.U.String(), Relation: relation, V: l.V.String()}); l.BothWays && l.U != l.V {
		n.twoWay++
		add(gravlink.NamedFact{U: l.V.String(), Relation: relation, V: l.U.String()})
	}
}

// TwoSided reports whether the graph is known to have two sides.
func (n *Network) TwoSided() bool { return n.builder.Layers&gravlink.TwoSided != 0 }

// SideOf returns the side of the first end (0) or the second.
func SideOf(end int) gravlink.Side { return gravlink.FirstSide + gravlink.Side(end) }

// AddNode adds a node that need not have links, at the first end (0) or the second.
func (n *Network) AddNode(end int, u Node) {
	if n.Prefixed {
		u.Name = "LR"[end:end+1] + u.String()
	}
	if u.Name == "" {
		n.builder.AddNodeOn(SideOf(end), u.ID)
	} else {
		n.hasNames = true
		n.builder.AddNamedNodeOn(SideOf(end), u.Name)
	}
}

// AddNumberedNodes adds the nodes 1 to last.
func (n *Network) AddNumberedNodes(end int, last int64) {
	for id := int64(1); id <= last && !n.Failed(); id++ {
		n.AddNode(end, Node{ID: id})
	}
}

// Add adds a link, or a known non-link if its weight says that it is none.
func (n *Network) Add(l *Link) {
	if n.isLink(l.Weight, l.Line) {
		n.link(l)
	} else if math.IsNaN(l.Weight) { // a gap says nothing of the pair
		n.NonLinks++
		n.AddNode(0, l.U)
		n.AddNode(1, l.V)
	} else {
		n.addNonLink(l)
	}
}

func (n *Network) addNonLink(l *Link) {
	if n.NonLinks++; n.Typed() {
		n.addFact(l, n.builder.AddFalseFact)
		return
	}
	u, v := n.endsOf(l)
	for range 1 + csr.One(l.BothWays && n.Directed && !n.TwoSided()) {
		if u.Name == "" && v.Name == "" {
			n.builder.AddNonLink(u.ID, v.ID)
		} else {
			n.hasNames = true
			n.builder.AddNamedNonLink(u.String(), v.String())
		}
		u, v = v, u
	}
}

func (n *Network) endsOf(l *Link) (u, v Node) {
	if n.Prefixed {
		return Node{Name: "L" + l.U.String()}, Node{Name: "R" + l.V.String()}
	}
	return l.U, l.V
}

// TakesIntegers reports whether AddIntegers does all that Add would.
func (n *Network) TakesIntegers() bool {
	return !n.Prefixed && !n.Typed() && n.Weight+n.Time == "" && n.MinWeight == nil
}

// AddIntegers adds links that have nothing but two numbers.
func (n *Network) AddIntegers(firsts, seconds []int64) {
	for i, u := range firsts {
		n.noteEnds(u, seconds[i])
		n.builder.AddLink(u, seconds[i])
	}
}

func (n *Network) noteEnds(u, v int64) {
	if n.leastSecond = min(n.leastSecond, v); u == n.leastSecond {
		n.SharesNames = true
	}
}

func (n *Network) link(l *Link) {
	if n.Typed() {
		n.addFact(l, n.builder.AddFact)
		return
	}
	values, ok := gravlink.Values{Weight: 1}, true
	if n.Weight != "" {
		values.Weight = l.Weight
	}
	if n.Time != "" {
		if values.Time, ok = n.timeOf(l); !ok {
			return
		}
	}
	u, v := n.endsOf(l)
	n.addOneWay(u, v, values)
	if l.BothWays && n.Directed && !n.TwoSided() && u != v {
		n.twoWay++
		n.addOneWay(v, u, values)
	}
}

func (n *Network) addOneWay(u, v Node, values gravlink.Values) {
	if u.Name == "" && v.Name == "" {
		n.noteEnds(u.ID, v.ID)
		n.builder.AddLinkWith(u.ID, v.ID, values)
	} else {
		n.hasNames = true
		n.builder.AddNamedLinkWith(u.String(), v.String(), values)
	}
}

// Graph settles what only the whole file can, and builds. It is nil after a fault.
func (n *Network) Graph() *gravlink.Graph {
	if n.addWaiting(); n.Times.waiting != nil {
		n.askOrder()
	}
	n.judgeWeights()
	if n.judgeSides(); n.Failed() {
		return nil
	}
	if n.Directed && n.TwoSided() {
		n.Notef(0, "with two sides every link runs from the first to the second, so direction adds nothing")
	} else if n.twoWay > 0 {
		n.Notef(0, "the file gives %s no direction, so each runs both ways", diag.Count(n.twoWay, "link"))
	}
	if n.Prefixed {
		n.Notef(0, "each side is numbered from 1, so as one set the nodes are named L1, L2… and R1, R2…")
	}
	g, err := n.builder.Graph()
	if n.Fail(0, err); n.MinWeight == nil && g.NumNodes() >= fewestNodes && g.NumNonLinks() > 0 &&
		float64(g.NumNonLinks()) == pairs.Of((*csr.Network)(g).Flat()).Unlinked() {
		n.Notef(0, "every possible pair has a row, so those that are no link are taken as not seen, "+
			"and can be listed as missing")
		return (*gravlink.Graph)((*csr.Network)(g).Flat().Unsettled())
	}
	return g
}

// With fewer nodes, a pattern in the rows may be chance.
const fewestNodes = 10

// judgeSides applies the rules that need every row.
func (n *Network) judgeSides() {
	if n.Failed() || n.Sides != "" || n.said >= OneSet || n.said == Unsaid && n.SharesNames {
		return
	}
	ends := n.builder.Ends()
	shares := ends.Both > 0 || n.SharesNames
	if !shares && min(ends.First, ends.Second) >= fewestNodes && ends.Links > ends.First+ends.Second {
		n.builder.Layers |= gravlink.TwoSided
		n.Assume(0, "no name is in both columns, so they are two sides",
			diag.Use("Sides", "one", "if any two nodes could be linked"))
	} else if shares && n.said == Doubted {
		n.AskSides("the columns " + strings.Join(n.Ends[:], " and ") + " both hold whole numbers, some in common")
	}
}

// AskSides asks whether the ends have one numbering or two.
func (n *Network) AskSides(doubt string) {
	n.Ask(0, doubt, diag.Use("Sides", "two", "if each column numbers its own kind of thing"),
		diag.Use("Sides", "one", "if equal numbers are the same node"))
}

// CheckDeclared limits the nodes that a file declares. They cost memory but no
// text, so their number is tied to the number of entries that the file really has.
func CheckDeclared(nodes, entries int64) error {
	const free, perEntry = 2_000_000, 64
	if limit := min(free+perEntry*min(entries, csr.MaxNodes), csr.MaxNodes); nodes > limit {
		return fmt.Errorf("%d nodes are declared; the limit for a file of this length is %d", nodes, limit)
	}
	return nil
}
