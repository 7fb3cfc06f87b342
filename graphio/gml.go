package graphio

import (
	"bytes"
	"html"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// GML is a list of keys and values, where a value is a number, a string or
// another list in brackets. Gephi also writes bare words as values.

type gmlKind int

const (
	gmlEnd gmlKind = iota
	gmlOpen
	gmlClose
	gmlWord
	gmlString
)

type gmlReader struct {
	declaredGraph
	gephi bool // its ids may hold blanks and have no quotes

	text      []byte // of the last token
	tokenLine int
}

func readGML(in *input) (*gravlink.Graph, error) {
	p := &gmlReader{declaredGraph: declaredGraph{input: in, labelFirst: true}}
	graphs := 0
	err := p.list(0, func(key string, kind gmlKind) error {
		if key != "graph" || kind != gmlOpen {
			return p.skip(kind, 1)
		}
		if graphs++; graphs > 1 {
			return p.skip(kind, 1)
		}
		return p.list(1, p.graphEntry)
	})
	switch {
	case err != nil:
		return nil, err
	case graphs == 0:
		return nil, errorAt(0, "found no links: GML needs a graph [ … ] list")
	}
	p.noteGraphs(graphs)
	return p.graph()
}

// list reads entries up to the closing bracket, or the end of the file at depth
// 0. It calls entry after the first token of each value.
func (p *gmlReader) list(depth int, entry func(key string, kind gmlKind) error) error {
	opened := p.tokenLine
	if depth > maxNesting {
		return errorAt(opened, "lists are nested deeper than the limit of %d", maxNesting)
	}
	for {
		kind, err := p.token()
		switch {
		case err != nil:
			return err
		case kind == gmlEnd && depth == 0, kind == gmlClose && depth > 0:
			return nil
		case kind == gmlEnd:
			return errorAt(opened, "a list opens here and is never closed; the file looks truncated")
		case kind == gmlWord && depth == 0 && strings.HasPrefix(view(p.text), codeFence):
			continue
		case kind != gmlWord || isNumber(view(p.text)):
			return errorAt(p.tokenLine, "expected a GML key, found %s", excerpt(p.text))
		}
		key, line := strings.ToLower(string(p.text)), p.tokenLine
		if kind, err = p.token(); err != nil {
			return err
		}
		if kind == gmlEnd {
			return errorAt(line, "the key %s has no value; the file looks truncated", excerpt(key))
		} else if kind == gmlClose {
			return errorAt(line, "the key %s has no value", excerpt(key))
		}
		if err := entry(key, kind); err != nil {
			return err
		}
	}
}

func (p *gmlReader) skip(kind gmlKind, depth int) error {
	if kind != gmlOpen {
		return nil
	}
	return p.list(depth, func(_ string, kind gmlKind) error { return p.skip(kind, depth+1) })
}

func (p *gmlReader) graphEntry(key string, kind gmlKind) error {
	line := p.tokenLine
	switch {
	case key == "creator" && kind == gmlString:
		p.gephi = strings.HasPrefix(view(p.text), "Gephi")
	case key == "directed" && kind != gmlOpen:
		p.setDirection(view(p.text))
	case key == "node" && kind == gmlOpen:
		fields, err := p.record()
		if err != nil {
			return err
		}
		i, err := p.declare(valueOf(fields, "id"), line)
		for j := 0; j < len(fields) && err == nil; j++ {
			p.describeNode(i, fields[j].key, fields[j].value)
		}
		return err
	case key == "edge" && kind == gmlOpen:
		fields, err := p.record()
		if err != nil {
			return err
		}
		link := edge{source: valueOf(fields, "source"), target: valueOf(fields, "target"), directed: direction(valueOf(fields, "directed")), line: line}
		for _, f := range fields {
			p.describeEdge(&link, f.key, f.value)
		}
		return p.link(link)
	}
	return p.skip(kind, 2)
}

// record reads a node or an edge, and returns its plain values.
func (p *gmlReader) record() (fields []field, err error) {
	err = p.list(2, func(key string, kind gmlKind) error {
		isID := key == "id" || key == "source" || key == "target"
		switch {
		case kind == gmlOpen && (key == "node" || key == "edge"):
			return errorAt(p.tokenLine, "a %s list opens inside another; a ] is missing above", key)
		case kind == gmlOpen:
			return p.skip(kind, 3)
		case isID && valueOf(fields, key) != "":
			return errorAt(p.tokenLine, "the key %q is given twice in one list", key)
		case len(fields) == maxColumns:
			return errorAt(p.tokenLine, "a list has more than the limit of %d values", maxColumns)
		}
		value := string(p.text)
		if kind == gmlString {
			value = strings.TrimSpace(unescapeEntities(value))
		} else if isID {
			value = p.finishID(value)
		}
		fields = append(fields, field{key, value})
		return nil
	})
	return fields, err
}

// finishID reads the rest of an id without quotes, which Gephi runs to the end of the line.
func (p *gmlReader) finishID(word string) string {
	if next := p.peek(1); len(next) == 1 && next[0] == ' ' && (p.gephi || !isNumber(word)) {
		ahead := p.peek(1024)
		rest := ahead[:max(0, bytes.IndexAny(ahead, "\r\n"))]
		if key, _ := cutWord(rest); !bytes.ContainsAny(rest, `"[]`) && !listed(" id source target label name value weight ", view(key)) {
			p.pos += len(rest)
			word = strings.TrimSpace(word + view(rest))
		}
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	return word
}

func (p *gmlReader) token() (gmlKind, error) {
	c := p.nextByte()
	for inComment := false; c != 0 && (c <= ' ' || c == '#' || inComment); c = p.nextByte() {
		inComment = c == '#' || inComment && c != '\n' && c != '\r'
	}
	p.text, p.tokenLine = append(p.text[:0], c), p.line+1
	switch c {
	case 0:
		return gmlEnd, nil
	case '[':
		return gmlOpen, nil
	case ']':
		return gmlClose, nil
	case '"':
		for p.text = p.text[:0]; len(p.text) <= maxLineBytes; p.text = append(p.text, c) {
			if c = p.nextByte(); c == '"' {
				return gmlString, nil
			} else if c == 0 {
				return 0, &Error{Line: p.tokenLine, Err: errOpenQuote}
			}
		}
	}
	for len(p.text) <= maxLineBytes {
		if next := p.peek(1); len(next) == 0 || next[0] <= ' ' || next[0] == '[' || next[0] == ']' || next[0] == '"' {
			return gmlWord, nil
		}
		p.text = append(p.text, p.nextByte())
	}
	return 0, errorAt(p.tokenLine, "a value is longer than the limit of %d MiB", maxLineBytes>>20)
}

// unescapeEntities expands only complete entities, so that "A&M" and the
// "&copy=1" of a URL stay as they are.
func unescapeEntities(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	parts := strings.Split(s, "&")
	for i := 1; i < len(parts); i++ {
		name, rest, closed := strings.Cut(parts[i], ";")
		parts[i] = "&" + parts[i]
		if text := html.UnescapeString("&" + name + ";"); closed && (text == ";" || !strings.HasSuffix(text, ";")) {
			parts[i] = text + rest
		}
	}
	return strings.Join(parts, "")
}
