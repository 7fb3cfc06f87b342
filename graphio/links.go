package graphio

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// A linkReader takes the rows of an edge list to a network.
type linkReader struct {
	*edgeList
	net     *network
	rows    int
	first   NamedPair
	largest uint64               // of the nodes' numbers less 1, so that a 0 or a name is above any count
	latest  map[[2]string]change // for each pair of a dynamic file
}

func readEdgeList(in *input) (*gravlink.Graph, error) { return readLinks(in, true) }

// readLinks builds the graph of an edge list. Tests turn the fast path off, to
// compare it with the general one.
func readLinks(in *input, fast bool) (*gravlink.Graph, error) {
	list, err := openEdgeList(in)
	if err == errNoRows {
		return nil, errNoLinks
	} else if err != nil {
		return nil, err
	}
	r := &linkReader{edgeList: list, net: newNetwork(in, list.sides)}
	r.net.prefixed, r.net.sharesNames = list.bipartite && in.sides == "one", list.sharesNames || list.respelled
	if in.time != "" && in.times.column == "" {
		return nil, errNoTimes(in)
	}
	if r.dynamic = r.dynamic && in.weight != ignore; r.dynamic {
		r.latest = map[[2]string]change{}
	}
	for fast = fast && r.suitsFastPath(); ; {
		if fast && r.rows > 0 {
			r.addIntegerRows()
		}
		ok, err := r.nextEnds()
		if ok {
			err = r.addRow()
		}
		if err == io.EOF {
			return r.graph()
		} else if err != nil {
			return nil, err
		}
	}
}

func errNoTimes(in *input) error {
	return fmt.Errorf("found no times under the name %s in this %s", excerpt(in.time), formatTitle(in.report.Format))
}

func (r *linkReader) addRow() (err error) {
	row := record{u: view(r.u), v: view(r.v), line: r.line, bothWays: r.symmetric}
	if r.rows++; r.rows == 1 {
		r.first = NamedPair{U: string(r.u), V: string(r.v), Line: r.line}
	}
	if r.konect {
		for _, name := range [...]string{row.u, row.v} {
			id, _ := parseID(name)
			r.largest = max(r.largest, uint64(id-1))
		}
	}
	if row.u == "" || row.v == "" {
		if !r.fansOut && (r.cell(r.ends[0]) == "" || r.cell(r.ends[1]) == "") {
			r.noteOnce(&r.noted.oneEnd, "%s has an empty end, so it adds a node and no link", r.text)
		}
		r.net.node(min(len(row.v), 1), row.u+row.v)
		return nil
	}
	if r.edgeType >= 0 {
		row.bothWays = !strings.EqualFold(r.cell(r.edgeType), "directed") && r.cell(r.edgeType) != ""
	}
	if r.in.time != "" {
		row.time = r.value(r.time, r.in.times.column)
	}
	weight := r.value(r.weight, r.in.weights.column)
	if weight == "" && r.weight >= 0 && (r.weight < len(r.cells) || r.header != nil) {
		weight = "NA" // a gap, where a row without the cell has the usual weight
	}
	if row.weight, err = r.in.parseWeight(weight, r.line); err != nil {
		return err
	}
	if r.dynamic {
		r.noteChange(row)
		return nil
	}
	if label := r.cell(r.label); label != "" {
		if x, _ := r.in.parseWeight(label, r.line); x <= 0 && r.in.minWeight != nil {
			row.weight = math.Inf(-1)
		} else if x <= 0 {
			row.weight = x
		}
	}
	err = r.net.add(row)
	for i := 3; r.fansOut && i < len(r.cells) && err == nil; i++ {
		if row.v = view(r.nodeIn(i)); row.v != "" {
			err = r.net.add(row)
		}
	}
	return err
}

// value returns a column's cell or, with no such column, the attribute of that name.
func (r *linkReader) value(column int, name string) string {
	if column < 0 && r.attributes >= 0 {
		return attributeValue(r.cell(r.attributes), name)
	} else if cell := r.cell(column); r.maxCells != 2 || !isAttributes(cell) {
		return cell
	}
	return cmp.Or(attributeValue(r.cell(column), "weight"), "1")
}

// A change adds or removes a link of a dynamic KONECT file.
type change struct {
	record
	when float64
}

