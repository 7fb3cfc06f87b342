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

// DetectNodes is Detect for a table of nodes.
func DetectNodes(t *table.Table, opt Options) Nodes {
	n := Nodes{Head: FindHead(t, opt)}
	// Row numbers from pandas, R or a ranking come before the names.
	isHeaded := headsNodes(n.Name(1)) && !names(" name label ", n.Name(1)) ||
		len(n.Header) == 2 && listed(" 0 x ", n.Name(1))
	isName := func(c string) bool { return (isHeaded || cell.IsWord(c)) && opt.IsNode(c) }
	if n.startsWithIndex() && n.Data.anyIn(1, isName) {
		n.Key = 1
	}
	for n.Key < n.Width()-1 && n.Name(n.Key) == "" && n.Data.allIn(n.Key, isEmpty) {
		n.Key++
	}
	d := &detector{Layout: Layout{Head: n.Head}, Table: t, opt: opt}
	if len(n.Data) > 0 && opt.Key != "" {
		n.Key = d.findColumn("Key", opt.Key)
	} else if len(n.Data) > 0 && (!opt.List || n.Key == 0 && n.startsWithIndex()) {
		d.checkKey(n.Key)
	}
	return n
}

func (h *Head) startsWithIndex() bool {
	isNamed := IsIndex(h.Name(0)) || listed(" index rank ", Key(h.Name(0)))
	return len(h.Header) > 1 && isNamed && h.Data.allIn(0, cell.IsDigits)
}

func (d *detector) nodeHead(rows sample) Head {
	at, width := 0, rows.usualWidth()
	for ; at < min(len(rows)-1, maxTitleRows) && filled(rows[len(rows)-1]) > 1; at++ {
		r, next := rows[at], rows[at+1]
		isSize := at == 0 && width > 3 && len(r.Cells) == 2 && cell.IsDigits(r.Text(0)+r.Text(1)) // above embeddings
		isGroups := filled(r) < filled(next) && headsNodes(next.Text(0)) && !d.opt.IsNode(next.Text(0))
		isFull := len(r.Cells) == width && !slices.Contains(r.Texts()[1:], "")
		inTable := d.opt.IsNode(r.Text(0)) || filled(r) > 1 && !next.Gap || isFull
		if inTable && !isSize && !isGroups {
			break
		}
	}
	first, below, names := rows[at], rows[at+1:], rows[at].Texts()
	key := max(0, indexOfColumn(names, d.opt.Key))
	heading, keyIsNamed := first.Text(key), d.opt.Key != "" && !cell.IsDigits(d.opt.Key)
	isHeader := keyIsNamed || heading == "" || headsNodes(heading) || EndOf(heading, d.opt.Ends) >= 0
	isData, hasNames := d.opt.IsNode(heading) && (!isHeader || len(names) == 1), false
	for i, name := range names {
		isData = isData || !isHeader && (cell.IsNumber(name) || i != key && name != "" && below.has(i, name))
		hasNames = hasNames || cell.IsWord(name) && below.holdsNumbers(i) || isAttributeWord(name) || headsNodes(name)
	}
	isHeader = isHeader || hasNames
	if d.opt.Header == "no" || d.opt.Header == "" && (isData || !isHeader && filled(first) == 1) {
		return Head{Titles: rows[:at], Data: rows[at:]}
	} else if d.opt.Header == "" && !isHeader {
		d.Ask(first.Line, first.Excerpt()+" could name the columns or be a new node",
			diag.Use("Header", "no", "if it is a node"), diag.Use("Header", "yes", "if it names the columns"))
	}
	if below.isEven() && len(below[0].Cells) == len(names)+1 && !below.allIn(len(names), isEmpty) {
		names = append([]string{""}, names...) // R's row names
	}
	return Head{Titles: rows[:at], Header: names, Data: below, HeaderRow: first}
}

// checkKey asks if another column has more of the network's names. Row numbers
// match numbered nodes by chance, so beside them half as many raise the doubt.
func (d *detector) checkKey(key int) {
	matches := func(i int) int { return d.Data.count(func(r *table.Row) bool { return d.opt.IsNode(r.Text(i)) }) }
	own, isIndex := matches(key), key == 0 && d.startsWithIndex()
	for i := range min(d.Width(), 100) {
		n, isNamed := matches(i), headsNodes(d.Name(i))
		isRival := n > own && isNamed || n > 2*own && (own == 0 || !headsNodes(d.Name(key))) || isIndex && 2*n > own
		isSame := d.Data.all(func(r *table.Row) bool { return r.Text(i) == r.Text(key) })
		if isRival && !isSame && (d.Header == nil || !IsIndex(d.Name(i))) && d.profiles([]int{i})[0].distinct {
			other, usual := d.Reference(i), d.Reference(key)
			doubt := "column " + other + " may have the network's names, in place of column " + usual
			if d.opt.List {
				d.Failf(d.topLine(), "%s; keep only the one that has them", doubt)
			}
			d.AskAboutColumns(d.topLine(), doubt,
				diag.Use("Key", other, "if it names the nodes"), diag.Use("Key", usual, "if that does"))
		}
	}
}

// IsIndex recognises the name that pandas or R gives to its row numbers.
func IsIndex(name string) bool { return name == "" || namesIndex(name) }

// headsNodes recognises the name of a column of nodes.
func headsNodes(name string) bool {
	return nounOf(name) != "" || names(genericWords+"source label ", name) && len(splitWords(name)) <= 2
}

// EndOf returns the end, 0 or 1, whose nodes a column of this name has, or -1. Ends are the network's columns.
func EndOf(name string, ends [2]string) int {
	for end, other := range ends {
		noun := nounOf(name)
		sharesNoun := noun != "" && noun == nounOf(other) && noun != nounOf(ends[1-end])
		if sharesNoun || cell.IsWord(name) && Key(name) == Key(other) {
			return end
		}
	}
	return slices.Index([]string{"source", "target"}, Key(name))
}

// NamesCodes reports whether whole numbers under this name stand for categories. A plural counts them.
func NamesCodes(name string) bool {
	return names(codeWords, name) || nounOf(name) != "" && !strings.HasSuffix(name, "s")
}
