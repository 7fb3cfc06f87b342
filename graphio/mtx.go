package graphio

import (
	"cmp"
	"math"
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

	rows, columns, entries int64
}

func readMatrixMarket(in *input) (*gravlink.Graph, error) {
	p := &mtxReader{input: in}
	if err := cmp.Or(checkPlainValues(in), p.readBanner()); err != nil {
		return nil, err
	}
	if err := p.readSizes(); err != nil {
		return nil, err
	}
	said := oneSet
	if p.rows != p.columns {
		said = twoSides
	} else if in.sides == "two" && p.symmetry != "general" {
		return nil, errorAt(in.line, "two sides were asked for, but the matrix is %s", p.symmetry)
	}
	n := newNetwork(in, said)
	n.prefixed, in.report.Direction = said == twoSides && in.sides == "one", said == oneSet && p.symmetry == "general"
	if err := p.readEntries(n); err != nil {
		return nil, err
	}
	// Only now has the file shown that its declared size is real.
	n.numberedNodes(0, p.rows)
	if n.twoSided() || n.prefixed {
		n.numberedNodes(1, p.columns)
	}
	return n.graph()
}

func (p *mtxReader) readEntries(n *network) error {
	sizesLine, found := p.line, int64(0)
	for row, column := p.firstStoredRow(1), int64(1); ; found++ {
		line, ok := p.nextDataLine()
		if !ok {
			break
		} else if found == p.entries {
			return errorAt(p.line, "%d entries were declared, and this is one more", p.entries)
		}
		u, v, err := row, column, error(nil)
		if !p.array {
			if u, v, line, err = parseEnds(line, max(p.rows, p.columns), p.line); err != nil {
				return err
			} else if u > p.rows || v > p.columns {
				return errorAt(p.line, "the entry is outside the declared size, %d by %d", p.rows, p.columns)
			}
		} else if row++; row > p.rows {
			column++
			row = p.firstStoredRow(column)
		}
		x, err := p.readValue(line)
		if err == nil && (x != 0 || !p.array) {
			err = n.addNumbered(u, v, x, p.symmetry != "general", p.line)
		}
		if err != nil {
			return err
		}
	}
	if found < p.entries {
		return errorAt(sizesLine, "%d entries were declared and %d found; the file looks truncated", p.entries, found)
	}
	return nil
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
	need, want := 3, "rows, columns and entries"
	if p.array {
		need, want = 2, "rows and columns"
	}
	var sizes, commented []int64
	for sizes == nil {
		raw, ok := p.peekLine()
		if !ok {
			return errorAt(p.line, "the line of sizes is missing; the file looks truncated")
		}
		line := strings.TrimSpace(view(raw))
		switch counts := parseCounts(strings.TrimLeft(line, "%"), need); {
		case line == "" || hasCommentMark(line):
			if counts != nil {
				commented = counts
			}
		case commented != nil && (counts == nil || isEntryOf(commented, counts)):
			sizes = commented // as some collections have them; this line is the first entry
			continue
		case counts == nil:
			return errorAt(p.line+1, "expected the numbers of %s, found %s", want, excerpt(line))
		default:
			sizes = counts
		}
		p.nextLine()
	}
	p.rows, p.columns = sizes[0], sizes[1]
	nodes := max(p.rows, p.columns)
	switch {
	case nodes > maxNodes:
	case p.rows != p.columns && p.symmetry != "general":
		return errorAt(p.line, "a %s matrix is square, and this one is %d by %d", p.symmetry, p.rows, p.columns)
	case !p.array:
		p.entries = sizes[2]
	case p.symmetry == "general":
		p.entries = p.rows * p.columns
	case p.symmetry == "skew-symmetric":
		p.entries = nodes * (nodes - 1) / 2
	default:
		p.entries = nodes * (nodes + 1) / 2
	}
	return checkDeclaredNodes(p.line, nodes, p.entries)
}

// isEntryOf reports whether a line fits in a square matrix of these sizes, and is not itself the sizes of one.
func isEntryOf(sizes, line []int64) bool {
	return sizes[0] == sizes[1] && line[0] != line[1] && max(line[0], line[1]) <= sizes[0]
}

// parseCounts returns the first n words of a line, if they are counts.
func parseCounts(line string, n int) (counts []int64) {
	for word := range strings.FieldsSeq(line) {
		count, ok := parseCount([]byte(word))
		if counts = append(counts, count); !ok {
			break
		} else if len(counts) == n {
			return counts
		}
	}
	return nil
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

// readValue returns the value in the rest of an entry's line: 1 for a pattern, and the modulus if complex.
func (p *mtxReader) readValue(text []byte) (value float64, err error) {
	word, text := cutWord(text)
	if p.values == 0 && (len(word) == 0 || hasCommentMark(view(word))) {
		return 1, nil
	}
	// Collections hold "pattern" files that have a weight all the same.
	p.weights.present = true
	for i := range max(p.values, 1) {
		if len(word) == 0 {
			return 0, errorAt(p.line, "the entry lacks the value that the banner declares")
		}
		x, err := parseValue(word, p.line)
		if err != nil {
			return 0, err
		} else if i > 0 {
			x = math.Hypot(value, x)
		}
		value = x
		word, text = cutWord(text)
	}
	if p.values > 0 && len(word) > 0 && !hasCommentMark(view(word)) {
		return 0, errorAt(p.line, "%s follows the entry; each line holds one", excerpt(word))
	}
	return value, nil
}
