package report

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/picture"
	"github.com/gravlink/gravlink/internal/placing"
)

// The measures of a sketch, which page.html and page.css share.
const (
	frameWidth, frameHeight = 440, 330
	labelHeight             = 22
	sketchedNodes           = 14
	maxLabelWidth           = 125
)

// A sketch is the picture of a row. Its lines are SVG path data.
type sketch struct {
	Nodes           []label
	Far, Near, Mark string // links among the others; those of the row's nodes; the finding
	MarkHeads       string // the arrowheads of Mark, which must not be dashed with it
	MarkMeans       string
	Shared          bool // some node is next to both ends
	Caption         string
}

type label struct {
	Text, Name   string // Name is set if Text is only a part of it
	Class        string
	Square       bool // it is of the second side
	X, Y         int  // the centre
	Left, Top, W int
}

func (s *analysis) sketchPair(u, v int64) sketch {
	net := (*csr.Network)(s.g).Flat()
	p, _ := net.Ends(u, v) // they come from a list
	nodes := picture.AroundPair(net.Skeleton(), p, sketchedNodes)
	ends := []r2.Vec{{X: 0.26 * frameWidth, Y: frameHeight / 2}, {X: 0.74 * frameWidth, Y: frameHeight / 2}}
	k := draw(net, nodes, ends, pairSet{{U: u, V: v}: true})
	shared := len(net.Skeleton().AppendCommon(nil, p.U, p.V))
	all := s.g.Degree(u) + s.g.Degree(v) - shared - 2*csr.One(s.g.HasEdgeBetween(u, v))
	k.Caption, k.MarkMeans = s.shownOf(len(nodes)-2, all, "their"), "this link"
	return k
}

func (s *analysis) sketchNode(u int32, doubtful map[gravlink.Pair]bool) sketch {
	net := (*csr.Network)(s.g).Flat()
	all := net.Skeleton().Degree(u)
	nodes := picture.AroundNode(net.Skeleton(), u, sketchedNodes)
	k := draw(net, nodes, []r2.Vec{{X: frameWidth / 2, Y: frameHeight / 2}}, doubtful)
	k.Caption, k.MarkMeans = s.shownOf(min(len(nodes)-1, all), all, "its"), "doubtful link"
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

// draw lays out nodes, of which the first are the row's own and have fixed places.
// A marked pair is drawn whether it is linked or not.
func draw(net *csr.Network, nodes []int32, fixed []r2.Vec, marked map[gravlink.Pair]bool) (k sketch) {
	g := net.Skeleton()
	plan := placing.Sketch{Frame: r2.Vec{X: frameWidth - 2, Y: frameHeight - 2}, Fixed: fixed}
	for i, u := range nodes {
		l := newLabel(plain(net.Name(u), maxName/2))
		if i < len(fixed) {
			l.Class = "own"
		} else if len(fixed) == 2 && g.Linked(u, nodes[0]) && g.Linked(u, nodes[1]) {
			l.Class, k.Shared = "shared", true
		}
		l.Square = net.Second(u)
		k.Nodes, plan.Labels = append(k.Nodes, l), append(plan.Labels, r2.Vec{X: float64(l.W), Y: labelHeight})
		for j, v := range nodes[:i] {
			if i < len(fixed) || g.Linked(u, v) {
				plan.Links = append(plan.Links, [2]int{j, i})
			}
		}
	}
	at := plan.Layout()
	for i := range k.Nodes {
		l := &k.Nodes[i]
		l.X, l.Y = int(at[i].X)+1, int(at[i].Y)+1
		l.Left, l.Top = l.X-l.W/2, l.Y-labelHeight/2
	}
	for _, link := range plan.Links {
		k.connect(net, nodes, link, len(fixed), marked)
	}
	return k
}

// connect draws what joins two of the nodes. Of the two ways between them, a marked one steps aside.
func (k *sketch) connect(net *csr.Network, nodes []int32, link [2]int, own int, marked map[gravlink.Pair]bool) {
	const aside = 7
	isMarked := func(u, v int32) bool { return marked[gravlink.Pair{U: net.ID(u), V: net.ID(v)}] }
	path, lined := &k.Far, false
	if link[0] < own {
		path = &k.Near
	}
	for _, ends := range [][2]int{link, {link[1], link[0]}} {
		u, v, from, to := nodes[ends[0]], nodes[ends[1]], k.Nodes[ends[0]], k.Nodes[ends[1]]
		if isMarked(u, v) {
			line, head := arrow(from, to, float64(aside*csr.One(net.Directed() && net.Way(v, u)&csr.Out != 0)))
			if k.Mark += line; net.Directed() {
				k.MarkHeads += head
			}
		} else if net.Way(u, v)&csr.Out != 0 && (net.Directed() || !isMarked(v, u)) {
			line, head := arrow(from, to, 0)
			if !lined {
				*path, lined = *path+line, true
			}
			if net.Directed() {
				*path += head
			}
		}
	}
}

// arrow returns a line between two labels, moved sideways, and a head where it meets the second.
func arrow(from, to label, sideways float64) (line, head string) {
	const headLength, headAngle = 8, 0.4
	a, b := r2.Vec{X: float64(from.X), Y: float64(from.Y)}, r2.Vec{X: float64(to.X), Y: float64(to.Y)}
	if a == b {
		return "", ""
	}
	back := r2.Unit(r2.Sub(a, b))
	shift := r2.Scale(sideways, r2.Vec{X: -back.Y, Y: back.X})
	a, b = r2.Add(a, shift), r2.Add(b, shift)
	tip := r2.Add(b, r2.Scale(1+min(float64(to.W)/2/math.Abs(back.X), labelHeight/2/math.Abs(back.Y)), back))
	barb := r2.Add(tip, r2.Scale(headLength, back))
	left, right := r2.Rotate(barb, headAngle, tip), r2.Rotate(barb, -headAngle, tip)
	return fmt.Sprintf("M%.0f %.0f %.0f %.0f", a.X, a.Y, b.X, b.Y),
		fmt.Sprintf("M%.0f %.0f %.0f %.0f %.0f %.0fz", left.X, left.Y, tip.X, tip.Y, right.X, right.Y)
}

// newLabel shortens a name until it fits.
func newLabel(name string) label {
	l := label{Text: name}
	for length := maxLabelWidth / 4; labelWidth(l.Text) > maxLabelWidth; length-- {
		l.Text, l.Name = shorten(name, length), name
	}
	l.W = labelWidth(l.Text)
	return l
}

// labelWidth estimates the width of text in 13-pixel Arial, with its margins.
func labelWidth(text string) int {
	width := 14.0
	for _, r := range text {
		switch {
		case strings.ContainsRune("ijlftrI .,:;'-()", r):
			width += 3.9
		case strings.ContainsRune("mwMW@…", r):
			width += 11.5
		case unicode.IsUpper(r):
			width += 9.2
		default:
			width += 7.2 * float64(uniseg.StringWidth(string(r)))
		}
	}
	return max(int(width), labelHeight)
}
