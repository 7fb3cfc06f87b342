package graphio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// A linkReader takes the rows of a table to a network.
type linkReader struct {
	*edgeList
	net     *network.Network
	link    network.Link // of the current row
	isLink  bool         // its label does not deny it
	first   network.Link
	rows    int
	largest uint64                     // of the nodes' numbers less 1, so that a 0 or a name is above any count
	latest  map[[2]network.Node]change // for each pair of a dynamic file
	answers []answers                  // for each of the YesNo columns
}

// answers are what a column has held so far.
type answers struct {
	yes, other bool
	firstNo    int
}

func readLinks(in *input, n *network.Network) *gravlink.Graph {
	r, t := &linkReader{edgeList: openEdgeList(in), net: n}, in.table
	r.setRoles(map[Role]int{
		Weight: r.Weight, Label: r.Label, Time: r.Time, Direction: r.Direction, Attributes: r.Attributes,
	})
	if n.Declare(r.Sides); r.Relation >= 0 {
		n.UseTypes()
	}
	if r.Kinds >= 0 {
		n.RelationColumn = r.Reference(r.Kinds)
	}
	n.Weights, n.Times, n.Ends, n.SharesNames = r.Weights, r.Times, in.report.Columns, r.SharesNames
	n.Prefixed, n.HasDirection = t.KONECT == "bip" && in.Sides == "one", t.Directed || layout.ImpliesDirection(n.Ends)
	n.CheckTimes()
	if r.answers = make([]answers, len(r.YesNo)); t.Dynamic && !n.EveryRow {
		r.latest = map[[2]network.Node]change{}
	}
	values := []int{r.Weight, r.Label, r.Direction, r.Attributes, r.Relation}
	if n.Time != "" {
		values = append(values, r.Time)
	}
	in.need(slices.Concat(r.Ends[:], r.YesNo, values))
	onlyEnds := r.MaxCells == 2 || t.Separator == "" && r.YesNo == nil && slices.Max(values) < 0
	fast := r.Numbered && r.Ends == [2]int{0, 1} && onlyEnds && n.TakesIntegers() && !t.Dynamic && !in.slowly
	for addPair, addIntegers := r.addPair, r.addIntegers; r.next(); {
		r.judgeNewKeys()
		r.readValues()
		if r.eachPair(addPair); fast && !(n.Directed && r.link.BothWays) {
			t.Integers(addIntegers)
		}
	}
	return r.graph()
}

func (r *linkReader) addIntegers(firsts, seconds []int64) {
	r.rows += len(firsts)
	for i := 0; i < len(firsts) && r.in.table.KONECT != ""; i++ {
		r.largest = max(r.largest, uint64(firsts[i]-1), uint64(seconds[i]-1))
	}
	r.net.AddIntegers(firsts, seconds)
}

// judgeNewKeys reports the keys of JSON that came too late for the layout, and asks about those that may drop rows.
func (r *linkReader) judgeNewKeys() {
	for in, i := r.in, len(r.in.report.Roles); i < min(len(r.row.Cells), len(in.table.Columns)); i++ {
		key, isYesNo := in.table.Columns[i], r.row.At(i).Kind() == cell.Bool && in.Weight+in.LinkIf == ""
		in.report.Roles = append(in.report.Roles, Column{Name: key})
		if isYesNo || layout.MayDropRows(key) && !r.net.EveryRow {
			in.Ask(r.row.Line, "the key "+diag.Excerpt(key)+" first appears too far down to be a column; "+
				"give it in the first record", network.EveryRow)
		}
	}
}

