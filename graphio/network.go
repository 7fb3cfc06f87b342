package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// A record is a link as a reader found it.
type record struct {
	u, v     string
	weight   float64 // 1 if there is none
	time     string  // empty unless times were asked for
	bothWays bool    // the file declares that the link has no direction
	line     int
}

// A network takes the records of any format to a graph. It holds nothing for a
// row, except for dates whose order is not known yet.
type network struct {
	*input
	builder gravlink.Builder
	said    sidedness

	prefixed     bool // two numberings are read as one set, so a name starts with its side
	named        bool // some name is not a plain integer
	twoWay       int  // links that were added in both directions
	waiting      []record
	waitingBytes int
	sharesNames  bool  // some name is known to be at both ends, which spares a pass over the links
	leastSecond  int64 // of the second ends: the likeliest to be a first end too
}

// newNetwork starts a graph whose file says this of its sides.
func newNetwork(in *input, said sidedness) *network {
	n := &network{input: in, said: said, leastSecond: math.MaxInt64}
	for layer, wanted := range map[gravlink.Layers]bool{
		gravlink.TwoSided: in.sides == "two" || in.sides == "" && said == twoSides,
		gravlink.Directed: in.directed, gravlink.Weighted: in.usesWeights(), gravlink.Timed: in.time != "",
	} {
		if wanted {
			n.builder.Layers |= layer
		}
	}
	in.times.order = in.dateOrder
	return n
}

func (n *network) twoSided() bool { return n.builder.Layers&gravlink.TwoSided != 0 }

// hasValues reports whether the graph keeps weights or times.
func (n *network) hasValues() bool {
	return n.builder.Layers&(gravlink.Weighted|gravlink.Timed) != 0
}

// node adds a node that need not have links, at the first end (0) or the second.
func (n *network) node(end int, name string) {
	if n.prefixed {
		name = "LR"[end:end+1] + name
	}
	n.named = n.named || !isDigits(name)
	n.builder.AddNamedNodeOn(sideOf(end), name)
}

// numberedNodes adds the nodes 1 to last.
func (n *network) numberedNodes(end int, last int64) {
	for id := int64(1); id <= last; id++ {
		if n.prefixed {
			n.node(end, strconv.FormatInt(id, 10))
		} else {
			n.builder.AddNodeOn(sideOf(end), id)
		}
	}
}

func sideOf(end int) gravlink.Side {
	return [...]gravlink.Side{gravlink.FirstSide, gravlink.SecondSide}[end]
}

// addNumbered is add for a format that numbers its nodes, and has no times.
func (n *network) addNumbered(u, v int64, weight float64, bothWays bool, line int) error {
	if n.prefixed || n.directed && bothWays || n.hasValues() || n.minWeight != nil || !(weight > 0) {
		return n.add(record{u: strconv.FormatInt(u, 10), v: strconv.FormatInt(v, 10), weight: weight, bothWays: bothWays, line: line})
	}
	_, err := n.isLink(weight, line)
	n.builder.AddLink(u, v)
	return err
}

// add adds a record's link, or only its nodes if its weight says that it is none.
func (n *network) add(r record) error {
	if isLink, err := n.isLink(r.weight, r.line); err != nil {
		return err
	} else if !isLink {
		n.node(0, r.u)
		n.node(1, r.v)
		return nil
	}
	return n.link(r)
}

func (n *network) link(r record) (err error) {
	values := gravlink.Values{Weight: 1}
	if n.usesWeights() {
		values.Weight = r.weight
	}
	if n.time != "" {
		if values.Time, err = n.times.parse(r.time); err == errEitherOrder {
			return n.wait(r)
		} else if r.time == "" || err != nil && isMissingValue(r.time) {
			return errorAt(r.line, "the link from %s to %s has no time", excerpt(r.u), excerpt(r.v))
		} else if err != nil {
			return errorAt(r.line, "cannot read the time %s: %w", excerpt(r.time), err)
		}
	}
	if n.prefixed {
		r.u, r.v = "L"+r.u, "R"+r.v
	}
	u, uOK := parseID(r.u)
	v, vOK := parseID(r.v)
	if uOK && vOK {
		n.builder.AddLinkWith(u, v, values)
	} else {
		n.named = true
		n.builder.AddNamedLinkWith(r.u, r.v, values)
	}
	if r.bothWays && n.directed && !n.twoSided() && r.u != r.v {
		n.twoWay++
		n.builder.AddNamedLinkWith(r.v, r.u, values)
	}
	if n.waiting != nil && n.times.order != "" {
		waiting := n.waiting
		n.waiting = nil
		for i := 0; i < len(waiting) && err == nil; i++ {
			err = n.link(waiting[i])
		}
	}
	return err
}

