package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/names"
)

// ErrNoLabels means that a [PairTable] has no column of yes and no.
var ErrNoLabels = errors.New("no column has labels of 1 and 0, or true and false")

// A PairTable is a file of pairs with its other columns, such as labels or another tool's scores.
type PairTable struct {
	Pairs     []NamedPair
	Relations []string     // from [ReadFactTable], one for each pair
	Columns   []PairColumn // all but the ends, in order

	report Report
	width  int // of the widest row so far
}

// A PairColumn is a column beside the ends.
type PairColumn struct {
	Name     string // empty without a header
	Position int    // from 1
	Cells    []Cell // one for each pair, and all of one type or empty
}

// ReadPairTable is [ReadPairs] that keeps the other columns.
func ReadPairTable(r io.Reader, opt Options) (*PairTable, Report, error) {
	return readPairTable(r, &input{Options: opt})
}

// ReadFactTable is [ReadPairTable] for rows that each have a relation: in the column of Options.Relation if the
// header has it, or in one with a name such as relation, or without a header in the second.
func ReadFactTable(r io.Reader, opt Options) (*PairTable, Report, error) {
	return readPairTable(r, &input{Options: opt, hasFacts: true})
}

func readPairTable(r io.Reader, in *input) (*PairTable, Report, error) {
	t := new(PairTable)
	var err error
	t.Pairs, t.report, err = readWith(r, in, func(in *input) []NamedPair { return readPairs(in, t) })
	if err != nil {
		return nil, Report{}, err
	}
	for _, c := range t.Columns {
		c.unify()
	}
	return t, t.report, nil
}

// unify gives a column one type: integers, numbers, booleans or else text.
func (c PairColumn) unify() {
	kinds := map[cell.Kind]bool{}
	for i := range c.Cells {
		if !c.Cells[i].IsEmpty() {
			kinds[c.Cells[i].Kind()] = true
		}
	}
	isNumbers := len(kinds) == csr.One(kinds[cell.Int])+csr.One(kinds[cell.Float])
	for i, value := range c.Cells {
		switch {
		case value.IsEmpty():
			c.Cells[i] = Cell{}
		case isNumbers && kinds[cell.Float]:
			c.Cells[i] = Float(value.Float())
		case !isNumbers && !(kinds[cell.Bool] && len(kinds) == 1):
			c.Cells[i] = Name(value.String())
		}
	}
}

// keep adds the other cells of the row that an edgeList is at, for the pair after so many.
func (t *PairTable) keep(list *edgeList, before int) {
	if list.in.hasFacts {
		if t.Relations = append(t.Relations, list.relation()); list.relation() == "" {
			list.in.Failf(list.row.Line, "%s has no relation", list.row.Excerpt())
		}
	}
	usual := len(list.in.report.Roles) // list.Width would go through the sample again for each row
	for ; t.width < max(len(list.row.Cells), usual); t.width++ {
		if i := t.width; !slices.Contains(list.Ends[:], i) && !(list.in.hasFacts && i == list.Relation) {
			t.Columns = append(t.Columns, PairColumn{list.in.columnName(&list.Head, i), i + 1, make([]Cell, before)})
		}
	}
	for i, column := range t.Columns {
		c := *list.row.At(column.Position - 1)
		if c.Kind() == cell.List { // whose items the reader reuses
			c = Name(c.String())
		}
		t.Columns[i].Cells = append(column.Cells, c)
	}
	list.in.CheckKept(before * len(t.Columns) / 4)
}

// String returns the column's name, or else its position.
func (c PairColumn) String() string { return cmp.Or(diag.Escape(c.Name), strconv.Itoa(c.Position)) }

