package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/gravlink/gravlink/internal/diag"
)

const maxLabelWidth, labelMargins = 132, 14

// A label is a node in a sketch.
type label struct {
	Text, Name string // Name is set if Text is only a part of it
	Class      string
	Square     bool   // it is of the second side
	X, Y, W    int    // the centre, and the width
	port, half r2.Vec // where its lines end; half its size, if that is within it
}

// Left and Top give the corner.
func (l label) Left() int { return l.X - l.W/2 }
func (l label) Top() int  { return l.Y - labelHeight/2 }

// TextWidth returns that to which a long text is held, since a font can be wider than labelWidth thinks, or 0.
func (l label) TextWidth() int {
	if l.W < maxLabelWidth/2 {
		return 0
	}
	return l.W - labelMargins
}

// newLabels shortens names until they fit, each to another text. Those that would look alike show where they differ.
func newLabels(names []string) []label {
	labels, uses := make([]label, len(names)), map[string][]int{}
	for i, name := range names {
		text := fitted(diag.Escape(name), shorten)
		labels[i].Text, uses[text] = text, append(uses[text], i)
	}
	taken := map[string]bool{}
	for i, name := range names {
		l, name := &labels[i], diag.Escape(name)
		if alike := uses[l.Text]; len(alike) > 1 {
			same := 0
			for _, j := range alike {
				if j != i {
					same = max(same, commonPrefix(name, diag.Escape(names[j])))
				}
			}
			l.Text = fitted(name, func(name string, most int) string { return around([]rune(name), same, most) })
		}
		if taken[l.Text] {
			l.Text = fitted(fmt.Sprint(name, " #", i+1), shorten)
		}
		if taken[l.Text], l.W = true, labelWidth(l.Text); l.Text != name {
			l.Name = shorten(name, maxName)
		}
	}
	return labels
}

// fitted returns the longest text from cut that fits in a label.
func fitted(name string, cut func(name string, most int) string) string {
	most := maxLabelWidth / 3
	for labelWidth(cut(name, most)) > maxLabelWidth {
		most--
	}
	return cut(name, most)
}

func commonPrefix(a, b string) int {
	x, y := []rune(a), []rune(b)
	n := 0
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}

// around shortens a name to its start and the characters around one place.
func around(name []rune, at, most int) string {
	if len(name) <= most {
		return string(name)
	}
	head := most / 4
	from := max(min(at-head, len(name)-(most-head-1)), head)
	text := slices.Concat(name[:head], []rune("…"), name[from:])
	if from == head {
		text = name
	}
	if len(text) > most {
		return string(text[:most-1]) + "…"
	}
	return string(text)
}

// labelWidth estimates the width of text in 13-pixel Arial, with its margins.
func labelWidth(text string) int {
	width := float64(labelMargins)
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
