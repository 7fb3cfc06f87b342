package report

import (
	"regexp"
	"slices"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
)

// A namer says what the page calls nodes and sides.
type namer struct {
	net    *csr.Network
	sides  [2]string
	titles []csr.Column // of the node table, which give a code its name
}

var titleHeading = regexp.MustCompile(`(?i)^(.*[ _.]|full|display|screen|user)?(name|title|label)(:\w+)?$`)

func newNamer(net *csr.Network, source *graphio.Report) namer {
	n := namer{net: net, sides: csr.SideNames}
	if source != nil {
		n.sides = source.Headings()
	}
	if table := net.Table(); table != nil {
		n.titles = slices.DeleteFunc(slices.Clone(table.Columns), func(c csr.Column) bool { return !hasTitles(c) })
		// A plain "name" is the node's own, and "company name" may be another's.
		slices.SortStableFunc(n.titles, func(a, b csr.Column) int { return len(a.Name) - len(b.Name) })
	}
	return n
}

// hasTitles reports whether a column names nodes. One whose values often repeat, as a label's can, holds classes.
func hasTitles(c csr.Column) bool {
	filled := 0
	for _, code := range c.Codes {
		filled += csr.One(code >= 0)
	}
	return titleHeading.MatchString(c.Name) && filled > 0 && 2*len(c.Values) > filled
}

func (n namer) place(id int64) int32 {
	u, _ := n.net.Find(id) // it comes from a list
	return u
}

// titleOf returns what the node table calls a node, or nothing.
func (n namer) titleOf(id int64) string {
	for _, c := range n.titles {
		if code := c.Codes[n.place(id)]; code >= 0 {
			return c.Values[code]
		}
	}
	return ""
}

// fullName has the node's own name too, since that is what other files know it by, and titles can repeat.
func (n namer) fullName(id int64) string {
	name, title := n.net.Name(n.place(id)), n.titleOf(id)
	if title == "" || title == name {
		return name
	}
	return title + " (" + name + ")"
}

// distinctName is for places where no column says the side.
func (n namer) distinctName(id int64) string {
	if n.titleOf(id) != "" {
		return n.fullName(id)
	}
	return n.fullName(id) + n.net.SideIfShared(n.place(id), n.sides)
}

func (n namer) inCell(id int64) string { return plain(n.fullName(id), maxName) }

func (n namer) inSentence(id int64) string { return inline(n.distinctName(id)) }

// endTitles heads the two ends of a pair.
func (n namer) endTitles() [2]string {
	switch {
	case n.net.TwoSided() && n.sides == csr.SideNames:
		return [2]string{"First side", "Second side"}
	case n.net.TwoSided():
		return [2]string{plain(n.sides[0], maxName/2), plain(n.sides[1], maxName/2)}
	case n.net.Directed():
		return [2]string{"From", "To"}
	}
	return [2]string{"Node", "Other\u00a0node"}
}