// choose returns the column that an option names, or else the only one that fits.
func (t *PairTable) choose(option, name string, fits func(PairColumn) bool, none error) (PairColumn, error) {
	if name != "" {
		none = fmt.Errorf("there is no column %s beside the ends", diag.Excerpt(name))
		fits = func(c PairColumn) bool { return strings.EqualFold(c.Name, name) || strconv.Itoa(c.Position) == name }
	}
	found := slices.DeleteFunc(slices.Clone(t.Columns), func(c PairColumn) bool { return !fits(c) })
	if len(found) == 0 && name == "" && len(t.Columns) > 0 {
		return PairColumn{}, t.report.fault(0, none, diag.Use(option, "", "to name one"))
	} else if len(found) == 0 {
		return PairColumn{}, t.report.fault(0, none)
	} else if len(found) > 1 {
		doubt := fmt.Errorf("either of the columns %s and %s could be meant", found[0], found[1])
		return PairColumn{}, t.report.fault(0, doubt, diag.Use(option, "", "to name one"))
	}
	return found[0], nil
}

// LabelColumn returns the column with a name or position. If that is empty, it returns the only one of 1 and 0,
// true and false, or yes and no; beside others, one called weight, score or linked does not count. If there is
// none, the error wraps [ErrNoLabels].
func (t *PairTable) LabelColumn(column string) (PairColumn, error) {
	return t.choose("LinkIf", column, func(c PairColumn) bool {
		var yes, no, numbers, words int
		distinct, inDigits := map[string]bool{}, false
		for _, verdict := range verdictsIn(c) {
			text := t.text(&verdict)
			switch answer, ok := cell.ParseYesNo(text); {
			case isBlank(&verdict):
			case ok:
				yes, no = yes+csr.One(answer), no+csr.One(!answer)
				inDigits = inDigits || cell.IsNumber(text)
			case cell.IsNumber(text):
				numbers++
			default:
				words, distinct[text] = words+1, true
			}
		}
		// Other values are then refused by their line. Among many words, T and F or NO are no verdicts.
		isMostly := min(yes, no) > 0 && 10*numbers <= yes+no && (inDigits || words <= yes+no || len(distinct) <= 2)
		return (yes+no > 0 && numbers+words == 0 || isMostly) && !cell.IsOneOf(c.Name, "score") &&
			(len(t.Columns) == 1 || !cell.IsOneOf(c.Name, "weight", "linked"))
	}, ErrNoLabels)
}

// verdictsIn returns the cells of a column of labels. A question mark is none. So is a dash, unless
// every other verdict is a plus.
func verdictsIn(c PairColumn) []Cell {
	var hasPlus, hasOthers bool
	for i := range c.Cells {
		text := c.Cells[i].String()
		_, isVerdict := cell.ParseYesNo(text)
		hasPlus, hasOthers = hasPlus || text == "+", hasOthers || isVerdict && text != "+" && text != "-"
	}
	return csr.Map(c.Cells, func(c Cell) Cell {
		if c.IsText() && c.String() == "?" {
			return Cell{}
		} else if hasPlus && !hasOthers && c.String() == "-" {
			return Name("no")
		}
		return c
	})
}

// text returns that of a number, with a point for any decimal comma.
func (t *PairTable) text(c *Cell) string {
	if t.report.Separator == "comma" {
		return c.String()
	}
	return strings.Replace(c.String(), ",", ".", 1)
}

func isBlank(c *Cell) bool { return c.IsGap() || c.IsText() && cell.IsMissing(c.String()) }

// find looks up each row in g, and returns those that it kept with their indices. Given a column, it passes over
// the rows that are blank there.
func (t *PairTable) find(g *gravlink.Graph, skipUnknown bool, c []Cell) (facts []gravlink.Fact, rows []int, _ error) {
	if g == nil {
		return nil, nil, errNil("graph")
	}
	onFirst := func(name string) (int64, error) { return g.IDOn(gravlink.FirstSide, name) }
	onSecond := func(name string) (int64, error) { return g.IDOn(gravlink.SecondSide, name) }
	for i, p := range t.Pairs {
		if c != nil && isBlank(&c[i]) {
			continue
		}
		u, errU := findName(onFirst, p.U)
		v, errV := findName(onSecond, p.V)
		f, unknown := gravlink.Fact{U: u, V: v}, cmp.Or(errU, errV)
		if unknown == nil && u == v {
			return nil, nil, t.report.fault(p.Line, fmt.Errorf("%w, not %.60q twice", gravlink.ErrSameNode, p.U))
		} else if unknown == nil && t.Relations != nil {
			f.Relation, unknown = names.FindRelation(g, t.Relations[i])
		}
		if unknown == nil {
			facts, rows = append(facts, f), append(rows, i)
		} else if !skipUnknown {
			return nil, nil, t.report.fault(p.Line, unknown)
		}
	}
	return facts, rows, nil
}

