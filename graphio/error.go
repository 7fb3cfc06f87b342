package graphio

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gravlink/gravlink"
)

// An Error is a fault in the input, or a doubt that only its owner can settle.
type Error struct {
	File    string   // Options.Name or the path; may be empty
	Line    int      // from 1, or 0 if the fault has no one line; in a workbook or Parquet, the row
	Err     error    // the cause
	Columns []Column // to choose from, if the doubt is about columns
	Fixes   []Fix    // options that settle it, any one of them

	wording
}

func (e *Error) Error() string {
	text := e.place(e.Line) + fmt.Sprint(e.Err) + showColumns(e.Columns) + e.advice(e.Fixes)
	if e.File != "" {
		text = escapeControls(e.File) + ": " + text
	}
	return text
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// A Setting is a value for one field of [Options].
type Setting struct {
	Option string // the field's name, such as "Columns"
	Value  string // with commas between columns; empty if the value is for the user to choose
}

// A Fix is a setting that settles a doubt.
type Fix struct {
	Setting
	When string // the case or purpose that it is for; may be empty
}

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
		return w.spelling(Setting{option, value})
	} else if value == "" {
		return "Options." + option
	}
	return "Options." + option + " = " + value
}

func (w wording) advice(fixes []Fix) string {
	var text string
	for i, f := range fixes {
		if i == 0 {
			text += "; use "
		} else {
			text += ", or "
		}
		text += strings.TrimSpace(w.spell(f.Option, f.Value) + " " + f.When)
	}
	return text
}

func showColumns(columns []Column) string {
	const shown = 30
	var parts []string
	for i, c := range columns[:min(len(columns), shown)] {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%d %.40s", i+1, escapeControls(c.Name)))+" ("+excerpt(c.Example)+")")
	}
	if len(columns) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(columns)-shown))
	} else if parts == nil {
		return ""
	}
	return "; the columns are " + strings.Join(parts, ", ")
}

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

func ask(line int, doubt string, fixes ...Fix) *Error {
	return &Error{Line: line, Err: errors.New(doubt), Fixes: fixes}
}

func fix(option, value, when string) Fix { return Fix{Setting{option, value}, when} }

func errNil(what string) error { return fmt.Errorf("%w: the %s is nil", gravlink.ErrArgument, what) }

// isNil also finds a nil pointer inside the interface.
func isNil(stream any) bool {
	v := reflect.ValueOf(stream)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// excerpt quotes the start of some input, safely for a terminal.
func excerpt[T string | []byte](text T) string {
	n, more := len(text), ""
	if n > 60 {
		for n, more = 60, "…"; n > 0 && !utf8.RuneStart(text[n]); {
			n--
		}
	}
	return strconv.Quote(strings.ReplaceAll(string(text[:n]), string(cellBreak), ",") + more)
}
