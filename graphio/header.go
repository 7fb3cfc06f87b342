package graphio

import (
	"slices"
	"strings"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 30

// namedEnds returns the pairs of columns whose names differ as those of two
// ends do: source and target, from_user and to_user, Gene A and Gene B.
func namedEnds(cells []string) (found [][2]int) {
	if len(cells) > 1000 || !slices.ContainsFunc(cells, isWord) {
		return nil
	}
	at := map[string]int{}
	for i, c := range slices.Backward(cells) {
		at[columnKey(c)] = i + 1
	}
	for pair := range strings.FieldsSeq(endWords + " u/v i/j") {
		if u, v, _ := strings.Cut(pair, "/"); at[u] > 0 && at[v] > 0 {
			return [][2]int{{at[u] - 1, at[v] - 1}}
		}
	}
	for i, c := range cells {
		words, twin := splitWords(c), 0
		key := strings.Join(words, "")
		for pair := range strings.FieldsSeq(endWords) {
			if u, v, _ := strings.Cut(pair, "/"); twin == 0 && strings.Contains(key, u) {
				twin = at[strings.Replace(key, u, v, 1)]
			}
		}
		for pair := range strings.FieldsSeq(endMarks) {
			u, v, _ := strings.Cut(pair, "/")
			if j := slices.Index(words, u); twin == 0 && j >= 0 && (kindOf(words) > 0 || slices.ContainsFunc(words, isGeneric)) {
				twin = at[strings.Join(words[:j], "")+v+strings.Join(words[j+1:], "")]
			}
		}
		if twin > 0 && !namesAttribute(strings.TrimRight(c, "1 _")) && !strings.Contains(key, "valid") {
			found = append(found, [2]int{i, twin - 1})
		}
	}
	return found
}

func isGeneric(word string) bool { return listed(genericWords, word) }

// usualNames returns two cells that a header would have, if there are any.
func usualNames(cells []string) (columns [2]int, ok bool) {
	if found := namedEnds(cells); found != nil {
		return found[0], true
	}
	var nouns []int
	for i, c := range cells[:min(len(cells), 1000)] {
		if isWord(c) && nounOf(c) != "" {
			if nouns = append(nouns, i); len(nouns) == 2 {
				return [2]int(nouns), true
			}
		}
	}
	return columns, false
}

func hasUsualNames(r sampleRow) bool {
	_, ok := usualNames(r.cells)
	return ok
}

// findNamedHeader returns the index of the row with usual column names, or -1.
func findNamedHeader(s sample) int {
	for i, row := range s[:min(len(s), maxTitleRows)] {
		ends, ok := usualNames(row.cells)
		below, u, v := s[i+1:], ends[0], ends[1]
		if !ok || len(below) > 0 && row.filled() > below.usualWidth() && (nounOf(row.cell(u)) != "" || hasUsualNames(below[0])) {
			continue // perhaps a title such as "Links from source to target"
		}
		// No network would link two nodes of these names.
		if key := columnKey(row.cell(u) + " " + row.cell(v)); (key == "sourcetarget" || key == "srcdst") && (i == 0 || !namesRecur(row, s, ends)) {
			return i
		}
		linksAbove := s[:i].count(func(r sampleRow) bool { return len(r.cells) == len(row.cells) && r.cell(u) != "" && r.cell(v) != "" })
		if (linksAbove == 0 || row.gap || below.holdsNumbers(u) && below.holdsNumbers(v)) && !namesRecur(row, below, ends) {
			return i
		}
	}
	return -1
}

// namesRecur reports whether the supposed column names, or their kin, are nodes
// further down. user3 is kin to user1, but not to User 1 or user_1.
func namesRecur(header sampleRow, below sample, ends [2]int) bool {
	u, v := header.cell(ends[0]), header.cell(ends[1])
	stem := u[:max(len(u)-1, 0)]
	isNode := func(c string) bool {
		mark, ok := strings.CutPrefix(c, stem)
		return c == u || c == v || ok && stem != "" && strings.HasPrefix(v, stem) && (len(mark) == 1 || isDigits(mark))
	}
	return slices.ContainsFunc(below, func(r sampleRow) bool {
		return r.text != header.text && (isNode(r.cell(ends[0])) || isNode(r.cell(ends[1])))
	})
}

// isOwnHeader reports whether the first row names the columns in words of its own.
func isOwnHeader(s sample) bool {
	first, below := s[0], s[1:]
	switch {
	case first.filled() < 2 || len(below) == 0: // a pandas index beside one column, which is then refused
		return len(first.cells) == 2 && first.cell(0) == "" && below.increases(0) && below.allIn(1, isWord)
	case len(first.cells) > 2 && first.cell(0) == "" && first.filled() == len(first.cells)-1 && !below.anyIn(0, isEmpty) &&
		(below.increases(0) || first.cell(1) == "0" && first.cell(2) == "1" || !slices.ContainsFunc(first.cells, isNumber)):
		return true // above an index, as pandas and R write it
	case first.cell(0) == "0" && first.cell(1) == "1" && (len(first.cells) == 2 || first.cell(2) == "2"):
		return below.allIn(0, isWord) && below.allIn(1, isWord) // pandas' default names
	case slices.ContainsFunc(first.cells, isNumber), first.cell(0) != "" && first.cell(1) != "" && namesRecur(first, below, [2]int{0, 1}):
		return false
	}
	for i, name := range first.cells {
		if isWord(name) && !isDate(name) && (below.holdsNumbers(i) || below.allIn(i, isDate)) ||
			i > 1 && namesAttribute(name) && !below.has(i, name) && len(splitWords(name)) == 1 && len(name) > 3 {
			return true
		}
	}
	return false
}
