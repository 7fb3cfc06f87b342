// Package scan reads a stream of text by lines, by bytes or as JSON.
package scan

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/gravlink/gravlink/internal/diag"
)

const (
	// BufferBytes is how much is read at a time.
	BufferBytes = 64 << 10
	// MaxBytes limits a line, a row over several lines, and a value.
	MaxBytes = 16 << 20
	// MaxNesting limits the depth of brackets and elements.
	MaxNesting = 200
	// Fence is what Markdown puts around pasted text.
	Fence = "```"
)

// The faults that several formats share.
var (
	ErrOpenQuote = errors.New("a quote opens here and is never closed")
	ErrTooLong   = fmt.Errorf("a line or value is longer than the limit of %d MiB", MaxBytes>>20)
	ErrTooDeep   = fmt.Errorf("the nesting is deeper than the limit of %d", MaxNesting)
)

// A Source is a window on a stream of valid UTF-8. The strings that it returns
// are parts of its buffers, so one that is kept for long should be cloned.
type Source struct {
	*diag.Log
	Text    string // read from the stream, and not consumed yet
	Line    int    // the lines that were consumed
	LineEnd string // of the last line; empty if the text ends there

	r       io.Reader // nil at its end
	decoded bool      // a decoder leaves U+FFFD where bytes were invalid
	buf     []byte
	partial []byte // a character that is not complete yet
}

// New returns a Source for r. If r decodes another encoding, decoded must be set.
func New(r io.Reader, decoded bool, log *diag.Log) *Source {
	return &Source{Log: log, r: r, decoded: decoded}
}

// Of returns a Source for some text, with a Log of its own.
func Of(text string) *Source { return &Source{Log: new(diag.Log), Text: text} }

// Fill adds to Text, and reports whether there may be more.
func (s *Source) Fill() bool {
	s.buf = nil
	return s.Refill()
}

// Refill is Fill into the last buffer, for a caller that has kept no string since that was filled.
func (s *Source) Refill() bool {
	if s.r == nil || s.Failed() {
		return false
	}
	if size := max(BufferBytes, 2*len(s.Text)); len(s.buf) < size {
		s.buf = make([]byte, size)
	}
	old := copy(s.buf, s.Text)
	filled := old + copy(s.buf[old:], s.partial)
	var err error
	for n := 0; filled < len(s.buf) && err == nil; filled += n {
		n, err = s.r.Read(s.buf[filled:])
	}
	end := filled
	for i := filled - 1; err == nil && i > filled-utf8.UTFMax; i-- {
		if !utf8.FullRune(s.buf[i:filled]) {
			end = i
		}
	}
	s.Text, s.partial = unsafe.String(&s.buf[0], end), append(s.partial[:0], s.buf[end:filled]...)
	if err != nil {
		s.r = nil
		s.Fail(0, ReadError(err))
	}
	s.validate(old)
	return true
}

// ReadError describes an error of the stream, and is nil at its end.
func ReadError(err error) error {
	if err == nil || err == io.EOF {
		return nil
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is truncated: %w", err)
	}
	return fmt.Errorf("cannot read the file: %w", err)
}

// validate checks Text from an index on.
func (s *Source) validate(from int) {
	text, _, hasNUL := strings.Cut(s.Text[from:], "\x00")
	if !utf8.ValidString(text) || s.decoded && strings.Contains(text, "\ufffd") {
		for i, r := range text {
			if r == utf8.RuneError && (s.decoded || !strings.HasPrefix(text[i:], "\ufffd")) {
				s.Ask(s.LineAt(from+i), "the text is not valid in its encoding (UTF-8 unless set)",
					diag.Use("Encoding", "windows-1252", "if it is from Western European Windows, or name another"))
				return
			}
		}
	} else if hasNUL {
		s.Ask(s.LineAt(from+len(text)), "found a NUL byte; the file is binary, damaged, or UTF-16 without its mark",
			diag.Use("Encoding", "utf-16le", "for that"))
	}
}

// LineAt returns the line of an index into Text.
func (s *Source) LineAt(i int) int {
	text := s.Text[:i]
	return s.Line + 1 + strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// Peek returns up to n bytes without consuming them.
func (s *Source) Peek(n int) string {
	for len(s.Text) < n && s.Fill() {
	}
	return s.Text[:min(len(s.Text), n)]
}

// PeekLine returns the next line without consuming it. LF, CRLF and CR all end a line.
func (s *Source) PeekLine() (line string, ok bool) {
	n := lineLength(s.Text)
	for n+1 >= len(s.Text) && n <= MaxBytes && s.Fill() {
		n += lineLength(s.Text[n:])
	}
	if n > MaxBytes {
		s.Fail(s.Line+1, ErrTooLong)
	}
	if s.LineEnd = s.Text[n:min(n+2, len(s.Text))]; len(s.LineEnd) == 2 && s.LineEnd != "\r\n" {
		s.LineEnd = s.LineEnd[:1]
	}
	return s.Text[:n], s.Text != "" && !s.Failed()
}

func lineLength(text string) (n int) {
	for n < len(text) && (text[n] > '\r' || text[n] != '\n' && text[n] != '\r') { // one test for most bytes
		n++
	}
	return n
}

// NextLine is PeekLine that consumes the line.
func (s *Source) NextLine() (line string, ok bool) {
	if line, ok = s.PeekLine(); ok {
		s.Text = s.Text[len(line)+len(s.LineEnd):]
		s.Line++
	}
	return line, ok
}

// NextByte consumes one byte. At the end it returns NUL, which text never has.
func (s *Source) NextByte() byte {
	next := s.Peek(2)
	if next == "" || s.Failed() {
		return 0
	}
	if next[0] == '\n' || next[0] == '\r' && next != "\r\n" {
		s.Line++
	}
	s.Text = s.Text[1:]
	return next[0]
}

// HasCommentMark reports whether text starts with # or %.
func HasCommentMark(text string) bool { return text != "" && (text[0] == '#' || text[0] == '%') }

// IsComment is HasCommentMark for a mark that a blank follows, and so is no part of a name.
func IsComment(text string) bool {
	if !HasCommentMark(text) {
		return false
	}
	rest := strings.TrimLeft(text, text[:1])
	return rest == "" || rest[0] == ' ' || rest[0] == '\t'
}

// Attribute returns the value of an XML attribute by its local name.
func Attribute(all []xml.Attr, name string) string {
	if i := slices.IndexFunc(all, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return all[i].Value
	}
	return ""
}
