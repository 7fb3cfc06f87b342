package graphio

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/gravlink/gravlink"
)

// A Drawing is what [WriteDOT] marks on a graph. Every field is optional.
type Drawing struct {
	Communities *gravlink.Communities // a colour each; core nodes get a bold outline
	Missing     []gravlink.Link       // unlinked pairs, dashed
	Spurious    []gravlink.Link       // links, red
}

// WriteDOT writes g in Graphviz's DOT language, with a force-directed layout
// selected. Directed links are arrows, and the nodes of a second side are boxes.
// Names are shown as plain text, whatever characters they hold. The drawing is
// built in memory.
func WriteDOT(w io.Writer, g *gravlink.Graph, d Drawing) error {
	if isNil(w) {
		return errNil("writer")
	} else if g == nil {
		return errNil("graph")
	}
	if err := errors.Join(checkMarks(g, d.Missing, false), checkMarks(g, d.Spurious, true)); err != nil {
		return err
	}
	layout := "neato"
	if g.NumNodes() > maxNeatoNodes {
		layout = "sfdp"
	}
	picture := &ast.Graph{Directed: g.Directed(), Stmts: []ast.Stmt{
		&ast.AttrStmt{Kind: ast.GraphKind, Attrs: dotAttributes("layout", layout, "overlap", "false", "sep", "+8",
			"splines", strconv.FormatBool(g.NumLinks() <= maxRoutedLinks), "outputorder", "edgesfirst")},
		&ast.AttrStmt{Kind: ast.NodeKind, Attrs: dotAttributes("style", "filled", "fillcolor", "white",
			"fontname", "Helvetica", "width", "0.4", "height", "0.4", "margin", "0.03")},
		&ast.AttrStmt{Kind: ast.EdgeKind, Attrs: dotAttributes("color", "gray65")},
	}}
	nodes := make(map[int64]*ast.Node, g.NumNodes())
	for id := range g.NodeIDs() {
		look := []string{"label", dotLabel(g.Name(id))}
		if g.TwoSided() {
			look = append(look, "shape", [...]string{"ellipse", "box"}[endOf(g, id)], "bipartite", strconv.Itoa(endOf(g, id)))
		}
		if d.Communities != nil {
			community, err := d.Communities.Of(id)
			if err != nil {
				return fmt.Errorf("the communities belong to another graph: %w", err)
			}
			if look = append(look, "fillcolor", communityColour(community)); d.Communities.IsCore(id) {
				look = append(look, "penwidth", "2.5")
			}
		}
		nodes[id] = &ast.Node{ID: "n" + strconv.Itoa(len(nodes)+1)}
		picture.Stmts = append(picture.Stmts, &ast.NodeStmt{Node: nodes[id], Attrs: dotAttributes(look...)})
	}
	draw := func(u, v int64, look ...string) {
		picture.Stmts = append(picture.Stmts, &ast.EdgeStmt{From: nodes[u], To: &ast.Edge{Directed: g.Directed(), Vertex: nodes[v]}, Attrs: dotAttributes(look...)})
	}
	spurious := make(map[gravlink.Pair]bool, len(d.Spurious))
	for _, l := range d.Spurious {
		if spurious[gravlink.Pair{U: l.U, V: l.V}] = true; !g.Directed() {
			spurious[gravlink.Pair{U: l.V, V: l.U}] = true
		}
	}
	for u, v := range g.Links() {
		if spurious[gravlink.Pair{U: u, V: v}] {
			draw(u, v, "color", "red", "penwidth", "2")
		} else {
			draw(u, v)
		}
	}
	for _, l := range d.Missing {
		draw(l.U, l.V, "color", "blue3", "style", "dashed", "penwidth", "2")
	}
	_, err := fmt.Fprintln(w, picture)
	return err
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
	if err := checkEnds(g, links); err != nil {
		return err
	}
	for _, l := range links {
		if l.U == l.V || g.HasLink(l.U, l.V) != linked || g.TwoSided() && g.Side(l.U) == g.Side(l.V) {
			return fmt.Errorf("cannot mark %s and %s: a missing link is one that could be there and is not, and a spurious link one that is",
				excerpt(g.Name(l.U)), excerpt(g.Name(l.V)))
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
	for i, r := range []rune(escapeControls(name)) {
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
