package graphio

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"
)

var (
	errBadText = errors.New("the text is not valid in its encoding (UTF-8 unless set)")
	errNUL     = errors.New("found a NUL byte; the file is binary, damaged, or UTF-16 without its mark")
)

// A source is a window on a stream of valid UTF-8. The stream simply ends at a
// fault, so parsers have no read errors to pass on; ask fault afterwards.
type source struct {
	r          io.Reader
	buf        []byte
	pos, end   int // buf[pos:end] is valid and unread
	filled     int // buf[end:filled] is a character that is not complete yet
	line       int // lines that were consumed
	terminator string
	decoded    bool // a decoder leaves U+FFFD where bytes were invalid
	err        error
}

func newSource(r io.Reader) *source { return &source{r: r, buf: make([]byte, bufferBytes)} }

// sourceOf reads text that follows the given line, without changing it.
func sourceOf(text []byte, line int) *source {
	return &source{buf: text, end: len(text), line: line, err: io.EOF}
}

func (s *source) unread() []byte { return s.buf[s.pos:s.end] }

// fill reads more text, and reports whether there may be any. It invalidates
// the slices that were handed out.
func (s *source) fill() bool {
	if s.err != nil {
		return false
	}
	s.filled = copy(s.buf, s.buf[s.pos:s.filled])
	s.pos, s.end = 0, s.end-s.pos
	if s.filled > len(s.buf)/2 {
		s.buf = append(s.buf, make([]byte, len(s.buf))...)
	}
	for s.filled < len(s.buf) && s.err == nil {
		var n int
		n, s.err = s.r.Read(s.buf[s.filled:])
		s.filled += n
	}
	s.validate()
	return true
}

// validate moves end over the new text, up to the first fault.
func (s *source) validate() {
	text := s.buf[s.end:s.filled]
	if s.err != io.EOF {
		for i := max(0, len(text)-utf8.UTFMax+1); i < len(text); i++ {
			if !utf8.FullRune(text[i:]) {
				text = text[:i]
			}
		}
	}
	if s.decoded || !utf8.Valid(text) {
		for i := 0; i < len(text); {
			r, size := utf8.DecodeRune(text[i:])
			if r == utf8.RuneError && (size == 1 || s.decoded) {
				text, s.err = text[:i], errBadText
			}
			i += size
		}
	}
	if i := bytes.IndexByte(text, 0); i >= 0 {
		text, s.err = text[:i], errNUL
	}
	s.end += len(text)
}

// fault returns the reason that the text broke off, if it did.
func (s *source) fault() error {
	switch s.err {
	case nil, io.EOF:
		return nil
	case errBadText, errNUL:
		fixes := []Fix{fix("Encoding", "windows-1252", "if it is from Western European Windows, or name another")}
		if s.err == errNUL {
			fixes = []Fix{fix("Encoding", "utf-16le", "for that")}
		}
		return &Error{Line: s.line + countLineEnds(s.unread()) + 1, Err: s.err, Fixes: fixes}
	}
	return describeReadError(s.err)
}

func countLineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// peek returns up to n unread bytes.
func (s *source) peek(n int) []byte {
	for s.end-s.pos < n && s.fill() {
	}
	return s.buf[s.pos:min(s.end, s.pos+n)]
}

// peekLine returns the next line, which is valid until the source reads on.
// LF, CRLF and CR all end a line.
func (s *source) peekLine() (line []byte, ok bool) {
	for n := 0; ; {
		text := s.unread()
		for n < len(text) && text[n] != '\n' && text[n] != '\r' {
			n++
		}
		if n > maxLineBytes {
			s.err = errorAt(s.line+1, "the line is longer than the limit of %d MiB", maxLineBytes>>20)
			return nil, false
		}
		if n+1 >= len(text) && s.fill() {
			continue
		}
		switch {
		case n == len(text):
			s.terminator = ""
			return text, n > 0 && s.err == io.EOF
		case text[n] == '\n':
			s.terminator = "\n"
		case n+1 < len(text) && text[n+1] == '\n':
			s.terminator = "\r\n"
		default:
			s.terminator = "\r"
		}
		return text[:n], true
	}
}

// nextLine is peekLine that consumes the line.
func (s *source) nextLine() (line []byte, ok bool) {
	if line, ok = s.peekLine(); ok {
		s.pos += len(line) + len(s.terminator)
		s.line++
	}
	return line, ok
}

// nextByte consumes one byte. At the end it returns NUL, which text never has.
func (s *source) nextByte() byte {
	for s.end-s.pos < 2 && s.fill() {
	}
	if s.pos == s.end {
		return 0
	}
	c := s.buf[s.pos]
	s.pos++
	if c == '\n' || c == '\r' && (s.pos == s.end || s.buf[s.pos] != '\n') {
		s.line++
	}
	return c
}
