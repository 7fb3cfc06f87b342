// Package diag collects what goes wrong, or is assumed, while a file is read.
package diag

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Setting is a value for one of the reader's options.
type Setting struct {
	Option string // the field's name, such as "Columns"
	Value  string // with commas between columns; empty if the value is for the user to choose
}

// A Fix is a setting that settles a doubt.
type Fix struct {
	Setting
	When string // the case or purpose that it is for; may be empty
}

// Use returns the Fix that sets an option.
func Use(option, value, when string) Fix { return Fix{Setting{option, value}, when} }

// A Doubt is something that the reader assumed.
type Doubt struct {
	Line  int // from 1, or 0 if it has no one line
	Text  string
	Fixes []Fix
}

// A Fault is the reason that a file cannot be read.
type Fault struct {
	Line         int
	Err          error
	Fixes        []Fix
	Part         string // the file of a folder, if no line shows it
	AboutColumns bool   // the message should list them
}

// A Log keeps the first fault and every notice. After a fault the input
// appears to end, as with bufio.Scanner, so a parser has no errors to pass on
// and whatever it makes of the rest is discarded.
type Log struct {
	Fault   *Fault
	Notices []Doubt
	Bytes   int64 // read so far, as they are stored
}

// Failed reports whether there is a fault.
func (l *Log) Failed() bool { return l.Fault != nil }

// Fail records err, unless it is nil or there is a fault already.
func (l *Log) Fail(line int, err error, fixes ...Fix) {
	if l.Fault == nil && err != nil {
		l.Fault = &Fault{Line: line, Err: err, Fixes: fixes}
	}
}

// Failf is Fail with a formatted cause.
func (l *Log) Failf(line int, format string, args ...any) { l.Fail(line, fmt.Errorf(format, args...)) }

// Ask fails with a doubt that only the file's owner can settle.
func (l *Log) Ask(line int, doubt string, fixes ...Fix) { l.Fail(line, errors.New(doubt), fixes...) }

// AskAboutColumns is Ask for a message that lists the columns.
func (l *Log) AskAboutColumns(line int, doubt string, fixes ...Fix) {
	if l.Fault == nil {
		l.Fault = &Fault{Line: line, Err: errors.New(doubt), Fixes: fixes, AboutColumns: true}
	}
}

// Assume adds a notice with the options that would decide otherwise.
func (l *Log) Assume(line int, text string, fixes ...Fix) {
	l.Notices = append(l.Notices, Doubt{line, text, fixes})
}

// Notef adds a notice.
func (l *Log) Notef(line int, format string, args ...any) {
	l.Assume(line, fmt.Sprintf(format, args...))
}

// CheckKept limits the rows that stay in memory even if they are all alike,
// which a small compressed file could otherwise hold in any number.
func (l *Log) CheckKept(rows int) {
	const free, perByte = 10_000_000, 4
	if int64(rows) > free+perByte*l.Bytes {
		l.Failf(0, "the file has more rows to keep than the limit of %d plus %d for each of its bytes", free, perByte)
	}
}

// Count returns a number with its noun, as in "2 links".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Excerpt quotes the start of some input, safely for a terminal.
func Excerpt(text string) string {
	n, more := len(text), ""
	if n > 60 {
		for n, more = 60, "…"; n > 0 && !utf8.RuneStart(text[n]); {
			n--
		}
	}
	return strconv.Quote(text[:n] + more)
}

// Escape spells out the characters that would move the cursor, recolour a
// terminal or reorder a line.
func Escape(s string) string {
	var b strings.Builder
	for _, r := range s {
		reorders := r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if reorders || unicode.IsControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// IsNil also finds a nil pointer inside the interface.
func IsNil(stream any) bool {
	v := reflect.ValueOf(stream)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// Percent never rounds a share to none or all.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "<0.1%"
	case share > 0.999 && share < 1:
		return ">99.9%"
	case share > 0 && share < 0.01, share > 0.9905 && share < 1:
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
