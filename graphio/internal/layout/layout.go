// Package layout works out from the first rows of a table where its links or nodes are.
//
// It has one rule: what the file declares, or the user says, is obeyed; what is
// plain is assumed; the rest is asked. A fault here is mended by asking more,
// and not by a new guess or a longer list of words.
package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// SampleRows is how many rows are looked at, and DeepRows how many if several columns could be the ends.
const SampleRows, DeepRows = 128, 4096

// None is the column that the user names to do without a weight or a label.
const None = network.None

// Options are what the user says. Columns go by name or by position from 1.
type Options struct {
	network.Options
	Header      string // "yes", "no" or empty
	Columns     []string
	LinkIf, Key string    // the latter of a table of nodes
	Ends        [2]string // the columns of its network
	SIF, List   bool      // the table is in that format; it is a list of nodes, which has no Key

	NeedsRelation bool // each row is a fact

	IsNode func(string) bool // tells the names of the network; set if each row has a node
}

// A Head is the top of a table.
type Head struct {
	Titles    sample     // above the data, and skipped
	Header    []string   // aligned with the data; nil if there is none
	Data      sample     // the rest of the sample
	HeaderRow *table.Row // nil unless a row is the header
}

// A Layout says where the links of a table are, and what a sound row is.
type Layout struct {
	Head
	Ends [2]int
	Roles

	// A row of another width may have a name that was split or cut off.
	MinCells, MaxCells int
	AnyWidth           bool
	FansOut            bool // as in SIF, a row is a node, a kind of link and any number of other nodes

	Numbered     bool // the nodes are numbers
	MarksMissing bool // a bare NA or NULL is no name

	Sides       network.Sides
	SharesNames bool // some name is at both ends, or is spelled 7 at one and 7.0 at the other
	Rated       bool // the rows look like ratings or visits, under no known pair of names
}

type detector struct {
	Layout
	*table.Table
	opt     Options
	triples bool  // a row is a node, a kind of link and another node
	free    []int // the columns that have no role yet
}

// Detect returns the layout of a table of links, and consumes none of it. A
// doubt is a fault in the table's Log. Data is empty if the table has no rows.
func Detect(t *table.Table, opt Options) Layout {
	d := &detector{Table: t, opt: opt}
	d.Roles = Roles{Weight: -1, Label: -1, Time: -1, Direction: -1, Attributes: -1, Relation: -1, Kinds: -1}
	rows, whole := peek(t, SampleRows)
	if opt.SIF {
		d.Data, d.Ends, d.AnyWidth, d.FansOut = rows, [2]int{0, 2}, true, true
		if d.Kinds = 1; opt.Relation != "" && opt.Relation != None {
			d.Relation = 1
		}
		return d.Layout
	}
	if len(rows) > 0 && len(t.Columns) < 2 && rows.all(func(r *table.Row) bool { return len(r.Cells) < 2 }) {
		d.Fail(rows[0].Line, rows[0].Broken)
		d.Ask(rows[0].Line, "found no links: "+rows[0].Excerpt()+" has one column, and a link or a pair needs two",
			diag.Use("Separator", "", "if they are there"))
	}
	if d.findHeader(rows); len(d.Data) == 0 || d.Failed() {
		return d.Layout
	}
	d.findRelation()
	switch _, named := usualNames(d.Header); {
	case opt.Columns != nil:
		d.Ends = [2]int{d.findColumn("Columns", opt.Columns[0]), d.findColumn("Columns", opt.Columns[1])}
		if d.Ends[0] == d.Ends[1] {
			d.askEnds("both ends were given the same column", nil)
		}
	case t.KONECT != "":
		d.Ends = [2]int{0, 1}
	case !named && d.Relation < 0:
		d.checkShape(rows[len(d.Titles):], whole)
		fallthrough
	default:
		d.findEnds()
		d.checkOneNodeACell()
	}
	isLoneNode := func(r *table.Row) bool { return cell.IsWord(r.String()) && !strings.ContainsAny(r.String(), " \t") }
	if d.triples && !d.Data[0].Gap && d.Titles.all(isLoneNode) {
		d.Titles, d.Data, d.FansOut = nil, rows, true
	} else if d.HeaderRow != nil && len(d.Data) > 1 && d.isUnitsRow() {
		d.Titles, d.Data = append(slices.Clip(d.Titles), d.Data[0]), d.Data[1:]
	}
	d.measure()
	d.findRoles()
	if d.findKinds(); d.Relation < 0 {
		d.judgeSides()
	} else if slices.Contains(d.Ends[:], d.Relation) {
		d.Ask(0, "column "+d.Title(d.Relation)+" is an end of the links", diag.Use("Relation", "", "to name another"))
	}
	return d.Layout
}

