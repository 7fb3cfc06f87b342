package graphio

import (
	"slices"
	"strings"
	"unicode"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 30

// columnKey reduces a column name to its letters and digits, in lower case.
func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// endWords are usual names for the two ends, the surest first.
var endWords = [...][2]string{
	{"source", "target"}, {"src", "dst"}, {"src", "tgt"}, {"src", "trg"}, {"src", "dest"},
	{"source", "destination"}, {"source", "dest"}, {"from", "to"}, {"origin", "destination"}, {"origin", "dest"},
	{"sender", "recipient"}, {"sender", "receiver"}, {"follower", "followee"}, {"citing", "cited"}, {"ego", "alter"},
}

// Other pairs of names, which count only as they stand.
var exactEndWords = [...][2]string{{"u", "v"}, {"startid", "endid"}, {"startnode", "endnode"}}

// numberedStems make a pair of names with 1 and 2, or with A and B.
var numberedStems = [...]string{
	"node", "nodeid", "id", "numericid", "vertex", "name", "user", "userid", "person", "author", "actor",
	"gene", "protein", "interactor", "character", "entity", "item", "v", "var", "column", "col",
}

// endNames are the columns that a header names as the two ends.
type endNames struct {
	columns [2]int
	stem    string // of numbered names, such as node1 and node2
	sure    bool   // no network would link two nodes with these names
}

func findEndNames(cells []string) (endNames, bool) {
	if len(cells) > 1000 || !slices.ContainsFunc(cells, isWord) {
		return endNames{}, false
	}
	keys := make([]string, len(cells))
	for i, c := range cells {
		keys[i] = columnKey(c)
	}
	var found endNames
	has := func(u, v string) bool {
		found.columns = [2]int{slices.Index(keys, u), slices.Index(keys, v)}
		return min(found.columns[0], found.columns[1]) >= 0
	}
	for _, w := range endWords {
		if has(w[0], w[1]) {
			found.sure = w[1] == "target" || w[0] == "src"
			return found, true
		}
	}
	for _, w := range exactEndWords {
		if has(w[0], w[1]) {
			return found, true
		}
	}
	for _, key := range keys {
		for _, w := range endWords {
			before, after, ok := strings.Cut(key, w[0])
			if ok && !namesTime(before+after) && has(key, before+w[1]+after) {
				return found, true
			}
		}
		for _, marks := range [...][2]string{{"1", "2"}, {"a", "b"}} {
			stem, ok := strings.CutSuffix(strings.TrimSuffix(key, "id"), marks[0])
			if ok && slices.Contains(numberedStems[:], stem) && has(key, stem+marks[1]+key[len(stem)+1:]) {
				found.stem = stem
				return found, true
			}
		}
	}
	return endNames{}, false
}

// namesTime keeps from_date and to_date from being taken for the ends.
func namesTime(key string) bool {
	return slices.ContainsFunc([]string{"date", "time", "year", "valid"}, func(w string) bool { return strings.Contains(key, w) })
}

func namesIndex(column string) bool {
	return slices.Contains([]string{"id", "index", "row", "no", "n", "x", "edge", "edgeid", "linkid"}, columnKey(column))
}

func namesWeight(column string) bool {
	switch columnKey(column) {
	case "weight", "weights", "w", "value", "count", "strength", "score", "combinedscore", "rating", "distance", "cost":
		return true
	}
	return false
}

// findNamedHeader returns the index of the row with usual column names, or -1.
func findNamedHeader(s sample) int {
	for i, row := range s[:min(len(s), maxTitleRows)] {
		names, ok := findEndNames(row.cells)
		if !ok {
			continue
		}
		below, u, v := s[i+1:], names.columns[0], names.columns[1]
		if len(below) > 0 && row.filled() > below.usualWidth() && slices.ContainsFunc(below, func(r sampleRow) bool {
			_, ok := findEndNames(r.cells)
			return ok
		}) {
			continue // a title such as "Links from source to target"
		}
		if names.sure && (i == 0 || !namesRecur(row, s, names)) {
			return i
		}
		linksAbove := s[:i].count(func(r sampleRow) bool {
			return len(r.cells) == len(row.cells) && r.cell(u) != "" && r.cell(v) != ""
		})
		setApart := row.gap || below.holdsNumbers(u) && below.holdsNumbers(v)
		if (linksAbove == 0 || setApart) && !namesRecur(row, below, names) {
			return i
		}
	}
	return -1
}

// namesRecur reports whether the supposed column names are nodes further down.
func namesRecur(header sampleRow, below sample, names endNames) bool {
	u, v := header.cell(names.columns[0]), header.cell(names.columns[1])
	isNode := func(c string) bool {
		if names.stem == "" {
			return c == u || c == v
		}
		// user3 is kin to user1, but not to User 1 or user_1.
		mark, ok := strings.CutPrefix(c, u[:len(u)-1])
		return ok && (len(mark) == 1 || isDigits(mark)) || c == u || c == v
	}
	return slices.ContainsFunc(below, func(r sampleRow) bool {
		return r.text != header.text && (isNode(r.cell(names.columns[0])) || isNode(r.cell(names.columns[1])))
	})
}

// isOwnHeader reports whether the first row names the columns in words of its own.
func isOwnHeader(s sample) bool {
	first, below := s[0], s[1:]
	if first.filled() < 2 || len(below) == 0 {
		// A pandas index beside one column, which is then refused.
		return len(first.cells) == 2 && first.cell(0) == "" && below.countsRows(0) && below.allIn(1, isWord)
	}
	if len(first.cells) > 2 && first.cell(0) == "" && first.filled() == len(first.cells)-1 && !below.anyIn(0, isEmpty) &&
		(below.increases(0) || first.cell(1) == "0" && first.cell(2) == "1" || !slices.ContainsFunc(first.cells, isNumber)) {
		return true // above an index, as pandas and R write it
	}
	if slices.Equal(first.cells, []string{"0", "1"}) || slices.Equal(first.cells, []string{"0", "1", "2"}) {
		return below.allIn(0, isWord) && below.allIn(1, isWord) // pandas' default names
	}
	if slices.ContainsFunc(first.cells, isNumber) {
		return false
	}
	if first.cell(0) != "" && first.cell(1) != "" && namesRecur(first, below, endNames{columns: [2]int{0, 1}}) {
		return false
	}
	for i, name := range first.cells {
		if isWord(name) && below.holdsNumbers(i) {
			return true
		}
	}
	return len(first.cells) > 2 && slices.ContainsFunc(first.cells[2:], namesWeight)
}

// findOwnHeader returns the index of the row that has the columns the user named, or -1.
func findOwnHeader(s sample, columns []string) int {
	return slices.IndexFunc(s[:min(len(s), maxTitleRows)], func(r sampleRow) bool {
		return !slices.ContainsFunc(columns, func(c string) bool { return !isDigits(c) && indexOfColumn(r.cells, c) < 0 })
	})
}

func indexOfColumn(header []string, name string) int {
	if i := slices.Index(header, name); i >= 0 || columnKey(name) == "" {
		return i
	}
	return slices.IndexFunc(header, func(c string) bool { return columnKey(c) == columnKey(name) })
}
