package report

// A sketch has the row's own nodes in the middle, and the others in a column at each side.
// Every label has a place to itself, so none can cover another.

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/picture"
)

// The measures of a sketch, which page.html and page.css share.
const (
	frameWidth    = 440
	labelHeight   = 22
	aroundPair    = 14 // nodes, with the pair
	aroundSuspect = 40
)

// A sketch is the picture of a row. Its lines are SVG path data.
type sketch struct {
	Nodes           []label
	Height          int
	Far, Near, Mark string // links among the others; those of the row's nodes; the finding
	MarkHeads       string // the arrowheads of Mark, which must not be dashed with it
	MarkMeans       string
	Shared          bool // some node is next to both ends
	Caption         string
}

// sketchPair prefers the nodes that the reasons name.
func (s *analysis) sketchPair(f subject, reasons []explain.Reason) sketch {
	g, p := s.net.Skeleton(), csr.Pair{U: s.place(f.U), V: s.place(f.V)}
	var chosen picture.Selection
	chosen.Add(p.U, p.V)
	for _, r := range reasons {
		if r.Family != explain.Community && len(chosen.Nodes) < aroundPair/2 {
			chosen.Add(csr.Map(r.Nodes, s.place)...)
		}
	}
	chosen.Add(picture.AroundPair(g, p, aroundPair)...)
	nodes := chosen.Nodes[:min(len(chosen.Nodes), aroundPair)]
	// Those of the upper end come first, and those of the lower end last.
	level := func(z int32) int { return csr.One(g.Linked(z, p.V)) - csr.One(g.Linked(z, p.U)) }
	slices.SortStableFunc(nodes[2:], func(a, b int32) int { return level(a) - level(b) })

	k, shown := s.draw(nodes, 2, map[csr.Pair]bool{p: true}), 0
	for i, z := range nodes[2:] {
		if shown += csr.One(g.Linked(z, p.U) || g.Linked(z, p.V)); g.Linked(z, p.U) && g.Linked(z, p.V) {
			k.Nodes[2+i].Class, k.Shared = "shared", true
		}
	}
	all := g.Degree(p.U) + g.Degree(p.V) - len(g.AppendCommon(nil, p.U, p.V)) - 2*csr.One(g.Linked(p.U, p.V))
	k.Caption, k.MarkMeans = s.shownOf(shown, all, "their"), "this "+s.noun()
	return k
}

// sketchNode shows the other ends of a node's first links.
func (s *analysis) sketchNode(node int64, links []finding) sketch {
	var chosen picture.Selection
	chosen.Add(s.place(node))
	doubtful := map[csr.Pair]bool{}
	for _, l := range links {
		p := csr.Pair{U: s.place(l.U), V: s.place(l.V)}
		chosen.Add(p.U, p.V)
		doubtful[p] = doubtful[p] || l.chance > 0.5
	}
	k := s.draw(chosen.Nodes[:min(len(chosen.Nodes), 1+aroundSuspect)], 1, doubtful)
	k.Caption, k.MarkMeans = s.shownOf(len(k.Nodes)-1, s.g.Degree(node), "its"), "doubtful "+s.noun()
	return k
}

func (s *analysis) shownOf(shown, all int, whose string) string {
	text := fmt.Sprintf("Shows %d of %s %s neighbours.", shown, whose, number(all))
	if shown == all {
		text = fmt.Sprintf("Shows all %s neighbours.", whose)
	}
	if s.g.TwoSided() {
		text += fmt.Sprintf(" Square corners: %s.", inline(s.endTitles()[1]))
	}
	return text
}

