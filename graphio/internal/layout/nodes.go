package layout

import (
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/diag"
)

// Nodes is the layout of a table or list with a node in each row.
type Nodes struct {
	Head
	Key int // the column of names
}

// DetectNodes is Detect for a table of nodes. IsNode tells the names of the network.
func DetectNodes(t *table.Table, opt Options, isNode func(string) bool) Nodes {
	d := &detector{Table: t, opt: opt}
	d.Head = FindNodeHead(t, opt, isNode)
	if d.data = d.Data; len(d.data) == 0 {
		return Nodes{Head: d.Head}
	} else if opt.Key != "" {
		return Nodes{d.Head, d.findColumn("Key", opt.Key)}
	}
	return Nodes{d.Head, d.findKey(isNode)}
}

// FindNodeHead returns the top of a table of nodes.
func FindNodeHead(t *table.Table, opt Options, isNode func(string) bool) Head {
	rows, _ := t.Peek(SampleRows)
	if t.Columns != nil || len(rows) == 0 {
		return Head{Header: t.Columns, Data: rows}
	}
	at, width := 0, sample(rows).usualWidth()
	for ; at < min(len(rows)-1, maxTitleRows) && filled(rows[len(rows)-1]) > 1; at++ {
		r, next := rows[at], rows[at+1]
		isSize := at == 0 && width > 3 && len(r.Cells) == 2 && cell.IsDigits(r.Text(0)+r.Text(1)) // as above embeddings
		isGroups := filled(r) < filled(next) && headsNodes(next.Text(0)) && !isNode(next.Text(0))
		inTable := isNode(r.Text(0)) || filled(r) > 1 && !next.Gap || filled(r) >= width && len(r.Cells) == width
		if inTable && !isSize && !isGroups {
			break
		}
	}
	first, below, names := rows[at], sample(rows[at+1:]), rows[at].Texts()
	key := max(0, indexOfColumn(names, opt.Key))
	keyNamed := opt.Key != "" && !cell.IsDigits(opt.Key)
	heading := first.Text(key)
	isHeader := keyNamed || heading == "" || headsNodes(heading) || EndOf(heading, opt.Ends) >= 0
	isData := !isHeader && (isNode(heading) || hasNumber(first))
	for i, name := range names {
		isData = isData || !isHeader && i != key && name != "" && below.has(i, name)
	}
	for i, name := range names {
		isUsual := namesAttribute(name) && len(splitWords(name)) == 1 || headsNodes(name)
		isHeader = isHeader || cell.IsWord(name) && (below.holdsNumbers(i) || i != key && isUsual)
	}
	if opt.Header == "no" || opt.Header == "" && (isData || !isHeader && len(names) == 1) {
		return Head{Titles: rows[:at], Data: rows[at:]}
	} else if opt.Header == "" && !isHeader {
		t.Ask(first.Line, first.Excerpt()+" could name the columns or be a new node",
			diag.Use("Header", "no", "if it is a node"), diag.Use("Header", "yes", "if it names the columns"))
	}
	if below.all(func(r *table.Row) bool { return len(r.Cells) == len(names)+1 }) && !below.allIn(len(names), isEmpty) {
		names = append([]string{""}, names...) // R's row names
	}
	return Head{Titles: rows[:at], Header: names, Data: below, HeaderRow: first}
}

// findKey takes the first column that is no index, and asks if another has more of the network's names.
func (d *detector) findKey(isNode func(string) bool) (key int) {
	if startsWithIndex(d.Header, d.data, isNode) {
		key = 1
	}
	for key < len(d.data[0].Cells)-1 && d.Name(key) == "" && d.data.allIn(key, isEmpty) {
		key++
	}
	matches := func(i int) int { // 0 if a name is repeated, as no key's is
		seen := map[string]bool{}
		for _, r := range d.data {
			if seen[r.Text(i)] {
				return 0
			}
			seen[r.Text(i)] = true
		}
		return d.data.count(func(r *table.Row) bool { return isNode(r.Text(i)) })
	}
	own := d.data.count(func(r *table.Row) bool { return isNode(r.Text(key)) })
	for i := range min(len(d.data[0].Cells), 100) {
		isNamed, keyIsNamed := headsNodes(d.Name(i)), headsNodes(d.Name(key))
		if i == key || own == len(d.data) || d.Header != nil && IsIndex(d.Name(i)) || keyIsNamed && !isNamed && own > 0 {
			continue
		} else if n := matches(i); n > 2*own || n > own && isNamed {
			d.AskAboutColumns(d.topLine(), "column "+d.Title(i)+" has more of the network's names than column "+d.Title(key),
				diag.Use("Key", d.Reference(i), "if it names the nodes"), diag.Use("Key", d.Reference(key), "if that does"))
		}
	}
	return key
}

// IsIndex recognises the name that pandas or R gives to its row numbers.
func IsIndex(name string) bool { return name == "" || namesIndex(name) }

// startsWithIndex reports whether the names are in the second column, after row numbers from pandas, R or a ranking.
func startsWithIndex(header []string, data sample, isNode func(string) bool) bool {
	if len(header) < 2 || !IsIndex(header[0]) && !listed(" index rank ", Key(header[0])) || !data.allIn(0, cell.IsDigits) {
		return false
	}
	headed := headsNodes(header[1]) && !names(" name label ", header[1]) || len(header) == 2 && listed(" 0 x ", header[1])
	return data.anyIn(1, func(c string) bool { return (headed || cell.IsWord(c)) && isNode(c) })
}

// headsNodes recognises the name of a column of nodes.
func headsNodes(name string) bool {
	return nounOf(name) != "" || names(genericWords+"source label ", name) && len(splitWords(name)) <= 2
}

// DetectList is Detect for a list of nodes, whose other columns do not matter.
func DetectList(t *table.Table, opt Options, isNode func(string) bool) (n Nodes) {
	rows, _ := t.Peek(SampleRows)
	if n.Header, n.Data = t.Columns, rows; t.Columns == nil && len(rows) > 0 {
		first, below, name := rows[0], sample(rows[1:]), rows[0].Text(0)
		isHeading := name == "" || headsNodes(name) || cell.IsWord(name) && below.holdsNumbers(0)
		if opt.Header == "yes" || startsWithIndex(first.Texts(), below, isNode) ||
			opt.Header == "" && isHeading && !isNode(name) && !isNode(first.String()) {
			n.Header, n.Data = first.Texts(), below
		} else if len(rows) == 1 && isNode(name) && isNode(first.Text(1)) && !isNode(first.String()) {
			t.Failf(first.Line, "%s has several names; write one a line", first.Excerpt())
		}
	}
	if startsWithIndex(n.Header, n.Data, isNode) {
		n.Key = 1
	}
	return n
}

// EndOf returns the end, 0 or 1, whose nodes a column of this name has, or -1. Ends are the network's columns.
func EndOf(name string, ends [2]string) int {
	for end, other := range ends {
		noun := nounOf(name)
		if cell.IsWord(name) && (Key(name) == Key(other) || noun != "" && noun == nounOf(other) && noun != nounOf(ends[1-end])) {
			return end
		}
	}
	return slices.Index([]string{"source", "target"}, Key(name))
}

// NamesCodes reports whether whole numbers under this name stand for categories. A plural counts them.
func NamesCodes(name string) bool {
	const words = " id code label type kind class category cluster department dept zip postcode region state gender sex "
	return names(words, name) || nounOf(name) != "" && !strings.HasSuffix(name, "s")
}
