package graphio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/emicklei/dot"
	"github.com/gravlink/gravlink"
)

// A Drawing is what [WriteDOT] marks on a graph. Every field is optional.
type Drawing struct {
	Communities *gravlink.Communities // a colour each; core nodes get a bold outline
	Missing     []gravlink.Link       // unlinked pairs, dashed
	Spurious    []gravlink.Link       // links, red
}

// WriteDOT writes g in Graphviz's DOT language, with a force-directed layout
// selected. Names are shown as plain text, whatever characters they hold. The
// drawing is built in memory.
func WriteDOT(w io.Writer, g *gravlink.Graph, d Drawing) error {
	if isNil(w) {
		return errNil("writer")
	} else if g == nil {
		return errNil("graph")
	}
	if err := errors.Join(checkMarks(g, d.Missing, false), checkMarks(g, d.Spurious, true)); err != nil {
		return err
	}
	picture := dot.NewGraph(dot.Undirected)
	picture.Attrs("layout", "neato", "overlap", "false", "sep", "+8", "splines", "true", "outputorder", "edgesfirst")
	if g.NumLinks() > maxRoutedLinks {
		picture.Attr("splines", "false")
	}
	if g.NumNodes() > maxNeatoNodes {
		picture.Attr("layout", "sfdp")
	}
	nodes := make(map[int64]dot.Node, g.NumNodes())
	for id := range g.NodeIDs() {
		node := picture.Node(strconv.FormatInt(id, 10))
		node.Attrs("label", dotLabel(g.Name(id)), "style", "filled", "fillcolor", "white",
			"fontname", "Helvetica", "width", "0.4", "height", "0.4", "margin", "0.03")
		if d.Communities != nil {
			community, err := d.Communities.Of(id)
			if err != nil {
				return fmt.Errorf("the communities belong to another graph: %w", err)
			}
			node.Attr("fillcolor", communityColour(community))
			if d.Communities.IsCore(id) {
				node.Attr("penwidth", "2.5")
			}
		}
		nodes[id] = node
	}

	spurious := make(map[gravlink.Pair]bool, len(d.Spurious))
	for _, l := range d.Spurious {
		spurious[gravlink.Pair{U: min(l.U, l.V), V: max(l.U, l.V)}] = true
	}
	for u, v := range g.Links() {
		edge := picture.Edge(nodes[u], nodes[v]).Attr("color", "gray65")
		if spurious[gravlink.Pair{U: min(u, v), V: max(u, v)}] {
			edge.Attrs("color", "red", "penwidth", "2")
		}
	}
	for _, l := range d.Missing {
		picture.Edge(nodes[l.U], nodes[l.V]).Attrs("style", "dashed", "color", "blue3", "penwidth", "2")
	}

	out := bufio.NewWriter(w) // keeps the write error, which the dot package drops
	picture.Write(out)
	return out.Flush()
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
		if l.U == l.V || g.HasEdgeBetween(l.U, l.V) != linked {
			return fmt.Errorf("cannot mark %s and %s: a missing link joins two unlinked nodes, and a spurious link two linked ones",
				excerpt(g.Name(l.U)), excerpt(g.Name(l.V)))
		}
	}
	return nil
}

// dotLabel prepares a name for the dot package, which quotes as Go does.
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
