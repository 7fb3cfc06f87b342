package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"strings"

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
	Asked   int // rows
	CutTo   int // the rows that fit, or 0 if all do
}

// A list is the answer to one question.
type list struct {
	wording
	Columns       []column
	Rows          []row
	Probabilities bool
	Trust         trust
}

type column struct {
	Title  string
	Number bool
}

type row struct {
	Cells   []cell
	Names   []string // of the node, or of the pair's ends
	Joint   string   // between the ends
	Lead    string   // its score in a sentence
	Caption string   // what the reasons are
	Reasons []reason
	Facts   []string
	Sketch  sketch
	chance  float64 // that the finding is right, if the method gives probabilities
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

// render shortens the lists until the page is within maxBytes. Every other part is bounded.
func (p *page) render() ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		"count":  count,
		"number": number,
		"rank":   func(index int) int { return index + 1 },
	}).Parse(strings.ReplaceAll(markup, "\t", "")) // indentation would be repeated in every row
	if err != nil {
		return nil, err
	}
	for rows := maxRows; ; {
		longest := 0
		for _, l := range p.Lists {
			if len(l.Rows) > rows {
				l.Rows, p.CutTo = l.Rows[:rows], rows
			}
			if t := &l.Trust; t.tested != nil && len(l.Rows) > 0 { // only now is it known which rows are shown
				t.Promise, t.Overstated = t.tested.calibration(len(l.Rows))
			}
			longest = max(longest, len(l.Rows))
		}
		var html bytes.Buffer
		if err := t.Execute(&html, p); err != nil || html.Len() <= maxBytes || longest == 0 {
			return html.Bytes(), err
		}
		rows = longest * maxBytes / html.Len() * 49 / 50
	}
}

func (p *page) warnings() (lines []string) {
	for _, l := range p.Lists {
		if l.Trust.Level.Warns() && len(l.Rows) > 0 {
			lines = append(lines, strings.ToLower(l.Title+": "+l.Trust.Level.Label)+". "+l.Trust.Summary)
		}
	}
	if p.CutTo > 0 {
		lines = append(lines, fmt.Sprintf("the lists are cut to %s, so that the page stays under 2 MB",
			count(p.CutTo, "row")))
	}
	return lines
}
