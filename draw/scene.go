package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/picture"
)

// TooLarge reports whether a drawing of all of g would be unreadable: it has
// more than 150 nodes or 1,000 links. See [Drawing].
func TooLarge(g *gravlink.Graph) bool { return g.NumNodes() > 150 || g.NumLinks() > 1000 }

// A scene is a Drawing worked out for one graph.
type scene struct {
	Drawing
	whole, drawn *gravlink.Graph
	community    []int          // of each drawn node, in ID order
	marked       map[int64]bool // the ends of the marks
}

func newScene(g *gravlink.Graph, d Drawing) (*scene, error) {
	if d.Modularity && d.Communities != nil {
		return nil, fmt.Errorf("%w: the colours are of Communities or of Modularity, not both", gravlink.ErrArgument)
	}
	s := &scene{Drawing: d, whole: g, drawn: g, marked: map[int64]bool{}}
	for _, l := range slices.Concat(d.Missing, d.Spurious) {
		s.marked[l.U], s.marked[l.V] = true, true
	}
	if len(d.Around) > 0 || d.OnlyFindings {
		shown, err := s.surroundings()
		if err != nil {
			return nil, err
		}
		s.drawn = (*gravlink.Graph)((*csr.Network)(g).Flat().Induced(shown.Has))
	}
	if d.Modularity {
		s.community = picture.Communities((*csr.Network)(s.drawn).Flat().Skeleton())
		return s, nil
	}
	for id := range s.drawn.NodeIDs() {
		community := picture.NoCommunity
		if d.Communities != nil {
			var err error
			if community, err = d.Communities.Of(id); err != nil {
				return nil, fmt.Errorf("the communities belong to another graph: %w", err)
			}
		}
		s.community = append(s.community, community)
	}
	return s, nil
}

// surroundings shares a readable number of nodes among what the drawing is about.
func (s *scene) surroundings() (shown picture.Selection, err error) {
	const forNodes, leastPerNode, forPairs, mostPerPair, mostPerPairOfNode = 41, 6, 100, 16, 4
	net, marks, perPair := (*csr.Network)(s.whole).Flat(), slices.Concat(s.Missing, s.Spurious), mostPerPair
	for _, id := range s.Around {
		u, err := net.Locate(id)
		if err != nil {
			return shown, err
		}
		shown.Add(picture.AroundNode(net.Skeleton(), u, max(forNodes/len(s.Around), leastPerNode))...)
		perPair = mostPerPairOfNode
	}
	for _, l := range marks {
		p, _ := net.Ends(l.U, l.V) // WriteDOT has checked them
		shown.Add(picture.AroundPair(net.Skeleton(), p, min(forPairs/len(marks), perPair))...)
	}
	return shown, nil
}

// legend is the graph's label, not nodes, so that the drawing still reads back as the network.
func (s *scene) legend() string {
	var rows strings.Builder
	row := func(sample, meaning string) {
		fmt.Fprintf(&rows, `<TR><TD>%s</TD><TD ALIGN="LEFT">%s</TD></TR>`, sample, meaning)
	}
	fmt.Fprintf(&rows, `<TR><TD COLSPAN="2" ALIGN="LEFT"><B>%s</B></TD></TR>`, s.caption())
	if len(s.Missing) > 0 {
		row(blocks(6, 2, slices.Repeat([]string{"#0000cd"}, 5)...), "Most likely to be missing")
	}
	if len(s.Spurious) > 0 {
		row(blocks(42, 2, "#ff0000"), "Most likely to be false")
	}
	if s.drawn.NumLinks() > 0 {
		row(blocks(42, 1, "#a6a6a6"), "Link")
	}
	if swatches := s.swatches(); swatches != "" && s.Modularity {
		row(swatches, "Communities of what is drawn, by modularity")
	} else if swatches != "" {
		row(swatches, "Communities")
		row("<B>O</B>", "Bold outline: a core node, with no neighbour of higher degree")
	}
	if s.whole.TwoSided() {
		row("○ □", "First side, second side")
	}
	box := `<TABLE BORDER="1" COLOR="#bbbbbb" CELLBORDER="0" CELLPADDING="3">` + rows.String() + `</TABLE>`
	return `<<TABLE BORDER="0" CELLSPACING="14"><TR><TD>` + box + `</TD></TR></TABLE>>` // the outer table is a margin
}

func (s *scene) caption() string {
	if s.drawn.NumNodes() == s.whole.NumNodes() {
		return diag.Count(s.whole.NumNodes(), "node") + ", " + diag.Count(s.whole.NumLinks(), "link")
	}
	subject := [...]string{"the findings", "the ringed node", "the ringed nodes"}[min(len(s.Around), 2)]
	caption := fmt.Sprintf("Around %s: %d of %s", subject, s.drawn.NumNodes(), diag.Count(s.whole.NumNodes(), "node"))
	if len(s.Around) == 1 {
		neighbours := diag.Count(s.whole.Degree(s.Around[0]), "neighbour")
		caption += fmt.Sprintf(", with %d of its %s", s.drawn.Degree(s.Around[0]), neighbours)
	}
	return caption
}

// swatches returns a row of the first few colours in use, if any is.
func (s *scene) swatches() string {
	const most = 6
	var colours []string
	for _, community := range slices.Compact(slices.Sorted(slices.Values(s.community))) {
		if community != picture.NoCommunity && len(colours) < most {
			colours = append(colours, communityColour(community))
		}
	}
	if colours == nil {
		return ""
	}
	return blocks(12, 12, colours...)
}

// blocks returns a row of coloured rectangles. Thin ones serve as lines.
func blocks(width, height int, colours ...string) string {
	const gap = 3
	var cells strings.Builder
	for _, colour := range colours {
		fmt.Fprintf(&cells, `<TD WIDTH="%d" HEIGHT="%d" FIXEDSIZE="TRUE" BGCOLOR="%s"></TD>`, width, height, colour)
	}
	const table = `<TABLE BORDER="0" CELLPADDING="0" CELLSPACING="%d" WIDTH="%d" HEIGHT="%d" FIXEDSIZE="TRUE">`
	return fmt.Sprintf(table+`<TR>%s</TR></TABLE>`, gap, len(colours)*(width+gap)+gap, height+2*gap, &cells)
}