// readValues reads what the row has beside its ends.
func (r *linkReader) readValues() {
	row, link, n := r.row, &r.link, r.net
	link.Line, link.Weight, link.BothWays, r.isLink = row.Line, 1, r.in.table.KONECT == "sym", true
	if r.Relation >= 0 {
		link.Relation = r.relation()
	}
	if kind := row.At(r.Direction); !kind.IsEmpty() {
		link.BothWays = !strings.EqualFold(kind.String(), "directed")
		n.HasDirection = n.HasDirection || !link.BothWays
	}
	if n.Time != "" {
		if link.Time = *row.At(r.Time); r.Time < 0 {
			link.Time = Text(cell.Lookup(row.Text(r.Attributes), n.Time))
		}
	}
	// A row without the cell has the usual weight, where an empty cell is a gap.
	weight := row.At(r.Weight)
	if r.Weight < 0 && r.Attributes >= 0 || r.MaxCells == 2 && weight.IsText() && cell.IsDictionary(weight.String()) {
		dictionary, key := row.Text(max(r.Attributes, r.Weight)), cmp.Or(n.Weight, "weight")
		if value := Text(cell.Lookup(dictionary, key)); !value.IsEmpty() {
			link.Weight = n.ParseWeight(&value, row.Line)
		}
	} else if r.Weight >= 0 && (r.Weight < len(row.Cells) || r.Header != nil && r.MaxCells > 2) {
		link.Weight = n.ParseWeight(weight, row.Line)
	}
	if label := row.At(r.Label); r.Label >= 0 && !label.IsGap() {
		var ok bool
		if r.isLink, ok = cell.ParseYesNo(label.String()); !ok {
			n.Failf(row.Line, "the label %s is neither a yes nor a no", diag.Excerpt(label.String()))
		}
	}
	for i, column := range r.YesNo {
		a, text := &r.answers[i], row.Text(column)
		if yes, ok := cell.ParseYesNo(text); ok && !yes {
			a.firstNo = cmp.Or(a.firstNo, row.Line)
		} else {
			a.yes, a.other = a.yes || yes, a.other || !ok && text != "" && !cell.IsMissing(text)
		}
	}
}

func (r *linkReader) addPair(u, v network.Node) {
	r.link.U, r.link.V = u, v
	if r.rows++; r.rows == 1 {
		r.first = r.link
	}
	switch r.largest = max(r.largest, uint64(u.ID-1), uint64(v.ID-1)); {
	case u == noNode || v == noNode:
		if !r.FansOut && (r.row.At(r.Ends[0]).IsGap() || r.row.At(r.Ends[1]).IsGap()) {
			r.noteOnce(&r.noted.oneEnd, "%s has an empty end, so it adds a node and no link", r.row.String())
		}
		if u != noNode {
			r.net.AddNode(0, u)
		} else if v != noNode {
			r.net.AddNode(1, v)
		}
	case r.latest != nil:
		r.noteChange()
	case r.isLink:
		r.net.Add(&r.link)
	default:
		r.net.AddUnlabelled(&r.link)
	}
}

// A change adds or removes a link of a dynamic KONECT file.
type change struct {
	network.Link
	when float64
}

func (r *linkReader) noteChange() {
	key := [2]network.Node{r.link.U, r.link.V}
	if r.link.BothWays && key[1].String() < key[0].String() {
		key = [2]network.Node{key[1], key[0]}
	}
	when, _ := cell.ParseNumber(r.row.Text(3))
	if last, ok := r.latest[key]; !ok || when >= last.when {
		r.latest[key] = change{r.link, when}
	}
}

// finishKONECT adds the links whose last change added them, and the declared nodes if the rows keep to their numbering.
func (r *linkReader) finishKONECT() {
	removed := 0
	for _, c := range r.latest {
		if c.Weight < 0 {
			r.net.AddNode(0, c.U)
			r.net.AddNode(1, c.V)
			removed++
		} else {
			r.net.Add(&c.Link)
		}
	}
	if removed > 0 {
		r.in.Notef(0, "left out %s that a later row of this dynamic network removes", diag.Count(removed, "link"))
	}
	nodes := r.in.table.DeclaredNodes
	most := max(nodes[0], nodes[1])
	if r.largest < uint64(most) && r.in.Columns == nil && network.CheckDeclared(most, int64(r.rows)) == nil {
		r.net.AddNumberedNodes(0, nodes[0])
		r.net.AddNumberedNodes(1, nodes[1])
	}
}

