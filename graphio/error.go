package graphio

import (
	"fmt"
	"strconv"
	"unicode/utf8"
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