func (r *linkReader) noteChange(row record) {
	row.u, row.v, row.time = strings.Clone(row.u), strings.Clone(row.v), strings.Clone(row.time)
	key := [2]string{row.u, row.v}
	if r.symmetric && row.v < row.u {
		key = [2]string{row.v, row.u}
	}
	when, _ := parseNumber(r.cell(3))
	if last, ok := r.latest[key]; !ok || when >= last.when {
		r.latest[key] = change{row, when}
	}
}

// addRemaining adds the links whose last change added them.
func (r *linkReader) addRemaining() error {
	removed := 0
	for _, c := range r.latest {
		if c.weight < 0 {
			r.net.node(0, c.u)
			r.net.node(1, c.v)
			removed++
		} else if err := r.net.add(c.record); err != nil {
			return err
		}
	}
	if removed > 0 {
		r.in.notef(0, "left out %s that a later row of this dynamic network removes", count(removed, "link"))
	}
	return nil
}

// addDeclaredNodes adds the nodes that KONECT counts, if the rows keep to its numbering.
func (r *linkReader) addDeclaredNodes() {
	most := max(r.nodes[0], r.nodes[1])
	if r.largest >= uint64(most) || r.in.columns != nil || checkDeclaredNodes(0, most, int64(r.rows)) != nil {
		return
	}
	for end, nodes := range r.nodes {
		r.net.numberedNodes(end, nodes)
	}
}

func (r *linkReader) graph() (*gravlink.Graph, error) {
	if err := r.addRemaining(); err != nil {
		return nil, err
	}
	r.addDeclaredNodes()
	g, err := r.net.graph()
	if err != nil {
		return nil, err
	}
	if r.rated && r.in.sides == "" && !g.TwoSided() && g.Dropped().SelfLoops > 0 {
		return nil, askSides(0, "the rows look like ratings or visits, and some have the same number at both ends")
	}
	if r.header == nil && r.in.header == "" && !r.konect && !r.fansOut {
		if err := r.judgeFirstRow(g); err != nil {
			return nil, err
		}
	}
	if r.rows < r.declaredRows {
		r.in.notef(0, "a comment declares %d links, but the file has %d; it may be truncated", r.declaredRows, r.rows)
	}
	if links := g.NumLinks(); links > 3 && 2*links == g.NumNodes() && r.in.columns == nil && !hasHub(g) {
		r.in.doubt(0, "no two links share a node", fix("Columns", "", "if others hold the ends of the links"))
	}
	if !r.net.named {
		return g, nil
	}
	if g, err = joinSpellings(g, r.in, r.quotedSpelling); err == nil {
		noteLookalikes(g, r.in)
	}
	return g, err
}

func hasHub(g *gravlink.Graph) bool {
	for id := range g.NodeIDs() {
		if g.Degree(id) > 1 {
			return true
		}
	}
	return false
}

// judgeFirstRow speaks up when the whole graph suggests that the first row,
// which was taken as a link, is column names or the counts of nodes and links.
func (r *linkReader) judgeFirstRow(g *gravlink.Graph) error {
	first := r.first
	isLeaf := func(id int64, err error) bool { return err == nil && g.Degree(id) == 1 }
	apart := isWord(first.U) && isWord(first.V) && isLeaf(g.IDOn(gravlink.FirstSide, first.U)) && isLeaf(g.IDOn(gravlink.SecondSide, first.V))
	pairsApart := 0
	if apart {
		for u, v := range g.Links() {
			if isLeaf(u, nil) && isLeaf(v, nil) {
				pairsApart++
			}
		}
	}
	nodes, _ := strconv.Atoi(first.U)
	row, isLink := excerpt(first.U)+" and "+excerpt(first.V), fix("Header", "no", "if they are a link")
	switch {
	case first.V == strconv.Itoa(r.rows-1) && r.rows > 3 && nodes >= g.NumNodes()-2:
		const sure = 10 // rows; with fewer, a link may match by chance
		if counts := fix("Header", "yes", "if they count the nodes and links"); r.rows <= sure {
			r.in.doubt(first.Line, "took "+row+" as a link", counts)
		} else {
			return ask(first.Line, row+" match the size of the network", counts, isLink)
		}
	case pairsApart == 1 && g.NumLinks() > 10:
		return ask(first.Line, row+" are in no other row", fix("Header", "yes", "if they name the columns"), isLink)
	case apart || namedEnds([]string{first.U, first.V}) != nil:
		r.in.doubt(first.Line, "took "+row+" as a link", fix("Header", "yes", "if they name the columns"))
	}
	return nil
}
