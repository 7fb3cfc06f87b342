// Package draw writes a network, with what was found in it, for Graphviz to draw.
package draw

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/picture"
)

// A Drawing is what [WriteDOT] shows of a graph. Every field is optional, and the
// zero value draws all of it, unmarked.
type Drawing struct {
	Communities *gravlink.Communities // a colour each; core nodes get a bold outline
	Modularity  bool                  // in place of Communities, colour by the modularity communities of what is drawn
	Missing     []gravlink.Link       // unlinked pairs, dashed
	Spurious    []gravlink.Link       // links, red

	MissingFacts, SpuriousFacts []gravlink.Fact // the same for a typed graph, whose links are labelled

	// Around draws only these nodes, with their surroundings and the marked pairs.
	Around []int64
	// OnlyFindings draws only the marked pairs, with their surroundings. It suits a
	// graph that is [TooLarge].
	OnlyFindings bool
}

// WriteDOT writes g in Graphviz's DOT language, with a legend and a force-directed
// layout selected. Directed links are arrows, and the nodes of a second side are
// boxes. Names are shown as plain text, whatever characters they hold.
func WriteDOT(w io.Writer, g *gravlink.Graph, d Drawing) error {
	if diag.IsNil(w) || g == nil {
		return fmt.Errorf("%w: the writer or the graph is nil", gravlink.ErrArgument)
	}
	if err := errors.Join(checkMarks(g, d.Missing, false), checkMarks(g, d.Spurious, true)); err != nil {
		return err
	}
	missing, marks := slices.Clip(d.Missing), map[gravlink.Fact]string{}
	for i, f := range slices.Concat(d.MissingFacts, d.SpuriousFacts) {
		isStated, link := i >= len(d.MissingFacts), gravlink.Link{U: f.U, V: f.V}
		if _, err := (*csr.Network)(g).Flat().Ends(f.U, f.V); err != nil || g.HasFact(f) != isStated {
			return fmt.Errorf("%w: a missing fact is one that could be there and is not, and a spurious one is",
				gravlink.ErrArgument)
		} else if f.Score = 0; isStated {
			marks[f], d.Spurious = spuriousLook, append(slices.Clip(d.Spurious), link)
		} else {
			d.Missing = append(slices.Clip(d.Missing), link)
		}
	}
	s, err := newScene(g, d)
	if err != nil {
		return err
	}
	layout := "neato"
	if s.drawn.NumNodes() > maxNeatoNodes {
		layout = "sfdp"
	}
	kind, arrow := "graph", "--"
	if g.Directed() {
		kind, arrow = "digraph", "->"
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, opening, kind, layout, s.drawn.NumLinks() <= maxRoutedLinks, s.legend())
	numbers := make(map[int64]int, s.drawn.NumNodes())
	for id := range s.drawn.NodeIDs() {
		numbers[id] = len(numbers) + 1
		fmt.Fprintf(out, "\tn%d [%s]\n", numbers[id], s.look(id, s.community[numbers[id]-1]))
	}
	looks := make(map[gravlink.Pair]string, len(d.Spurious))
	for _, l := range d.Spurious {
		if looks[gravlink.Pair{U: l.U, V: l.V}] = spuriousLook; !g.Directed() {
			looks[gravlink.Pair{U: l.V, V: l.U}] = spuriousLook
		}
	}
	edge := func(u, v int64, look, relation string) {
		if relation != "" {
			look += " [label=" + strconv.Quote(dotLabel(relation)) + ` fontname="Helvetica" fontsize="9"]`
		}
		fmt.Fprintf(out, "\tn%d %s n%d%s\n", numbers[u], arrow, numbers[v], look)
	}
	for u, v := range s.drawn.Links() {
		if !g.Typed() {
			edge(u, v, looks[gravlink.Pair{U: u, V: v}], "")
		}
	}
	for f := range g.Facts() {
		if s.drawn.HasLink(f.U, f.V) && len(d.SpuriousFacts) == 0 {
			edge(f.U, f.V, looks[gravlink.Pair{U: f.U, V: f.V}], f.Relation)
		} else if s.drawn.HasLink(f.U, f.V) {
			edge(f.U, f.V, marks[f], f.Relation)
		}
	}
	for _, l := range missing {
		edge(l.U, l.V, missingLook, "")
	}
	for _, f := range d.MissingFacts {
		edge(f.U, f.V, missingLook, f.Relation)
	}
	out.WriteString("}\n")
	return out.Flush()
}

// A marked link is longer than a plain one, so that it can be seen.
const (
	spuriousLook = ` [color="red" penwidth="2.5" len="1.5"]`
	missingLook  = ` [color="blue3" style="dashed" penwidth="2.5" len="1.5"]`
	opening      = `%s {
	graph [layout=%q overlap="false" sep="+8" pack="24" pad="0.2" fontname="Helvetica" splines="%t"]
	graph [outputorder="edgesfirst" label=%s]
	node [style="filled" fillcolor="white" color="gray30" fontname="Helvetica" width="0.4" height="0.4" margin="0.03"]
	edge [color="gray65"]
`
)

// look returns the attributes of a node.
func (s *scene) look(id int64, community int) string {
	look := "label=" + strconv.Quote(dotLabel(s.whole.Name(id)))
	if s.whole.Side(id) == gravlink.SecondSide {
		look += ` shape="box" bipartite="1"`
	} else if s.whole.TwoSided() {
		look += ` bipartite="0"`
	}
	if community != picture.NoCommunity {
		look += ` fillcolor="` + communityColour(community) + `"`
	}
	if s.Communities != nil && s.Communities.IsCore(id) {
		look += ` color="black" penwidth="2.5"`
	}
	if s.marked[id] { // a line can pass behind other nodes
		look += ` fontname="Helvetica-Bold"`
	}
	if slices.Contains(s.Around, id) {
		look += ` peripheries="2" fontsize="20"`
	}
	return look
}

// Past these sizes, Graphviz takes too long to route links around nodes, and to
// run its better layout.
const maxRoutedLinks, maxNeatoNodes = 150, 500

func checkMarks(g *gravlink.Graph, links []gravlink.Link, linked bool) error {
	for _, l := range links {
		if _, err := (*csr.Network)(g).Flat().Ends(l.U, l.V); err != nil || g.HasLink(l.U, l.V) != linked {
			return fmt.Errorf("cannot mark %s and %s: a missing link is one that could be there and is not, "+
				"and a spurious link one that is", diag.Excerpt(g.Name(l.U)), diag.Excerpt(g.Name(l.V)))
		}
	}
	return nil
}

// dotLabel prepares a name to be quoted as Go does.
// Graphviz would expand entities, and knows none of Go's \u escapes, so both
// become entities. Long labels are cut, as Graphviz refuses very long strings.
func dotLabel(name string) string {
	const maxRunes = 1000
	var label strings.Builder
	for i, r := range []rune(diag.Escape(name)) {
		if i == maxRunes {
			return label.String() + "…"
		}
		if r == '&' || !strconv.IsPrint(r) {
			fmt.Fprintf(&label, "&#%d;", r)
		} else {
			label.WriteRune(r)
		}
	}
	return label.String()
}

// communityColour steps round the hue circle by the golden angle, which keeps
// the first few colours far apart however many there are.
func communityColour(community int) string {
	hue := (580 + 382*community + community/500) % 1000
	return fmt.Sprintf("0.%03d 0.%d 0.98", hue, 30+15*(community/5%3))
}
