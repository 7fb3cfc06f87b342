package graphio

import (
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
)

// A Matrix Market file is a banner, comments, a line of sizes and then one entry
// a line: row, column and value in coordinate form, or only the values, column
// by column, in array form. A symmetric matrix stores its lower triangle.

type mtxReader struct {
	*input
	array    bool
	values   int // numbers in each entry: 0 for a pattern, 2 if complex
	symmetry string

	nodes, entries int64
}

func readMatrixMarket(in *input) (*gravlink.Graph, error) {
	p := &mtxReader{input: in}
	if err := p.readBanner(); err != nil {
		return nil, err
	}
	if err := p.readSizes(); err != nil {
		return nil, err
	}
	sizesLine := in.line
	in.report.Direction = p.symmetry == "general"

	var b gravlink.Builder
	var found, zeros int64
	for row, column := p.firstStoredRow(1), int64(1); ; found++ {
		line, ok := in.nextDataLine()
		if !ok {
			break
		}
		if found == p.entries {
			return nil, errorAt(in.line, "%d entries were declared, and this is one more", p.entries)
		}
		u, v, err := row, column, error(nil)
		if !p.array {
			if u, v, line, err = parseEnds(line, p.nodes, in.line); err != nil {
				return nil, err
			}
		} else if row++; row > p.nodes {
			column++
			row = p.firstStoredRow(column)
		}
		if isLink, err := p.readValue(line); err != nil {
			return nil, err
		} else if isLink {
			b.AddLink(u, v)
		} else {
			zeros++
		}
	}
	if found < p.entries {
		return nil, errorAt(sizesLine, "%d entries were declared and %d found; the file looks truncated", p.entries, found)
	}
	if zeros > 0 && !p.array {
		in.report.notef("left out %s, since a zero is no link", count(int(zeros), "stored zero"))
	}
	// Only now has the file shown that its declared size is real.
	for id := int64(1); id <= p.nodes; id++ {
		b.AddNode(id)
	}
	return b.Graph()
}

func (p *mtxReader) readBanner() error {
	var words []string
	for len(words) == 0 || strings.HasPrefix(words[0], codeFence) {
		line, ok := p.nextLine()
		if !ok {
			return errNoLinks
		}
		words = strings.Fields(strings.TrimLeft(strings.ToLower(string(line)), "% \t"))
		if hasCommentMark(view(line)) && !slices.Contains(words, "matrixmarket") {
			words = nil
		}
	}
	if len(words) < 5 || words[0] != "matrixmarket" || words[1] != "matrix" {
		return errorAt(p.line, "expected a banner such as %q", "%%MatrixMarket matrix coordinate pattern symmetric")
	}
	for i, known := range [][]string{
		{"coordinate", "array"},
		{"pattern", "integer", "unsigned-integer", "real", "double", "complex"},
		{"general", "symmetric", "skew-symmetric", "hermitian"},
	} {
		if word := words[2+i]; !slices.Contains(known, word) {
			return errorAt(p.line, "%s in the banner is not one of %s", excerpt(word), strings.Join(known, ", "))
		}
	}
	p.array, p.values, p.symmetry = words[2] == "array", 1, words[4]
	switch {
	case words[3] == "complex":
		p.values = 2
	case words[3] == "pattern" && p.array:
		return errorAt(p.line, "a pattern matrix cannot be an array")
	case words[3] == "pattern":
		p.values = 0
	}
	return nil
}

func (p *mtxReader) readSizes() error {
	line, ok := p.nextDataLine()
	if !ok {
		return errorAt(p.line, "the line of sizes is missing; the file looks truncated")
	}
	sizes, want := make([]int64, 3), "rows, columns and entries"
	if p.array {
		sizes, want = sizes[:2], "rows and columns"
	}
	for i, rest := 0, line; i < len(sizes); i++ {
		var word []byte
		word, rest = cutWord(rest)
		if sizes[i], ok = parseCount(word); !ok {
			return errorAt(p.line, "expected the numbers of %s, found %s", want, excerpt(line))
		}
	}
	if sizes[0] != sizes[1] {
		return errorAt(p.line, "the matrix is rectangular, %d by %d, and an adjacency matrix is square; list a bipartite network's links with distinct names for its two sides", sizes[0], sizes[1])
	}
	switch p.nodes = sizes[0]; {
	case !p.array:
		p.entries = sizes[2]
	case p.symmetry == "general":
		p.entries = p.nodes * p.nodes
	case p.symmetry == "skew-symmetric":
		p.entries = p.nodes * (p.nodes - 1) / 2
	default:
		p.entries = p.nodes * (p.nodes + 1) / 2
	}
	return checkDeclaredNodes(p.line, p.nodes, p.entries)
}

func (p *mtxReader) firstStoredRow(column int64) int64 {
	switch p.symmetry {
	case "general":
		return 1
	case "skew-symmetric":
		return column + 1
	}
	return column
}

// readValue reports whether the rest of an entry's line is other than zero.
func (p *mtxReader) readValue(text []byte) (nonzero bool, err error) {
	for i := range p.values {
		var word []byte
		if word, text = cutWord(text); len(word) == 0 {
			return false, errorAt(p.line, "the entry lacks the value that the banner declares")
		}
		x, err := parseValue(word, p.line)
		if err != nil {
			return false, err
		}
		nonzero = nonzero || x != 0
		p.report.Weights = p.report.Weights || x != 0 && (x != 1 || i > 0)
	}
	if extra, _ := cutWord(text); len(extra) > 0 && !hasCommentMark(view(extra)) {
		// Collections hold "pattern" files that have a weight all the same.
		if p.values > 0 {
			return false, errorAt(p.line, "%s follows the entry; each line holds one", excerpt(extra))
		}
		p.report.Weights = true
	}
	return nonzero || p.values == 0, nil
}
