package report

// Files are written here, a line for each row, so that the page's script only joins lines.

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/pairs"
)

// rowData is what the script knows of a row.
type rowData struct {
	Names    string `json:"names"` // whole, for the search
	Relation string `json:"relation,omitempty"`
	Line     string `json:"line"`            // of the list's file
	Label    string `json:"label,omitempty"` // the line that a mark adds to the labels, up to its verdict
}

// review is what the page needs to turn marks into a file of labels.
type review struct {
	Network string            `json:"network"` // under which a browser keeps its marks
	Header  string            `json:"header"`
	Earlier map[string]string `json:"earlier"` // the network's own labels, so that one file has all
	TooMany bool              `json:"-"`       // those do not fit
	Command string            `json:"-"`
}

// csvLine returns one row as a spreadsheet and our own reader both read it right.
func csvLine(cells ...graphio.Cell) string {
	var text strings.Builder
	w := graphio.NewWriter(&text, graphio.CSV, make([]string, len(cells))...)
	w.ProtectNumbers()
	_ = w.Write(cells...) // a Builder cannot fail
	_ = w.Flush()
	_, line, _ := strings.Cut(text.String(), "\n")
	return line
}

// ends returns the first cells of a link or a fact, and their titles.
func (s *analysis) ends(u, relation, v string) (cells []graphio.Cell, titles []string) {
	if s.ofFacts {
		return csr.Map([]string{u, relation, v}, graphio.Name), []string{"source", "relation", "target"}
	}
	return csr.Map([]string{u, v}, graphio.Name), []string{"source", "target"}
}

// labelLine returns a line of a file of labels, up to its verdict.
func (s *analysis) labelLine(u, relation, v string) string {
	cells, _ := s.ends(u, relation, v)
	return strings.TrimSuffix(csvLine(append(cells, graphio.Cell{})...), "\n")
}

// takesLabels is false where a verdict would need a relation that the rows lack.
func (s *analysis) takesLabels() bool { return s.ofFacts || !s.g.Typed() }

// record returns a row with the columns that the list's command gives it, and then any names from the node table.
func (s *analysis) record(r row, q question) (cells []graphio.Cell, titles []string) {
	add := func(title string, value graphio.Cell) { cells, titles = append(cells, value), append(titles, title) }
	if q.ofNode {
		add("node", graphio.Name(s.g.Name(r.U)))
		add("links", graphio.Int(r.suspect.Links))
		add("doubtful", graphio.Int(r.suspect.Doubtful))
	} else if cells, titles = s.ends(s.g.Name(r.U), r.Relation, s.g.Name(r.V)); q.task == eval.Next {
		add("linked", graphio.Bool(s.g.HasLink(r.U, r.V)))
	}
	if add("score", graphio.Float(r.score)); q.ofNode && s.g.TwoSided() {
		add("side", graphio.Int(int(s.g.Side(r.U))))
	}
	if len(s.titles) > 0 && q.ofNode {
		add("name", graphio.Name(s.titleOf(r.U)))
	} else if len(s.titles) > 0 {
		add("source_name", graphio.Name(s.titleOf(r.U)))
		add("target_name", graphio.Name(s.titleOf(r.V)))
	}
	return cells, titles
}

func (s *analysis) addDownloads(l *list, q question) {
	l.Command = s.command(q.command, s.Arguments, "-k 1000 -o "+q.ID+".csv")
	l.RightIsLink = q.task != eval.Spurious
	for i, r := range l.Rows {
		cells, titles := s.record(r, q)
		names := slices.Compact([]string{s.fullName(r.U), r.Relation, s.fullName(r.V)})
		data := rowData{Names: strings.Join(names, " "), Relation: r.Relation, Line: csvLine(cells...)}
		if q.ofNode {
			data.Names = names[0]
		}
		// That an event came says nothing of a link, and labels have no verdict on a node.
		if s.takesLabels() && q.task != eval.Next && !q.ofNode {
			data.Label = s.labelLine(s.g.Name(r.U), r.Relation, s.g.Name(r.V))
		}
		l.header, l.Rows[i].Data = strings.Join(titles, ",")+"\n", data
	}
}

func (s *analysis) review() *review {
	const mostBytes = maxBytes / 5
	if !s.takesLabels() {
		return nil
	}
	_, titles := s.ends("", "", "")
	r, size := &review{Header: strings.Join(titles, ",") + ",label\n", Earlier: map[string]string{}}, 0
	r.Network = s.fingerprint()
	for _, l := range s.g.Labels() {
		line := s.labelLine(l.U, l.Relation, l.V)
		if size += len(template.JSEscapeString(line)) + len(`"":"0",`); size > mostBytes {
			r.Earlier, r.TooMany = map[string]string{}, true
			break
		}
		r.Earlier[line] = strconv.Itoa(csr.One(l.Confirmed))
	}
	isOfLabels := func(argument string) bool { return strings.HasPrefix(argument, "--labels") }
	others := slices.DeleteFunc(slices.Clone(s.Arguments), isOfLabels)
	r.Command = s.command("report", others, "--labels labels.csv -o report.html")
	return r
}

// fingerprint tells the network from any other whose nodes have the same names.
func (s *analysis) fingerprint() string {
	var sum keyed.Hash
	keys := csr.PerNode(s.net.Skeleton(), s.job.Quiet(), s.net.Key)
	for link := range pairs.Of(s.net).EachLink {
		sum += keyed.Hash(keys[link.U]).With(keys[link.V])
	}
	return fmt.Sprintf("%x", sum)
}

// command returns a line for a shell, or nothing if the network did not come from one.
func (s *analysis) command(name string, arguments []string, last string) string {
	if s.Arguments == nil {
		return ""
	}
	return plain(strings.Join(slices.Concat([]string{"gravlink", name}, arguments, []string{last}), " "), maxCommand)
}
