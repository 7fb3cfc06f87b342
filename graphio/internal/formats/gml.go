package formats

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// GML is a list of keys and values, where a value is a number, a string or
// another list in brackets. Gephi also writes bare words as values.

// The kind of a token is its bracket, or one of these.
const gmlEnd, gmlWord, gmlString = 0, 'w', '"'

type gmlReader struct {
	*declaredGraph
	src   *scan.Source
	gephi bool // its ids may hold blanks and have no quotes

	kind  byte // of the last token
	text  string
	line  int
	depth int
}

func readGML(src *scan.Source, n *network.Network) {
	p := &gmlReader{declaredGraph: newDeclared(n), src: src}
	p.labelFirst, p.bareIDs, p.direction = true, true, -1
	graphs := 0
	p.list(func(key string) {
		if key == "graph" && p.kind == '[' {
			if graphs++; graphs == 1 {
				p.list(p.graphEntry)
				return
			}
		}
		p.skip(key)
	})
	if graphs == 0 {
		p.Failf(0, "found no links: GML needs a graph [ … ] list")
	}
	p.noteGraphs(graphs)
	p.finish()
}

// list reads entries up to the closing bracket, or the end of the file if it is
// the outermost. It calls entry after the first token of each value.
func (p *gmlReader) list(entry func(key string)) {
	opened, outermost := p.line, p.depth == 0
	if p.depth++; p.depth > scan.MaxNesting {
		p.Fail(opened, scan.ErrTooDeep)
	}
	for p.token(false); p.kind != gmlEnd && (p.kind != ']' || outermost); p.token(false) {
		if outermost && strings.HasPrefix(p.text, scan.Fence) {
			continue
		} else if p.kind != gmlWord || cell.IsNumber(p.text) {
			p.Failf(p.line, "expected a GML key, found %s", diag.Excerpt(p.text))
		}
		key, line := strings.ToLower(p.text), p.line
		if p.token(isID(key)); p.kind == gmlEnd {
			p.Failf(line, "the key %s has no value; the file looks truncated", diag.Excerpt(key))
		} else if p.kind == ']' {
			p.Failf(line, "the key %s has no value", diag.Excerpt(key))
		}
		entry(key)
	}
	if p.depth--; p.kind == gmlEnd && !outermost {
		p.Failf(opened, "a list opens here and is never closed; the file looks truncated")
	}
}

func isID(key string) bool { return key == "id" || key == "source" || key == "target" }

func (p *gmlReader) skip(string) {
	if p.kind == '[' {
		p.list(p.skip)
	}
}

func (p *gmlReader) graphEntry(key string) {
	switch line, opens := p.line, p.kind == '['; {
	case key == "creator" && !opens:
		p.gephi = strings.HasPrefix(p.text, "Gephi")
	case key == "directed" && !opens:
		p.direction = direction(p.text)
	case key == "node" && opens:
		fields := p.record()
		p.addNode(valueOf(fields, "id"), line, fields...)
	case key == "edge" && opens:
		fields := p.record()
		link := edge{source: valueOf(fields, "source"), target: valueOf(fields, "target"), line: line}
		link.directed = direction(valueOf(fields, "directed"))
		p.describeEdge(&link, fields...)
		p.link(link)
	default:
		p.skip(key)
	}
}

// record reads a node or an edge, and returns its plain values.
func (p *gmlReader) record() (fields []field) {
	const maxValues = 1 << 16
	p.list(func(key string) {
		switch {
		case p.kind == '[' && (key == "node" || key == "edge"):
			p.Failf(p.line, "a %s list opens inside another; a ] is missing above", key)
		case p.kind == '[':
			p.skip(key)
		case isID(key) && valueOf(fields, key) != "":
			p.Failf(p.line, "the key %q is given twice in one list", key)
		case len(fields) == maxValues:
			p.Failf(p.line, "a list has more than the limit of %d values", maxValues)
		case p.kind == gmlString:
			fields = append(fields, field{key, strings.TrimSpace(unescapeEntities(p.text))})
		case isID(key):
			fields = append(fields, field{key, p.finishID(p.text)})
		default:
			fields = append(fields, field{key, p.text})
		}
	})
	return fields
}

// finishID reads the rest of an id without quotes, which Gephi runs to the end of the line.
func (p *gmlReader) finishID(word string) string {
	if p.src.Peek(1) == " " && (p.gephi || !cell.IsNumber(word)) {
		ahead := p.src.Peek(1024)
		rest := ahead[:max(0, strings.IndexAny(ahead, "\r\n"))]
		key, _ := cutWord(rest)
		if !strings.ContainsAny(rest, `"[]`) && !isID(key) && !cell.IsOneOf(key, "label", "name", "value", "weight") {
			word, p.src.Text = strings.TrimSpace(word+rest), p.src.Text[len(rest):]
		}
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	return word
}

// token reads the next token. Where an id is due, # starts a hashtag and no comment.
func (p *gmlReader) token(isID bool) {
	src := p.src
	for next := src.Peek(2); next != "" && !p.Failed(); next = src.Peek(2) {
		if next[0] <= ' ' {
			src.NextByte()
		} else if next[0] == '#' && (!isID || scan.IsComment(next)) {
			src.NextLine()
		} else {
			break
		}
	}
	p.kind, p.text, p.line = gmlEnd, src.Peek(1), src.Line+1
	switch {
	case p.text == "" || p.Failed():
	case p.text == "[" || p.text == "]":
		p.kind = src.NextByte()
	case p.text == `"`:
		p.kind, p.text = src.NextByte(), p.until(`"`)
		if src.NextByte() == 0 {
			p.Fail(p.line, scan.ErrOpenQuote)
		}
	default:
		p.kind, p.text = gmlWord, p.until(" \t\r\n[]\"")
	}
}

// until consumes the text before the first of some characters.
func (p *gmlReader) until(characters string) string {
	src := p.src
	for !strings.ContainsAny(src.Text, characters) && len(src.Text) <= scan.MaxBytes && src.Fill() {
	}
	text := src.Text
	if n := strings.IndexAny(text, characters); n >= 0 {
		text = text[:n]
	}
	if len(text) > scan.MaxBytes {
		p.Fail(p.line, scan.ErrTooLong)
	}
	src.Line = src.LineAt(len(text)) - 1
	src.Text = src.Text[len(text):]
	return text
}

var entity = regexp.MustCompile(`&#?\w+;`)

// unescapeEntities expands only complete entities, so that "A&M" and the "&copy=1" of a URL stay as they are.
func unescapeEntities(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return entity.ReplaceAllStringFunc(s, func(name string) string {
		if text := html.UnescapeString(name); text == ";" || !strings.HasSuffix(text, ";") {
			return text
		}
		return name
	})
}