// judgeColumns asks about the columns that only all the rows show to matter.
func (r *linkReader) judgeColumns() {
	for i, a := range r.answers {
		if !a.yes || a.other || a.firstNo == 0 {
			continue
		}
		option := "Weight"
		if r.Weight >= 0 || r.Label >= 0 || r.Attributes >= 0 { // which Weight would set aside
			option = "LinkIf"
		}
		r.in.Ask(a.firstNo, "column "+r.Title(r.YesNo[i])+" is a yes or a no, which may say whether the row is a link",
			diag.Use(option, r.Reference(r.YesNo[i]), "if it does"), diag.Use(option, layout.None, "if it does not"))
	}
}

func (r *linkReader) graph() *gravlink.Graph {
	in := r.in
	r.finishKONECT()
	r.judgeColumns()
	g := r.net.Graph()
	if in.Failed() || r.rows == 0 {
		return g
	}
	if r.Rated && in.Sides == "" && !g.TwoSided() && g.Dropped().SelfLoops > 0 {
		r.net.AskSides("the rows look like ratings or visits, and some have the same number at both ends")
	}
	if r.Header == nil && in.Header == "" && in.table.KONECT == "" && !r.FansOut {
		r.judgeFirstRow(g)
	}
	if declared := in.table.DeclaredRows; r.rows < declared {
		in.Notef(0, "a comment declares %d links, but the file has %d; it may be truncated", declared, r.rows)
	}
	if links := g.NumLinks(); links > 3 && 2*links == g.NumNodes() && in.Columns == nil && countApart(g) == links {
		in.Assume(0, "no two links share a node", diag.Use("Columns", "", "if others hold the ends of the links"))
	}
	return r.net.JoinSpellings(g, r.quotedSpelling)
}

// countApart counts the links that share no node with another.
func countApart(g *gravlink.Graph) (n int) {
	for u, v := range g.Links() {
		n += csr.One(g.Degree(u) == 1 && g.Degree(v) == 1)
	}
	return n
}

// judgeFirstRow speaks up when the whole graph suggests that the first row,
// which was taken as a link, is column names or the counts of nodes and links.
func (r *linkReader) judgeFirstRow(g *gravlink.Graph) {
	const sure = 10 // rows; with fewer, a link may match by chance
	u, v, line := r.first.U.String(), r.first.V.String(), r.first.Line
	isLeaf := func(id int64, err error) bool { return err == nil && g.Degree(id) == 1 }
	couldBeNames := cell.IsWord(u) && cell.IsWord(v) || u == "0" && v == "1" // as pandas names columns
	apart := couldBeNames && isLeaf(g.IDOn(gravlink.FirstSide, u)) && isLeaf(g.IDOn(gravlink.SecondSide, v))
	row, isLink := diag.Excerpt(u)+" and "+diag.Excerpt(v), diag.Use("Header", "no", "if they are a link")
	areNames := diag.Use("Header", "yes", "if they name the columns")
	areCounts := diag.Use("Header", "yes", "if they count the nodes and links")
	switch counts := r.first.V.ID == int64(r.rows-1) && r.rows > 3 && r.first.U.ID >= int64(g.NumNodes()-2); {
	case counts && r.rows > sure:
		r.in.Ask(line, row+" match the size of the network", areCounts, isLink)
	case counts:
		r.in.Assume(line, "took "+row+" as a link", areCounts)
	case apart && (g.NumLinks() > sure || u == "0" && g.NumLinks() > 2) && countApart(g) == 1:
		r.in.Ask(line, row+" are in no other row", areNames, isLink)
	case apart && u != "0" || layout.AreUsualEnds(u, v):
		r.in.Assume(line, "took "+row+" as a link", areNames)
	}
}
