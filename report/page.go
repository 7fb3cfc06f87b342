package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"sort"
	"strings"

	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/methods"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

const (
	maxBytes = 1_950_000
	maxRows  = 400 // more would seldom fit, and each costs an explanation
)

// A page is all that page.html shows.
type page struct {
	Title   string
	Method  methods.Method
	Notice  string // the model's doubts about itself
	Network network
	Lists   []*list
	Review  *review // nil if marks could not be labels
	Asked   int     // rows
	CutTo   int     // the rows that fit
}

// A list is the answer to one question.
type list struct {
	wording
	Columns       []column
	Rows          []row
	Cut           bool // the page has no room for all its rows
	Probabilities bool
	Trust         trust
	Command       string // for a longer list
	RightIsLink   bool   // a row that is marked right gets a label of 1
	header        string // of its file
}

type column struct {
	Title  string
	Number bool
}

type row struct {
	finding
	Further bool // it is past the list's own end, and there for its relation
	Cells   []cell
	Names   []string // of the node, or of the pair's ends
	Joint   string   // between the ends
	Lead    string   // its score in a sentence
	Caption string   // what the reasons are
	Reasons []reason
	Facts   []string
	Sketch  sketch
	Data    rowData
	suspect ensemble.Suspect // if it is of a node
}

type cell struct {
	Text  string
	Value float64 // what a number is sorted by
	Bar   string  // the length of a probability's bar, in CSS
}

type reason struct {
	Size, Text string
	Against    bool // it speaks against the finding
}

// Probable counts the rows that are more likely right than wrong.
func (l *list) Probable() (n int) {
	for _, r := range l.Rows {
		if r.chance > 0.5 {
			n++
		}
	}
	return n
}

// Ranked counts the rows that are the top of the method's list.
func (l *list) Ranked() int {
	if at := slices.IndexFunc(l.Rows, func(r row) bool { return r.Further }); at >= 0 {
		return at
	}
	return len(l.Rows)
}

// Data returns what the script needs of the list.
func (l *list) Data() map[string]any {
	rows := csr.Map(l.Rows, func(r row) rowData { return r.Data })
	return map[string]any{"header": l.header, "rightIsLink": l.RightIsLink, "rows": rows}
}

// Relations returns those of the rows, ascending.
func (l *list) Relations() []string {
	relations := csr.Map(l.Rows, func(r row) string { return r.Relation })
	slices.Sort(relations)
	return slices.DeleteFunc(slices.Compact(relations), func(relation string) bool { return relation == "" })
}

// render shortens the lists until the page is within maxBytes. Every other part is bounded.
func (p *page) render() ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		"count":  count,
		"number": number,
		"wrap":   wrap,
		"short":  func(name string) string { return plain(name, maxName/2) },
		"rank":   func(index int) int { return index + 1 },
	}).Parse(strings.ReplaceAll(markup, "\t", "")) // indentation would be repeated in every row
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	fits := func(rows int) bool {
		html.Reset()
		err = t.Execute(&html, p.cutTo(rows))
		return err != nil || html.Len() <= maxBytes
	}
	rows := maxRows
	if !fits(rows) {
		rows = sort.Search(maxRows, func(rows int) bool { return !fits(rows + 1) })
		fits(rows)
	}
	*p = p.cutTo(rows)
	return html.Bytes(), err
}

// cutTo returns the page with at most so many rows in a list.
func (p page) cutTo(rows int) page {
	p.CutTo, p.Lists = rows, csr.Map(p.Lists, func(whole *list) *list {
		l := *whole
		l.Rows, l.Cut = l.Rows[:min(len(l.Rows), rows)], whole.Ranked() > rows
		if t := &l.Trust; t.tested != nil && len(l.Rows) > 0 { // only now is it known which rows are shown
			t.Promise, t.Overstated = t.tested.calibration(l.Ranked())
		}
		return &l
	})
	return p
}

func (p *page) warnings() (lines []string) {
	for _, l := range p.Lists {
		if l.Trust.Level.Warns() && len(l.Rows) > 0 {
			lines = append(lines, strings.ToLower(l.Title+": "+l.Trust.Level.Label)+". "+l.Trust.Summary)
		}
	}
	if slices.ContainsFunc(p.Lists, func(l *list) bool { return l.Cut }) {
		lines = append(lines, fmt.Sprintf("the lists are cut to %s, so that the page stays under 2 MB",
			count(p.CutTo, "row")))
	}
	return lines
}
