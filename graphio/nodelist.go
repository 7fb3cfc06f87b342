package graphio

import (
	"io"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/table"
)

// ReadNodeList returns the nodes that r names, one a row or in the first column
// of a table, in order. Find gives the ID of a name, as [gravlink.Graph.ID]
// does. A name that it refuses is an [*Error], unless it heads the column;
// a heading is the first of [Report.Columns].
func ReadNodeList(r io.Reader, find func(name string) (int64, error), opt Options) ([]int64, Report, error) {
	if find == nil {
		return nil, Report{}, errNil("function that finds names")
	}
	return readWith(r, nodeInput(opt, find), func(in *input) []int64 { return readNodeList(in, find) })
}

func readNodeList(in *input, find func(string) (int64, error)) (ids []int64) {
	if in.refuse("a list of nodes", "Key", "Side"); !in.hasNodeRows("a list of nodes") {
		return nil
	}
	list := layout.DetectList(in.table, in.forLayout(), in.isNode)
	in.report.Header, in.report.Columns[0] = list.Header != nil, list.Name(list.Key)
	in.table.Skip(list.DataLine())
	for row := in.table.Next(); row != nil; row = in.table.Next() {
		name, sep := nameIn(row.At(list.Key)), in.table.Separator
		// A name may hold spaces or a comma.
		if whole := strings.TrimSpace(row.String()); len(row.Cells) > 1 && sep != "" &&
			(in.isNode(whole) || sep == table.Blanks && in.Separator == "") {
			name = whole
		}
		id, err := findName(find, name)
		in.Fail(row.Line, err)
		ids = append(ids, id)
		in.CheckKept(len(ids))
	}
	if ids == nil {
		in.Fail(0, errNoNodes)
	}
	return ids
}
