package graphio

import (
	"fmt"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/gravlink/gravlink"
)

// An Error is a fault in the input.
type Error struct {
	File string // Options.Name or the path; may be empty
	Line int    // from 1, or 0 if the fault has no one line
	Err  error  // the cause
}

func (e *Error) Error() string {
	text := e.Err.Error()
	if e.Line > 0 {
		text = fmt.Sprintf("line %d: %s", e.Line, text)
	}
	if e.File != "" {
		text = escapeControls(e.File) + ": " + text
	}
	return text
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

func errNil(what string) error { return fmt.Errorf("%w: the %s is nil", gravlink.ErrArgument, what) }

// isNil also finds a nil pointer inside the interface.
func isNil(stream any) bool {
	v := reflect.ValueOf(stream)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// excerpt quotes the start of some input, safely for a terminal.
func excerpt[T string | []byte](text T) string {
	n := 60
	if len(text) <= n {
		return strconv.Quote(string(text))
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return strconv.Quote(string(text[:n]) + "…")
}
