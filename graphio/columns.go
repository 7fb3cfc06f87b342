package graphio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func (l *layout) name(column int) string { return sampleRow{cells: l.header}.cell(column) }

// title is how a message calls a column.
func (l *layout) title(column int) string {
	return Column{Name: l.name(column)}.title(column)
}

// reference is how an option can call a column, with no need for quotes.
func (l *layout) reference(column int) string {
	if name := l.name(column); isWord(name) && !strings.EqualFold(name, "none") && isPlainWord(name) && indexOfColumn(l.header, name) == column {
		return name
	}
	return strconv.Itoa(column + 1)
}

// indexOfColumn finds a column by position from 1 or by name, or returns -1.
func indexOfColumn(header []string, column string) int {
	if position, ok := parseCount([]byte(column)); ok {
		return int(min(position, maxColumns+1)) - 1
	} else if i := slices.Index(header, column); i >= 0 || columnKey(column) == "" {
		return i
	}
	return slices.IndexFunc(header, func(c string) bool { return columnKey(c) == columnKey(column) })
}

// findColumn returns the column that an option names.
func (l *layout) findColumn(data sample, option, column string) (int, error) {
	i := indexOfColumn(l.header, column)
	if i < 0 && l.konect {
		i = cmp.Or(map[string]int{"weight": 2, "time": 3}[column], -1)
	}
	if i < 0 || i >= max(len(l.header), data.usualWidth()) && !data.anyIn(i, isNumber) {
		fault := ask(l.headerLine, "there is no column "+excerpt(column), fix(option, "", "with a name or a position from 1"))
		fault.Columns = l.columns(data)
		return -1, fault
	}
	return i, nil
}

// columns lists the columns, with a value from each.
func (l *layout) columns(data sample) []Column {
	columns := make([]Column, max(len(l.header), data.usualWidth()))
	for i := range columns {
		columns[i].Name = l.name(i)
		if at := slices.IndexFunc(data, func(r sampleRow) bool { return r.cell(i) != "" }); at >= 0 {
			columns[i].Example = data[at].cell(i)
		}
	}
	return columns
}

// describe fills in the report.
func (l *layout) describe(in *input, data sample) {
	r := &in.report
	r.Separator, r.Header, r.Roles = l.separator.String(), l.header != nil, l.columns(data)
	for role, i := range map[Role]int{
		FirstEnd: l.ends[0], SecondEnd: l.ends[1], Weight: l.weight, Label: l.label,
		Time: l.time, Direction: l.edgeType, Attributes: l.attributes,
	} {
		if i >= 0 && i < len(r.Roles) {
			r.Roles[i].Role = role
		}
	}
	r.Columns = [2]string{l.title(l.ends[0]), l.title(l.ends[1])}
	_, directedWords, _ := strings.Cut(endWords, "object")
	r.Direction = l.directed || listed(directedWords+" ", columnKey(r.Columns[0])+"/"+columnKey(r.Columns[1])) ||
		l.edgeType >= 0 && data.anyIn(l.edgeType, func(c string) bool { return strings.EqualFold(c, "directed") })
}