// Facts looks up the rows of a table from [ReadFactTable] as [FindPairs] does, and their relations too. It also
// returns the index in Pairs of each that it kept.
func (t *PairTable) Facts(g *gravlink.Graph, skipUnknown bool) (facts []gravlink.Fact, rows []int, err error) {
	return t.find(g, skipUnknown, nil)
}

// Labels returns the verdicts in a [PairTable.LabelColumn], for [gravlink.Graph.Apply]. A row with an empty
// cell or a question mark there has none. Names are looked up as [FindPairs] does. A pair with both verdicts is
// an [*Error] that wraps [gravlink.ErrConflict].
func (t *PairTable) Labels(g *gravlink.Graph, column string, skipUnknown bool) (labels []gravlink.Label, err error) {
	c, err := t.LabelColumn(column)
	if err != nil {
		return nil, err
	}
	c.Cells = verdictsIn(c)
	pairs, rows, err := t.find(g, skipUnknown, c.Cells)
	said := make(map[gravlink.Label]bool, len(pairs))
	for k, p := range pairs {
		row, text := t.Pairs[rows[k]], t.text(&c.Cells[rows[k]])
		yes, ok := cell.ParseYesNo(text)
		if !ok {
			cause := fmt.Errorf("the label %s in column %s is neither a yes nor a no", diag.Excerpt(text), c)
			return nil, t.report.fault(row.Line, cause)
		}
		if !g.Directed() && !g.TwoSided() {
			p.U, p.V = min(p.U, p.V), max(p.U, p.V)
		}
		label := gravlink.Label{U: g.Name(p.U), V: g.Name(p.V), Relation: p.Relation}
		if earlier, repeated := said[label]; !repeated {
			said[label] = yes
			label.Confirmed = yes
			labels = append(labels, label)
		} else if earlier != yes {
			return nil, t.report.fault(row.Line, fmt.Errorf("%.60q and %.60q: %w", row.U, row.V, gravlink.ErrConflict))
		}
	}
	return labels, err
}

// Scores returns the pairs with the numbers in a column, by name or position. If that is empty, it is the
// one called score, or else the only one with numbers. A row with an empty cell has no score.
func (t *PairTable) Scores(g *gravlink.Graph, column string, skipUnknown bool) (links []gravlink.Link, err error) {
	c, err := t.choose("Weight", cmp.Or(column, "score"), nil, nil)
	if err != nil && column == "" {
		c, err = t.choose("Weight", "", func(c PairColumn) bool {
			return slices.ContainsFunc(c.Cells, func(c Cell) bool { return cell.IsNumber(t.text(&c)) })
		}, errors.New("no column has scores"))
	}
	if err != nil {
		return nil, err
	}
	pairs, rows, err := t.find(g, skipUnknown, c.Cells)
	for k, p := range pairs {
		row, text := t.Pairs[rows[k]], t.text(&c.Cells[rows[k]])
		score, ok := cell.ParseDecimal(text)
		if !ok || math.IsNaN(score) || math.IsInf(score, 0) {
			return nil, t.report.fault(row.Line, fmt.Errorf("the score %s is not a number", diag.Excerpt(text)))
		}
		links = append(links, gravlink.Link{U: p.U, V: p.V, Score: score})
	}
	return links, err
}
