package graphio

import (
	"errors"
	"fmt"
	"io"
)

// ReadNodeList returns the nodes that r names, one a row or in the first column
// of a table, in order. Find gives the ID of a name, as [gravlink.Graph.ID]
// does. A name that it refuses is an [*Error], unless it heads the column;
// a heading is the first of [Report.Columns].
func ReadNodeList(r io.Reader, find func(name string) (int64, error), opt Options) ([]int64, Report, error) {
	if find == nil {
		return nil, Report{}, errNil("function that finds names")
	}
	return readWith(r, opt, nodeSheets, func(in *input) ([]int64, error) { return readNodeList(in, find) })
}

var errNoNodes = errors.New("the file names no nodes")

// openNodeRows returns the rows of a file that has a node in each.
func openNodeRows(in *input, what string) (*layout, sample, error) {
	if in.format != formatEdgeList {
		return nil, nil, fmt.Errorf("%s must have a name in each row, and this is %s", what, formatTitle(in.format))
	} else if err := in.refuseLayers(what); err != nil {
		return nil, nil, err
	} else if in.columns != nil {
		return nil, nil, fmt.Errorf("%s has its names in the first column, so %s does not apply", what, in.report.spell("Columns", ""))
	}
	l, rows, _, err := startLayout(in)
	if err == errNoRows {
		err = errNoNodes
	} else if err == nil && l.separator == blanks && in.separator == "" && rows.all(func(r sampleRow) bool { return endsIn(",;")(r.text) }) {
		l.separator = separator(rows[0].text[len(rows[0].text)-1:]) // before a spreadsheet's empty second column
		rows = in.sampleBy(l.separator, sampleLines)
	}
	return l, rows, err
}

// startsWithIndex reports whether the names are in the second column, after row numbers from pandas, R or a ranking.
func startsWithIndex(header []string, data sample, isNode func(string) bool) bool {
	if len(header) < 2 || header[0] != "" && !namesIndex(header[0]) && !listed(" index rank ", columnKey(header[0])) || !data.allIn(0, isDigits) {
		return false
	}
	headed := headsNodes(header[1]) && !names(" name label ", header[1]) || len(header) == 2 && listed(" 0 x ", header[1])
	return data.anyIn(1, func(c string) bool { return (headed || isWord(c)) && isNode(c) })
}

func readNodeList(in *input, find func(string) (int64, error)) (ids []int64, err error) {
	l, top, err := openNodeRows(in, "a list of nodes")
	if err != nil {
		return nil, err
	}
	column, isNode := 0, func(name string) bool { _, err := findName(find, name); return err == nil }
	if startsWithIndex(top[0].cells, top[1:], isNode) {
		column = 1
	} else if row := top[0]; len(top) == 1 && isNode(row.cell(0)) && isNode(row.cell(1)) && !isNode(row.text) {
		return nil, errorAt(row.line, "%s has several names; write one a line", excerpt(row.text))
	}
	if l.separator == blanks && in.separator == "" {
		l.separator, column = "\t", 0 // names have spaces
	}
	rows := rowReader{src: in.source, sep: l.separator}
	for first := true; ; first = false {
		if err := rows.next(); err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		name := string(removeApostrophe([]byte(rows.cell(column))))
		id, err := findName(find, name)
		if len(rows.cells) > 1 { // a name may hold a comma
			if whole, unknown := findName(find, string(rows.text)); unknown == nil {
				id, err = whole, nil
			}
		}
		switch {
		case first && (in.header == "yes" || column == 1 || in.header == "" && err != nil && (name == "" || headsNodes(name) || isWord(name) && top[1:].holdsNumbers(0))):
			in.report.Header, in.report.Columns[0] = true, name
		case err != nil:
			return nil, &Error{Line: rows.line, Err: err}
		default:
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, errNoNodes
	}
	return ids, nil
}

// headsNodes recognises the name of a column of nodes.
func headsNodes(name string) bool {
	return nounOf(name) != "" || names(genericWords+"source label ", name) && len(splitWords(name)) <= 2
}
