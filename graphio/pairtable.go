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
)

// ErrNoLabels means that no column of a [PairTable] holds only yes and no.
var ErrNoLabels = errors.New("no column has labels of 1 and 0, or true and false")

// A PairTable is a file of pairs with its other columns, such as labels or another tool's scores.
type PairTable struct {
	Pairs   []NamedPair
	Columns []PairColumn // all but the ends, in order

	report Report
}

// A PairColumn is a column beside the ends.
type PairColumn struct {
	Name     string // empty without a header
	Position int    // from 1
	Cells    []Cell // one for each pair, and all of one type or empty
}

// ReadPairTable is [ReadPairs] that keeps the other columns.
func ReadPairTable(r io.Reader, opt Options) (*PairTable, Report, error) {
	t, in := new(PairTable), &input{Options: opt}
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

// unify makes a column text, unless all its values are numbers or booleans of the kind of the first.
func (c PairColumn) unify() {
	kind := c.Cells[0].Kind()
	isText := kind != cell.Int && kind != cell.Float && kind != cell.Bool ||
		slices.ContainsFunc(c.Cells, func(c Cell) bool { return !c.IsEmpty() && c.Kind() != kind })
	for i, value := range c.Cells {
		if value.IsEmpty() {
			c.Cells[i] = Cell{}
		} else if isText {
			c.Cells[i] = Name(value.String())
		}
	}
}

// keep adds the other cells of the row that an edgeList is at, for the pair after so many.
func (t *PairTable) keep(list *edgeList, before int) {
	at := 0
	for i := range max(len(list.row.Cells), list.Width()) {
		if slices.Contains(list.Ends[:], i) {
			continue
		} else if at == len(t.Columns) {
			name := list.Name(i)
			if keys := list.in.table.Columns; i < len(keys) { // a key of JSON can come late
				name = keys[i]
			}
			t.Columns = append(t.Columns, PairColumn{name, i + 1, make([]Cell, before)})
		}
		c := *list.row.At(i)
		if c.Kind() == cell.List { // whose items the reader reuses
			c = Name(c.String())
		}
		t.Columns[at].Cells, at = append(t.Columns[at].Cells, c), at+1
	}
	for ; at < len(t.Columns); at++ {
		t.Columns[at].Cells = append(t.Columns[at].Cells, Cell{})
	}
	list.in.CheckKept(before * len(t.Columns) / 4)
}

func (c PairColumn) title() string { return cmp.Or(diag.Escape(c.Name), strconv.Itoa(c.Position)) }

func (t *PairTable) fault(line int, err error, fixes ...Fix) error {
	file, line := t.report.Locate(line)
	return &Error{File: cmp.Or(file, t.report.File), Line: line, Err: err, Fixes: fixes, wording: t.report.wording}
}

// choose returns the column that an option names, or else the one with the highest fitness above 0.
func (t *PairTable) choose(option, name string, fitness func(PairColumn) int, none error) (PairColumn, error) {
	if name != "" {
		none = fmt.Errorf("there is no column %s beside the ends", diag.Excerpt(name))
		fitness = func(c PairColumn) int {
			return csr.One(strings.EqualFold(c.Name, name) || strconv.Itoa(c.Position) == name)
		}
	}
	var best []PairColumn
	most := 1
	for _, c := range t.Columns {
		if fit := fitness(c); fit > most {
			best, most = []PairColumn{c}, fit
		} else if fit == most {
			best = append(best, c)
		}
	}
	if len(best) == 0 {
		return PairColumn{}, t.fault(0, none)
	} else if len(best) > 1 {
		doubt := fmt.Errorf("either of the columns %s and %s could be meant", best[0].title(), best[1].title())
		return PairColumn{}, t.fault(0, doubt, diag.Use(option, "", "to name one"))
	}
	return best[0], nil
}

// labelFitness lets a column have a few other values, which are then refused by their line.
func labelFitness(c PairColumn) int {
	var yes, no, other int
	for i := range c.Cells {
		answer, ok := cell.ParseYesNo(c.Cells[i].String())
		yes, no = yes+csr.One(ok && answer), no+csr.One(ok && !answer)
		other += csr.One(!ok && !isBlank(&c.Cells[i]))
	}
	switch name := strings.ToLower(c.Name); {
	case yes+no == 0, other > 0 && (min(yes, no) == 0 || 10*other > yes+no):
		return 0
	case name == "weight" || name == "score" || name == "linked": // as gravlink writes them
		return 1 + csr.One(no > 0 && name == "weight")
	}
	return 3 + csr.One(no > 0)
}

func isBlank(c *Cell) bool { return c.IsGap() || c.IsText() && cell.IsMissing(c.String()) }

// find is FindPairs, and also gives the place of each pair that it kept.
func (t *PairTable) find(g *gravlink.Graph, skipUnknown bool, c PairColumn) (
	places []int, pairs []gravlink.Pair, err error) {
	for i := range t.Pairs {
		if isBlank(&c.Cells[i]) {
			continue
		}
		_, found, err := FindPairs(g, t.Pairs[i:i+1], skipUnknown)
		if fault := (*Error)(nil); errors.As(err, &fault) {
			return nil, nil, t.fault(fault.Line, fault.Err)
		} else if err != nil {
			return nil, nil, err
		} else if found != nil {
			places, pairs = append(places, i), append(pairs, found[0])
		}
	}
	return places, pairs, nil
}

// Labels returns the verdicts in a column of 1 and 0, true and false, or yes and no, for [gravlink.Graph.Apply].
// The column goes by name or position, and may be left empty if it is the only such one; if there is none,
// the error wraps [ErrNoLabels]. A row with an empty cell there has no verdict. Names are looked up as
// [FindPairs] does. A pair with both verdicts is an [*Error] that wraps [gravlink.ErrConflict].
func (t *PairTable) Labels(g *gravlink.Graph, column string, skipUnknown bool) (labels []gravlink.Label, err error) {
	c, err := t.choose("LinkIf", column, labelFitness, ErrNoLabels)
	if err != nil {
		return nil, err
	}
	places, pairs, err := t.find(g, skipUnknown, c)
	said := make(map[gravlink.Pair]bool, len(pairs))
	for k, p := range pairs {
		named, text := t.Pairs[places[k]], c.Cells[places[k]].String()
		yes, ok := cell.ParseYesNo(text)
		if !ok {
			return nil, t.fault(named.Line, fmt.Errorf("the label %s is neither a yes nor a no", diag.Excerpt(text)))
		}
		if !g.Directed() && !g.TwoSided() {
			p = gravlink.Pair{U: min(p.U, p.V), V: max(p.U, p.V)}
		}
		if earlier, repeated := said[p]; !repeated {
			said[p], labels = yes, append(labels, gravlink.Label{U: g.Name(p.U), V: g.Name(p.V), Confirmed: yes})
		} else if earlier != yes {
			return nil, t.fault(named.Line, fmt.Errorf("%.60q and %.60q: %w", named.U, named.V, gravlink.ErrConflict))
		}
	}
	return labels, err
}

// Scores returns the pairs with the numbers in a column, which is chosen as in [PairTable.Labels]: by default the
// one called score, or else the only one with other numbers than 1 and 0. A row with an empty cell has no score.
func (t *PairTable) Scores(g *gravlink.Graph, column string, skipUnknown bool) (links []gravlink.Link, err error) {
	c, err := t.choose("Weight", column, func(c PairColumn) int {
		if !slices.ContainsFunc(c.Cells, func(c Cell) bool { return cell.IsNumber(c.String()) }) {
			return 0
		}
		return 1 + csr.One(labelFitness(c) == 0) + 2*csr.One(strings.EqualFold(c.Name, "score"))
	}, errors.New("no column has scores"))
	if err != nil {
		return nil, err
	}
	places, pairs, err := t.find(g, skipUnknown, c)
	for k, p := range pairs {
		text := c.Cells[places[k]].String()
		score, ok := cell.ParseDecimal(text)
		if !ok && t.report.Separator != "comma" {
			score, ok = cell.ParseDecimal(strings.Replace(text, ",", ".", 1))
		}
		if !ok || math.IsNaN(score) || math.IsInf(score, 0) {
			return nil, t.fault(t.Pairs[places[k]].Line, fmt.Errorf("the score %s is not a number", diag.Excerpt(text)))
		}
		links = append(links, gravlink.Link{U: p.U, V: p.V, Score: score})
	}
	return links, err
}
