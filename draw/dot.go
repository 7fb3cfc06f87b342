// Package draw writes a network, with what was found in it, for Graphviz to draw.
package draw

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot/ast"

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

	// Around draws only these nodes, with their surroundings and the marked pairs.
	Around []int64
	// OnlyFindings draws only the marked pairs, with their surroundings. It suits a
	// graph that is [TooLarge].
	OnlyFindings bool
}

// WriteDOT writes g in Graphviz's DOT language, with a legend and a force-directed
// layout selected. Directed links are arrows, and the nodes of a second side are
// boxes. Names are shown as plain text, whatever characters they hold. The drawing
// is built in memory.
func WriteDOT(w io.Writer, g *gravlink.Graph, d Drawing) error {
	if diag.IsNil(w) || g == nil {
		return fmt.Errorf("%w: the writer or the graph is nil", gravlink.ErrArgument)
	}
	if err := errors.Join(checkMarks(g, d.Missing, false), checkMarks(g, d.Spurious, true)); err != nil {
		return err
	}
	s, err := newScene(g, d)
	if err != nil {
		return err
	}
	layout := "neato"
	if s.drawn.NumNodes() > maxNeatoNodes {
		layout = "sfdp"
	}
	settings := dotAttributes("layout", layout, "overlap", "false", "sep", "+8", "pack", "24", "pad", "0.2", "fontname", "Helvetica",
		"splines", strconv.FormatBool(s.drawn.NumLinks() <= maxRoutedLinks), "outputorder", "edgesfirst")
	dot := &ast.Graph{Directed: g.Directed(), Stmts: []ast.Stmt{
		&ast.AttrStmt{Kind: ast.GraphKind, Attrs: append(settings, s.legend()...)},
		&ast.AttrStmt{Kind: ast.NodeKind, Attrs: dotAttributes("style", "filled", "fillcolor", "white", "color", "gray30",
			"fontname", "Helvetica", "width", "0.4", "height", "0.4", "margin", "0.03")},
		&ast.AttrStmt{Kind: ast.EdgeKind, Attrs: dotAttributes("color", "gray65")},
	}}
	nodes := make(map[int64]*ast.Node, s.drawn.NumNodes())
	for id := range s.drawn.NodeIDs() {
		look := s.look(id, s.community[len(nodes)])
		nodes[id] = &ast.Node{ID: "n" + strconv.Itoa(len(nodes)+1)}
		dot.Stmts = append(dot.Stmts, &ast.NodeStmt{Node: nodes[id], Attrs: dotAttributes(look...)})
	}
	draw := func(u, v int64, look ...string) {
		dot.Stmts = append(dot.Stmts, &ast.EdgeStmt{From: nodes[u], To: &ast.Edge{Directed: g.Directed(), Vertex: nodes[v]}, Attrs: dotAttributes(look...)})
	}
	spurious := make(map[gravlink.Pair]bool, len(d.Spurious))
	for _, l := range d.Spurious {
		if spurious[gravlink.Pair{U: l.U, V: l.V}] = true; !g.Directed() {
			spurious[gravlink.Pair{U: l.V, V: l.U}] = true
		}
	}
	for u, v := range s.drawn.Links() {
		if spurious[gravlink.Pair{U: u, V: v}] {
			draw(u, v, "color", "red", "penwidth", "2.5", "len", markLength)
		} else {
			draw(u, v)
		}
	}
	for _, l := range d.Missing {
		draw(l.U, l.V, "color", "blue3", "style", "dashed", "penwidth", "2.5", "len", markLength)
	}
	_, err = fmt.Fprintln(w, dot)
	return err
}

// markLength keeps a marked link long enough to be seen; a plain one has 1.
const markLength = "1.5"

// look returns the keys and values that describe a node.
func (s *scene) look(id int64, community int) []string {
	look := []string{"label", dotLabel(s.whole.Name(id))}
	if s.whole.TwoSided() {
		end := csr.One(s.whole.Side(id) == gravlink.SecondSide)
		look = append(look, "shape", [...]string{"ellipse", "box"}[end], "bipartite", strconv.Itoa(end))
	}
	if community != picture.NoCommunity {
		look = append(look, "fillcolor", communityColour(community))
	}
	if s.Communities != nil && s.Communities.IsCore(id) {
		look = append(look, "color", "black", "penwidth", "2.5")
	}
	if s.marked[id] { // a line can pass behind other nodes
		look = append(look, "fontname", "Helvetica-Bold")
	}
	if slices.Contains(s.Around, id) {
		look = append(look, "peripheries", "2", "fontsize", "20")
	}
	return look
}

// dotAttributes pairs keys with values.
func dotAttributes(pairs ...string) (attributes []*ast.Attr) {
	for i := 0; i < len(pairs); i += 2 {
		attributes = append(attributes, &ast.Attr{Key: pairs[i], Val: strconv.Quote(pairs[i+1])})
	}
	return attributes
}

// Past these sizes, Graphviz takes too long to route links around nodes, and to
// run its better layout.
const (
	maxRoutedLinks = 150
	maxNeatoNodes  = 500
)

func checkMarks(g *gravlink.Graph, links []gravlink.Link, linked bool) error {
	for _, l := range links {
		if _, err := (*csr.Network)(g).Ends(l.U, l.V); err != nil || g.HasLink(l.U, l.V) != linked {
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
