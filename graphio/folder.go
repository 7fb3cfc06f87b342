package graphio

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/diag"
)

// A part is one file of a folder. The lines of all parts are numbered as one run.
type part struct {
	path  string
	after int // the last line of the part before it
}

// Locate returns the part of a folder that has a [NamedPair]'s line, and the line within it. For a file, part is empty.
func (r Report) Locate(line int) (part string, _ int) {
	for _, p := range slices.Backward(r.parts) {
		if line > p.after {
			return p.path, line - p.after
		}
	}
	return "", max(line, 0)
}

func isFolder(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.IsDir()
}

// A folder reads the part files that Spark, Hive and the like write, as one
// table. A subfolder such as day=3 adds a column to the rows of its parts.
type folder struct {
	*input
	root  string
	paths []string // that are still to be read

	first   string      // the first part with anything in it, which sets the following
	format  string      // of its file
	head    layout.Head // of text or a sheet
	columns []string    // its own, even if the file has no names for them
	keys    []string    // of its subfolders

	part   *table.Table
	values []Cell // of the keys that are not its own columns
	cells  []Cell
}

func (in *input) openFolder(root string) {
	f := &folder{input: in, root: root, part: &table.Table{}}
	in.table = table.New(f.next, in.Log)
	in.Fail(0, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case err != nil || path == ".":
		case name == "_temporary":
			return errors.New("the folder has _temporary, so the job that writes it has not finished")
		case name == "_delta_log" || name == ".hoodie":
			return errors.New("this is a Delta or Hudi table, whose parts hold old rows too; export it as Parquet")
		case cell.StartsWith(name, "_", ".") && !strings.Contains(name, "=") && entry.IsDir():
			return fs.SkipDir
		case !cell.StartsWith(name, "_", ".") && !entry.IsDir():
			f.paths = append(f.paths, path)
		}
		return err
	}))
	if in.report.Parts = len(f.paths); !f.nextPart() {
		in.Failf(0, "the folder has no part file with anything in it")
	}
}

func (f *folder) next(row *table.Row) bool {
	own := f.part.Next()
	for own == nil {
		if !f.nextPart() {
			row.Fillers = 0 // those above the last row are counted already
			return false
		}
		own = f.part.Next()
	}
	if *row = *own; f.format == formats.Records {
		f.table.Columns = f.part.Columns
	} else if f.keys != nil && own.Width() > len(f.columns) {
		f.Failf(own.Line, "%s has %d columns where %d are expected", own.Excerpt(), own.Width(), len(f.columns))
	}
	if f.keys != nil {
		f.cells = append(f.cells[:0], make([]Cell, len(f.table.Columns))...)
		copy(f.cells, own.Cells)
		copy(f.cells[len(f.columns):], f.values)
		row.Cells = f.cells
	}
	return true
}

// nextPart moves to the next part that is not empty, and reports whether there is one.
func (f *folder) nextPart() (found bool) {
	for !found && !f.Failed() && len(f.paths) > 0 {
		f.close()
		name := strings.TrimRight(cmp.Or(f.Name, f.root), `/\`) + filepath.FromSlash("/"+f.paths[0]) // it may be a URI
		f.report.parts = append(f.report.parts, part{name, f.part.Lines})
		found, f.paths = f.openPart(f.paths[0]), f.paths[1:]
	}
	if f.Failed() && f.Fault.Line == 0 && len(f.report.parts) > 0 {
		f.Fault.Part = f.report.parts[len(f.report.parts)-1].path
	}
	return found && !f.Failed()
}

func (f *folder) openPart(path string) (hasRows bool) {
	file, err := os.Open(filepath.Join(f.root, path))
	if f.Fail(0, err); err != nil {
		return false
	}
	f.closers = append(f.closers, file)
	before := f.Bytes
	t := f.openFile(file, path, f.part)
	if t == nil {
		f.Failf(0, "a folder must hold the parts of one table, and this is %s", formats.Title(f.report.Format))
		return false
	}
	rows, _ := t.Peek(1)
	isCut := f.Bytes == before && cell.IsOneOf(filepath.Ext(path), ".gz", ".bz2", ".xz", ".zst")
	if len(rows) == 0 && !f.report.inRows && !isCut && !strings.Contains(path, ".parquet") {
		f.report.Format = f.format
		return false
	}
	keys, values := partitionOf(path)
	if f.first == "" {
		f.start(t, path, keys)
	}
	if len(rows) == 0 && t.Columns == nil {
		f.Failf(0, "this part is damaged: it has nothing in it")
	} else if f.report.Format != f.format {
		f.Failf(0, "this part is of another format than %s", diag.Excerpt(f.first))
	} else if !slices.Equal(keys, f.keys) || !f.skipHeader(t, path) {
		f.Failf(0, "this part has other columns than %s", diag.Excerpt(f.first))
	}
	if f.part, f.values = t, nil; keys == nil {
		f.table.Bulk = t.Integers
	}
	for i, key := range keys {
		if !slices.Contains(f.columns, key) {
			f.values = append(f.values, values[i])
		}
	}
	return true
}

// start takes the columns from the first part.
func (f *folder) start(t *table.Table, path string, keys []string) {
	f.head = layout.FindHead(t, f.forLayout())
	f.first, f.format, f.keys, f.columns = path, f.report.Format, keys, f.head.Header
	for i := len(f.columns); f.head.Header == nil && keys != nil && i < f.head.Width(); i++ {
		f.columns = append(f.columns, "_c"+strconv.Itoa(i)) // as Spark names them
	}
	isOwn := func(key string) bool { return slices.Contains(f.columns, key) }
	f.table.Columns = slices.Concat(f.columns, slices.DeleteFunc(slices.Clone(keys), isOwn))
	if f.table.Separator = t.Separator; f.format == formats.Records {
		t.Columns = f.table.Columns
	}
}

// skipHeader moves to the data of a part, and reports whether it has the columns of the first.
func (f *folder) skipHeader(t *table.Table, path string) bool {
	rows, _ := t.Peek(1)
	switch {
	case path == f.first:
		t.Skip(f.head.DataLine())
		return true
	case f.format == formats.Records: // which leave out the keys without a value
		isNew := len(t.Columns) > len(f.table.Columns)
		return !isNew || !rows[0].At(0).IsEmpty() && !rows[0].At(1).IsEmpty()
	case t.Columns != nil:
		return slices.Equal(t.Columns, f.columns)
	case f.head.HeaderRow != nil:
		return f.head.IsHeader(t.Next())
	case len(f.head.Data) == 0:
		return false
	case f.Header == "" && rows[0].String() == f.head.Data[0].String() && cell.IsWord(rows[0].Text(0)):
		f.Ask(rows[0].Line, "two parts start with "+rows[0].Excerpt(),
			diag.Use("Header", "yes", "if that names the columns"), diag.Use("Header", "no", "if it does not"))
	}
	isHeaded := cell.IsWord(rows[0].Text(0)) && cell.IsNumber(f.head.Data[0].Text(0))
	return len(rows[0].Cells) == len(f.head.Data[0].Cells) && !isHeaded
}

// partitionOf returns the keys and values in the folders of a path, such as day=3/part-0.csv.
func partitionOf(path string) (keys []string, values []Cell) {
	folders := strings.Split(path, "/")
	for _, name := range folders[:len(folders)-1] {
		if key, value, ok := strings.Cut(name, "="); ok {
			value = strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__") // a null
			plain, _ := url.PathUnescape(value)
			keys, values = append(keys, key), append(values, Text(cmp.Or(plain, value)))
		}
	}
	return keys, values
}