// wait holds a record until a later date shows which number is the day.
func (n *network) wait(r record) error {
	r.u, r.v, r.time = strings.Clone(r.u), strings.Clone(r.v), strings.Clone(r.time)
	n.waiting = append(n.waiting, r)
	if n.waitingBytes += 80 + len(r.u) + len(r.v); n.waitingBytes > maxWaitingBytes {
		return n.askDateOrder()
	}
	return nil
}

func (n *network) askDateOrder() error {
	first := n.waiting[0]
	return ask(first.line, fmt.Sprintf("in %s and the other dates, %v", excerpt(first.time), errEitherOrder),
		fix("DateOrder", "dmy", "if the day comes first"), fix("DateOrder", "mdy", "if the month does"))
}

// graph settles what only the whole file can, and builds.
func (n *network) graph() (*gravlink.Graph, error) {
	if n.waiting != nil {
		return nil, n.askDateOrder()
	}
	if err := n.judgeWeights(); err != nil {
		return nil, err
	}
	if err := n.judgeSides(); err != nil {
		return nil, err
	}
	if n.directed && n.twoSided() {
		n.notef(0, "with two sides every link runs from the first to the second, so direction adds nothing")
	} else if n.twoWay > 0 {
		n.notef(0, "the file gives %s no direction, so each runs both ways", count(n.twoWay, "link"))
	}
	if n.prefixed {
		n.notef(0, "each side is numbered from 1, so as one set the nodes are named L1, L2… and R1, R2…")
	}
	return n.builder.Graph()
}

// judgeSides applies the rules that need every row.
func (n *network) judgeSides() error {
	if n.sides != "" || n.said != unsaid && n.said != doubted || n.said == unsaid && n.sharesNames {
		return nil
	}
	const fewestNodes = 10
	switch ends := n.builder.Ends(); {
	case ends.Both == 0 && !n.sharesNames && min(ends.First, ends.Second) >= fewestNodes && ends.Links > ends.First+ends.Second:
		n.builder.Layers |= gravlink.TwoSided
		n.doubt(0, "no name is in both columns, so they are two sides", fix("Sides", "one", "if any two nodes could be linked"))
	case (ends.Both > 0 || n.sharesNames) && n.said == doubted:
		return askSides(0, fmt.Sprintf("the columns %s and %s both hold whole numbers, some of them in common", n.report.Columns[0], n.report.Columns[1]))
	}
	return nil
}

var errNoLinks = errors.New("the file has no links")

// summarize completes the report of a graph.
func (in *input) summarize(g *gravlink.Graph) error {
	r, dropped := &in.report, g.Dropped()
	r.Nodes, r.Links, r.Dates = g.NumNodes(), g.NumLinks(), in.times.dates
	r.SelfLoops += dropped.SelfLoops
	r.Repeats += dropped.Repeats
	switch {
	case r.Links > 0:
	case r.NonLinks > 0 && in.minWeight != nil:
		return fmt.Errorf("%w of weight %g or more", errNoLinks, *in.minWeight)
	case r.NonLinks > 0:
		return ask(0, fmt.Sprintf("%v, only %s of weight 0", errNoLinks, count(r.NonLinks, "row")), fix("Weight", ignore, "if every row is a link"))
	case r.SelfLoops > 0:
		return fmt.Errorf("%w but self-loops", errNoLinks)
	case r.Nodes > 0:
		return fmt.Errorf("%w, only %s with no other end", errNoLinks, count(r.Nodes, "node"))
	default:
		return errNoLinks
	}
	for id := range g.NodeIDs() {
		if g.Degree(id) == 0 {
			r.Isolated++
		}
		if g.TwoSided() {
			r.Sides[endOf(g, id)]++
		}
	}
	if g.Timed() {
		r.Repeats = 0 // each is an event
	}
	r.Direction = r.Direction && !g.Directed() && !g.TwoSided()
	r.Weights = in.weights.others && !g.Weighted()
	for _, layer := range [...]struct {
		Setting
		used, unused bool
	}{
		{Setting{"Directed", "true"}, g.Directed(), r.Direction},
		{Setting{"Weight", in.weights.column}, g.Weighted(), r.Weights},
		{Setting{"Time", cmp.Or(in.times.column, in.time)}, g.Timed(), in.times.column != ""},
	} {
		if layer.used {
			r.Used = append(r.Used, layer.Setting)
		} else if layer.unused {
			r.Unused = append(r.Unused, layer.Setting)
		}
	}
	return nil
}

// endOf returns 1 for a node of the second side, and otherwise 0.
func endOf(g *gravlink.Graph, id int64) int {
	if g.Side(id) == gravlink.SecondSide {
		return 1
	}
	return 0
}
