package graphio

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/diag"
)

// An Error is a fault in the input, or a doubt that only its owner can settle.
type Error struct {
	File    string   // Options.Name or the path, or that of a folder's part; may be empty
	Line    int      // from 1, or 0 if the fault has no one line; in a workbook or Parquet, the row
	Err     error    // the cause
	Columns []Column // to choose from, if the doubt is about columns
	Fixes   []Fix    // options that settle it, any one of them

	wording
}

func (e *Error) Error() string {
	var columns []string
	for i, c := range e.Columns {
		title := strings.TrimSpace(fmt.Sprintf("%d %.40s", i+1, diag.Escape(c.Name)))
		columns = append(columns, title+" ("+diag.Excerpt(c.Example)+")")
	}
	shown := listOf("; the columns are ", shorten(columns, 30), "")
	return inFile(e.File, e.place(e.Line)+fmt.Sprint(e.Err)+shown+e.advice(e.Fixes))
}

// fault returns the Error for a line of the file, or of one of a folder's parts.
func (r Report) fault(line int, err error, fixes ...Fix) *Error {
	part, line := r.Locate(line)
	return &Error{File: cmp.Or(part, r.File), Line: line, Err: err, Fixes: fixes, wording: r.wording}
}

func inFile(file, text string) string {
	if file == "" {
		return text
	}
	return diag.Escape(file) + ": " + text
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// A Setting is a value for one field of [Options]. Option is the field's name,
// such as "Columns". Value has commas between columns, and is empty if it is for the user to choose.
type Setting = diag.Setting

// A Fix is a [Setting] that settles a doubt. Its When, which may be empty, is the case or purpose that it is for.
type Fix = diag.Fix

// wording is how the messages about one file name places and options.
type wording struct {
	spelling func(Setting) string
	inRows   bool
}

func (w wording) place(line int) string {
	if line <= 0 {
		return ""
	} else if w.inRows {
		return fmt.Sprintf("row %d: ", line)
	}
	return fmt.Sprintf("line %d: ", line)
}

func (w wording) spell(option, value string) string {
	if w.spelling != nil {
		return w.spelling(Setting{Option: option, Value: value})
	} else if value == "" {
		return "Options." + option
	}
	return "Options." + option + " = " + value
}

func (w wording) advice(fixes []Fix) (text string) {
	before := "; use "
	for _, f := range fixes {
		text += before + strings.TrimSpace(w.spell(f.Option, f.Value)+" "+f.When)
		before = ", or "
	}
	return text
}

func errNil(what string) error { return fmt.Errorf("%w: the %s is nil", gravlink.ErrArgument, what) }
