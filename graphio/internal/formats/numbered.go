package formats

import (
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// A numberedReader has what Pajek and Matrix Market share: lines of words, with nodes numbered from 1.
type numberedReader struct {
	*network.Network
	src  *scan.Source
	rest string // of the current line
}

func newNumbered(src *scan.Source, n *network.Network, format string) numberedReader {
	if n.CheckTimes(); n.Weight != "" && !cell.IsOneOf(n.Weight, "weight", "value", "3") {
		n.Ask(0, Title(format)+" has no column "+diag.Excerpt(n.Weight), diag.Use("Weight", "weight", ""))
	}
	if n.Relation != "" && n.Relation != network.None {
		n.Failf(0, "the types of links are not read from %s", Title(format))
	}
	return numberedReader{Network: n, src: src}
}

// cutWord splits off the first blank-separated word.
func cutWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}

// nextLine moves to the next line that is neither blank nor a comment.
func (p *numberedReader) nextLine() bool {
	for line, ok := p.src.NextLine(); ok; line, ok = p.src.NextLine() {
		p.rest = strings.TrimSpace(line)
		if p.rest != "" && p.rest != "\x1a" && !scan.HasCommentMark(p.rest) && !strings.HasPrefix(p.rest, scan.Fence) {
			return true
		}
	}
	return false
}

func (p *numberedReader) word() (word string) {
	word, p.rest = cutWord(p.rest)
	return word
}

func (p *numberedReader) failf(format string, args ...any) { p.Failf(p.src.Line, format, args...) }

// parseNode parses the number of one of the nodes 1 to last.
func (p *numberedReader) parseNode(word string, last int64) int64 {
	id, ok := cell.ParseCount(word)
	switch {
	case word == "":
		p.failf("a link needs two node numbers; the line is cut off")
	case !ok:
		p.failf("expected a node number, found %s", diag.Excerpt(word))
	case id < 1 || id > last:
		p.failf("node %d is outside the declared range, 1 to %d", id, last)
	}
	return id
}

// parseValue parses a matrix entry. Fortran writes its exponents with D.
func (p *numberedReader) parseValue(word string) float64 {
	x, err := strconv.ParseFloat(word, 64)
	if err != nil {
		x, err = strconv.ParseFloat(strings.NewReplacer("D", "e", "d", "e", ",", ".").Replace(word), 64)
	}
	if p.Weights.Present = true; err != nil || x != x {
		p.failf("expected a number as the entry's value, found %s", diag.Excerpt(word))
	}
	return x
}