// isUnitsRow recognises a second header row, such as "-,-,kg" or "(id),(id)".
func (d *detector) isUnitsRow() bool {
	return !slices.ContainsFunc(d.Ends[:], func(end int) bool {
		c := d.Data[0].Text(end)
		isUnit := c == "-" || cell.StartsWith(c, "(", "[") && d.Data[1:].holdsNumbers(end)
		return c != "" && (!isUnit || isQuoted(d.Data[0], end))
	})
}

// measure learns what a sound row looks like.
func (d *detector) measure() {
	u, v := d.Ends[0], d.Ends[1]
	d.AnyWidth = d.opt.Columns != nil || d.KONECT != "" || d.FansOut || d.Separator == ""
	d.Numbered = d.Data.holdsNumbers(u) && d.Data.holdsNumbers(v)
	isBareWord := func(r *table.Row, i int) bool { return cell.IsWord(r.Text(i)) && !isQuoted(r, i) }
	d.MarksMissing = d.Numbered || d.Data.all(func(r *table.Row) bool { return !isBareWord(r, u) && !isBareWord(r, v) })
	d.MaxCells = cmp.Or(len(d.Header), d.Data.usualWidth())
	for d.MinCells = d.MaxCells; d.MinCells > 2 && d.Data.allIn(d.MinCells-1, isEmpty); {
		d.MinCells--
	}
}

// Name returns what the header calls a column, if anything.
func (h *Head) Name(column int) string {
	if column < 0 || column >= len(h.Header) {
		return ""
	}
	return h.Header[column]
}

// Title is how a message calls a column.
func (h *Head) Title(column int) string {
	return cmp.Or(diag.Escape(h.Name(column)), strconv.Itoa(column+1))
}

// Reference is how an option can call a column, with no need for quotes.
func (h *Head) Reference(column int) string {
	name := h.Name(column)
	isSign := func(r rune) bool { return r != '_' && r != '.' && !cell.IsAlphanumeric(r) }
	if cell.IsWord(name) && !strings.ContainsFunc(name, isSign) && !cell.IsOneOf(name, None) &&
		indexOfColumn(h.Header, name) == column {
		return name
	}
	return strconv.Itoa(column + 1)
}

// Width is the usual number of columns.
func (h *Head) Width() int { return max(len(h.Header), h.Data.usualWidth()) }

// IsHeader recognises the header again, at the seam of two files that were joined.
func (h *Head) IsHeader(r *table.Row) bool {
	return h.HeaderRow != nil && r.Text(0) == h.HeaderRow.Text(0) && r.String() == h.HeaderRow.String()
}

// indexOfColumn finds a column by position from 1 or by name, or returns -1.
func indexOfColumn(header []string, column string) int {
	if position, ok := cell.ParseCount(column); ok {
		return int(min(position, table.MaxColumns+1)) - 1
	} else if i := slices.Index(header, column); i >= 0 || Key(column) == "" {
		return i
	}
	return slices.IndexFunc(header, func(c string) bool { return Key(c) == Key(column) })
}

