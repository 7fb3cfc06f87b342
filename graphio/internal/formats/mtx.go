package formats

import (
	"math"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// A Matrix Market file is a banner, comments, a line of sizes and then one entry
// a line: row, column and value in coordinate form, or only the values, column
// by column, in array form. A symmetric matrix stores its lower triangle.

type mtxReader struct {
	numberedReader
	array           bool
	field, symmetry string

	rows, columns, entries int64
}

func readMatrixMarket(src *scan.Source, n *network.Network) {
	p := &mtxReader{numberedReader: newNumbered(src, n, MatrixMarket)}
	p.readBanner()
	if p.readSizes(); p.rows != p.columns {
		p.Declare(network.TwoSides)
		p.Prefixed = p.Sides == "one"
	} else {
		p.Declare(network.OneSet)
		p.HasDirection = p.symmetry == "general"
	}
	if p.symmetry != "general" && p.rows != p.columns {
		p.failf("a %s matrix is square, and this one is %d by %d", p.symmetry, p.rows, p.columns)
	} else if p.symmetry != "general" && p.TwoSided() {
		p.failf("two sides were asked for, but the matrix is %s", p.symmetry)
	}
	p.readEntries()
	// Only now has the file shown that its declared size is real.
	if p.AddNumberedNodes(0, p.rows); p.TwoSided() || p.Prefixed {
		p.AddNumberedNodes(1, p.columns)
	}
}

func (p *mtxReader) readEntries() {
	sizesLine, found := p.src.Line, int64(0)
	link := network.Link{BothWays: p.symmetry != "general"}
	for row, column := p.firstStoredRow(1), int64(1); p.nextLine(); found++ {
		if found == p.entries {
			p.failf("%d entries were declared, and this is one more", p.entries)
		}
		if link.U.ID, link.V.ID = row, column; !p.array {
			link.U.ID, link.V.ID = p.parseNode(p.word(), p.rows), p.parseNode(p.word(), p.columns)
		} else if row++; row > p.rows {
			column++
			row = p.firstStoredRow(column)
		}
		if link.Weight, link.Line = p.readValue(), p.src.Line; link.Weight != 0 || !p.array {
			p.Add(&link)
		}
	}
	if found < p.entries {
		p.Failf(sizesLine, "%d entries were declared and %d found; the file looks truncated", p.entries, found)
	}
}

func (p *mtxReader) readBanner() {
	var words []string
	for line, ok := p.src.NextLine(); ok; line, ok = p.src.NextLine() {
		words = strings.Fields(strings.TrimLeft(strings.ToLower(line), "% \t"))
		if slices.Contains(words, "matrixmarket") || len(words) > 0 && !cell.StartsWith(line, "%", "#", scan.Fence) {
			break
		}
	}
	if len(words) < 5 || words[0] != "matrixmarket" || words[1] != "matrix" {
		p.failf("expected a banner such as %q", "%%MatrixMarket matrix coordinate pattern symmetric")
		return
	}
	for i, known := range [][]string{
		{"coordinate", "array"},
		{"pattern", "integer", "unsigned-integer", "real", "double", "complex"},
		{"general", "symmetric", "skew-symmetric", "hermitian"},
	} {
		if word := words[2+i]; !slices.Contains(known, word) {
			p.failf("%s in the banner is not one of %s", diag.Excerpt(word), strings.Join(known, ", "))
		}
	}
	if p.array, p.field, p.symmetry = words[2] == "array", words[3], words[4]; p.array && p.field == "pattern" {
		p.failf("a pattern matrix cannot be an array")
	}
}

func (p *mtxReader) readSizes() {
	need, want := 3, "rows, columns and entries"
	if p.array {
		need, want = 2, "rows and columns"
	}
	var sizes, commented []int64
	for sizes == nil {
		raw, ok := p.src.PeekLine()
		line := strings.TrimSpace(raw)
		switch counts := parseCounts(strings.TrimLeft(line, "%"), need); {
		case !ok:
			p.failf("the line of sizes is missing; the file looks truncated")
			return
		case line == "" || scan.HasCommentMark(line):
			if counts != nil {
				commented = counts
			}
		case commented != nil && (counts == nil || isEntryOf(commented, counts)):
			sizes = commented // as some collections have them; this line is the first entry
			continue
		case counts == nil:
			p.Failf(p.src.Line+1, "expected the numbers of %s, found %s", want, diag.Excerpt(line))
		default:
			sizes = counts
		}
		p.src.NextLine()
	}
	p.rows, p.columns = sizes[0], sizes[1]
	switch n := p.rows; {
	case !p.array:
		p.entries = sizes[2]
	case p.symmetry == "general":
		p.entries = n * p.columns
	case p.symmetry == "skew-symmetric":
		p.entries = n * (n - 1) / 2
	default:
		p.entries = n * (n + 1) / 2
	}
	p.Fail(p.src.Line, network.CheckDeclared(max(p.rows, p.columns), max(p.entries, 0)))
}

// isEntryOf reports whether a line fits in a square matrix of these sizes, and is not itself the sizes of one.
func isEntryOf(sizes, line []int64) bool {
	return sizes[0] == sizes[1] && line[0] != line[1] && max(line[0], line[1]) <= sizes[0]
}

// parseCounts returns the first n words of a line, if they are counts.
func parseCounts(line string, n int) (counts []int64) {
	for word := range strings.FieldsSeq(line) {
		count, ok := cell.ParseCount(word)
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
func (p *mtxReader) readValue() float64 {
	word := p.word()
	if p.field == "pattern" && (word == "" || scan.HasCommentMark(word)) {
		return 1
	} else if word == "" {
		p.failf("the entry lacks the value that the banner declares")
	}
	value := p.parseValue(word) // collections hold "pattern" files that have a weight all the same
	if p.field == "complex" {
		value = math.Hypot(value, p.parseValue(p.word()))
	}
	if word = p.word(); p.field != "pattern" && word != "" && !scan.HasCommentMark(word) {
		p.failf("%s follows the entry; each line holds one", diag.Excerpt(word))
	}
	return value
}