// draw lays out nodes, of which the first few are the row's own. A marked pair is drawn whether it is linked or not.
func (s *analysis) draw(nodes []int32, own int, marked map[csr.Pair]bool) sketch {
	const pitch, pairHeight = labelHeight + 4, 240
	rows := (len(nodes) - own + 1) / 2
	k := sketch{Height: max(rows*pitch, pitch, pairHeight*(own-1))}
	k.Nodes = newLabels(csr.Map(nodes, func(u int32) string { return s.distinctName(s.net.ID(u)) }))
	var widths [2]int // of the columns, which keep their inner edges in line
	for i, l := range k.Nodes[own:] {
		widths[i%2] = max(widths[i%2], l.W, maxLabelWidth/2)
	}
	for i := range k.Nodes {
		l := &k.Nodes[i]
		switch l.Square = s.net.Second(nodes[i]); {
		case i < own:
			l.Class, l.X, l.Y = "own", frameWidth/2, k.Height*(2*i+1)/(2*own)
			l.port, l.half = r2.Vec{X: float64(l.X), Y: float64(l.Y)}, r2.Vec{X: float64(l.W) / 2, Y: labelHeight / 2}
		case (i-own)%2 == 0:
			l.X, l.Y = 1+widths[0]-l.W/2, k.Height*(i-own+1)/(2*rows)
			l.port = r2.Vec{X: float64(1 + widths[0]), Y: float64(l.Y)}
		default:
			l.X, l.Y = frameWidth-1-widths[1]+l.W/2, k.Height*(i-own)/(2*rows)
			l.port = r2.Vec{X: float64(frameWidth - 1 - widths[1]), Y: float64(l.Y)}
		}
	}
	for i, u := range nodes {
		for j, v := range nodes[:i] {
			if j < own {
				k.connect(s.net, [2]int32{v, u}, [2]label{k.Nodes[j], k.Nodes[i]}, marked)
			} else if s.net.Skeleton().Linked(u, v) {
				k.Far += arc(k.Nodes[j].port, k.Nodes[i].port)
			}
		}
	}
	return k
}

// connect draws what joins an own node to another. Of the two ways between them, a marked one steps aside.
func (k *sketch) connect(net *csr.Network, nodes [2]int32, labels [2]label, marked map[csr.Pair]bool) {
	const aside = 4
	for end, u := range nodes {
		v, from, to := nodes[1-end], labels[end], labels[1-end]
		line, head := arrow(from, to, float64(aside*csr.One(net.Directed() && net.Way(v, u)&csr.Out != 0 &&
			marked[csr.Pair{U: u, V: v}])))
		if !net.Directed() {
			head = ""
		}
		if marked[csr.Pair{U: u, V: v}] {
			k.Mark, k.MarkHeads = k.Mark+line, k.MarkHeads+head
		} else if net.Way(u, v)&csr.Out != 0 && (net.Directed() || end == 0 && !marked[csr.Pair{U: v, V: u}]) {
			k.Near += line + head
		}
	}
}

// arc joins two of the other nodes. Within a column it bends inwards, to keep off the labels between.
func arc(a, b r2.Vec) string {
	if a.X != b.X {
		return fmt.Sprintf("M%.0f %.0f %.0f %.0f", a.X, a.Y, b.X, b.Y)
	}
	bend := math.Copysign(min(math.Abs(a.Y-b.Y)/3, 60), frameWidth/2-a.X)
	return fmt.Sprintf("M%.0f %.0fQ%.0f %.0f %.0f %.0f", a.X, a.Y, a.X+bend, (a.Y+b.Y)/2, b.X, b.Y)
}

// arrow returns a line between two labels, moved sideways, and a head where it meets the second.
func arrow(from, to label, sideways float64) (line, head string) {
	const headLength, headAngle = 8, 0.4
	back := r2.Unit(r2.Sub(from.port, to.port))
	shift := r2.Scale(sideways, r2.Vec{X: -back.Y, Y: back.X})
	a, b := r2.Add(from.port, shift), r2.Add(to.port, shift)
	inside := 1 / max(math.Abs(back.X)/(to.half.X+1), math.Abs(back.Y)/(to.half.Y+1))
	tip := r2.Add(b, r2.Scale(inside, back))
	barb := r2.Add(tip, r2.Scale(headLength, back))
	left, right := r2.Rotate(barb, headAngle, tip), r2.Rotate(barb, -headAngle, tip)
	return fmt.Sprintf("M%.0f %.0f %.0f %.0f", a.X, a.Y, b.X, b.Y),
		fmt.Sprintf("M%.0f %.0f %.0f %.0f %.0f %.0fz", left.X, left.Y, tip.X, tip.Y, right.X, right.Y)
}