// findColumn returns the column that an option names.
func (d *detector) findColumn(option, column string) int {
	i := indexOfColumn(d.Header, column)
	if i < 0 && d.KONECT != "" {
		i = cmp.Or(map[string]int{"weight": 2, "time": 3}[column], -1)
	}
	if i < 0 || i >= d.Width() && !d.Data.anyIn(i, cell.IsNumber) {
		d.AskAboutColumns(d.topLine(), "there is no column "+diag.Excerpt(column),
			diag.Use(option, "", "with a name or a position from 1"))
	}
	return i
}

// topLine is the line of the header or, with none, of the first row.
func (d *detector) topLine() int { return cmp.Or(d.HeaderRow, d.Data[0]).Line }

// DataLine is the line at which the data starts, or one past any if there is none.
func (h *Head) DataLine() int {
	if len(h.Data) == 0 {
		return math.MaxInt
	}
	return h.Data[0].Line
}

// A sample is the first rows of a table.
type sample []*table.Row

func peek(t *table.Table, n int) (rows sample, whole bool) { return t.Peek(n) }

func isEmpty(text string) bool { return text == "" }

func isQuoted(r *table.Row, i int) bool { return r.At(i).Kind() == cell.Name }

func endsIn(characters string) func(string) bool {
	return func(c string) bool { return c != "" && strings.Contains(characters, c[len(c)-1:]) }
}

func filled(r *table.Row) (n int) {
	for i := range r.Cells {
		n += csr.One(!r.At(i).IsEmpty())
	}
	return n
}

func hasNumber(r *table.Row) bool { return slices.ContainsFunc(r.Texts(), cell.IsNumber) }

func (s sample) count(test func(*table.Row) bool) (n int) {
	for _, r := range s {
		n += csr.One(test(r))
	}
	return n
}

// all is false for an empty sample, which is evidence of nothing.
func (s sample) all(test func(*table.Row) bool) bool {
	return len(s) > 0 && !slices.ContainsFunc(s, func(r *table.Row) bool { return !test(r) })
}

func (s sample) allIn(column int, test func(string) bool) bool {
	return s.all(func(r *table.Row) bool { return test(r.Text(column)) })
}

func (s sample) anyIn(column int, test func(string) bool) bool {
	return slices.ContainsFunc(s, func(r *table.Row) bool { return test(r.Text(column)) })
}

func (s sample) has(column int, value string) bool {
	return s.anyIn(column, func(c string) bool { return c == value })
}

func (s sample) hasKind(column int, kind cell.Kind) bool {
	return slices.ContainsFunc(s, func(r *table.Row) bool { return r.At(column).Kind() == kind })
}

func (s sample) isConstant(column int) bool {
	return s.allIn(column, func(c string) bool { return c == s[0].Text(column) })
}

func (s sample) isEven() bool {
	return s.all(func(r *table.Row) bool { return len(r.Cells) == len(s[0].Cells) })
}

// usualWidth is the most frequent number of cells, and the smaller in a tie.
func (s sample) usualWidth() int {
	frequency, best := map[int]int{}, 2
	for _, r := range s {
		n := len(r.Cells)
		if frequency[n]++; n >= 2 && (frequency[n] > frequency[best] || frequency[n] == frequency[best] && n < best) {
			best = n
		}
	}
	return best
}

// holdsNumbers allows for gaps, and for one stray word in ten.
func (s sample) holdsNumbers(column int) bool {
	numbers, words := 0, 0
	for _, r := range s {
		if c := r.Text(column); cell.IsNumber(c) {
			numbers++
		} else if cell.IsWord(c) && !cell.IsTotal(c) && !scan.HasCommentMark(r.Text(0)) {
			words++
		}
	}
	return numbers > 0 && words*10 <= numbers
}

// rises reports whether a column has numbers, each at least step above the last.
func (s sample) rises(column int, step float64) bool {
	previous := -step
	return s.allIn(column, func(c string) bool {
		x, ok := cell.ParseDecimal(c)
		ok, previous = ok && x >= previous+step, x
		return ok
	})
}

// increases reports whether a column could be row numbers, some perhaps left out.
func (s sample) increases(column int) bool {
	return s.allIn(column, cell.IsDigits) && s.rises(column, 1)
}
