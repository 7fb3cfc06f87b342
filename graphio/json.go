package graphio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// A jsonReader decodes one node, link or record at a time.
type jsonReader struct {
	*json.Decoder
	src               *source
	inString, escaped bool
	wordBytes         int // of a NaN or Infinity so far
	since             int // bytes given to the decoder for the current value
}

func newJSONReader(src *source) *jsonReader {
	j := &jsonReader{src: src}
	j.Decoder = json.NewDecoder(j)
	j.UseNumber()
	return j
}

// Read gives the decoder at most a line, so that the source's line is the decoder's too.
func (j *jsonReader) Read(p []byte) (int, error) {
	if j.since > maxLineBytes {
		return 0, fmt.Errorf("a value is longer than the limit of %d MiB", maxLineBytes>>20)
	}
	text := j.src.peek(min(len(p), 4096))
	if len(text) == 0 {
		return 0, io.EOF
	} else if text[0] == '\n' {
		j.src.line++
	}
	if i := bytes.IndexByte(text[1:], '\n'); i >= 0 {
		text = text[:i+1]
	}
	if !j.inString && startsWithAny(view(bytes.TrimSpace(text)), codeFence, "//", "# ") {
		j.src.pos += len(text)
		return copy(p, " "), nil
	}
	j.src.pos, j.since = j.src.pos+len(text), j.since+len(text)
	n := copy(p, text)
	j.blankNonFinite(p[:n])
	return n, nil
}

// blankNonFinite turns the NaN and Infinity that Python writes, which are not JSON, into empty strings.
func (j *jsonReader) blankNonFinite(text []byte) {
	for i, c := range text {
		switch {
		case j.inString:
			j.inString, j.escaped = c != '"' || j.escaped, c == '\\' && !j.escaped
		case c == 'N' || c == 'I' || j.wordBytes > 0 && c >= 'a' && c <= 'z':
			text[i] = `"" `[min(j.wordBytes, 2)]
			j.wordBytes++
		default:
			j.inString, j.wordBytes = c == '"', 0
		}
	}
}

func (j *jsonReader) locate(err error) error {
	if _, located := err.(*Error); located || err == nil {
		return err
	} else if err == io.EOF || err == io.ErrUnexpectedEOF {
		return errorAt(j.src.line+1, "the JSON ends before its brackets are closed; the file looks truncated")
	}
	return errorAt(j.src.line+1, "malformed JSON: %s", escapeControls(err.Error()))
}

func (j *jsonReader) token() (json.Token, error) {
	j.since = 0
	token, err := j.Token()
	return token, j.locate(err)
}

// members calls visit for each member of the object or array that open starts,
// with its key if it has one. Visit must read the value.
func (j *jsonReader) members(open json.Token, depth int, visit func(key string) error) error {
	if _, ok := open.(json.Delim); !ok {
		return nil
	} else if depth > maxNesting {
		return errorAt(j.src.line+1, "values are nested deeper than the limit of %d", maxNesting)
	}
	for j.More() {
		var key json.Token
		var err error
		if open == json.Delim('{') {
			key, err = j.token()
		}
		if name, _ := key.(string); err == nil {
			err = visit(name)
		}
		if err != nil {
			return err
		}
	}
	_, err := j.token()
	return err
}

// each is members for the next value.
func (j *jsonReader) each(depth int, visit func(key string) error) error {
	open, err := j.token()
	if err != nil {
		return err
	}
	return j.members(open, depth, visit)
}

func (j *jsonReader) skip(depth int) error {
	return j.each(depth, func(string) error { return j.skip(depth + 1) })
}

// A field is a member of a node, link or record. An array's have no key.
type field struct{ key, value string }

// fields reads the rest of an object or array. The members of an object
// under one of the nested keys count as the outer one's.
func (j *jsonReader) fields(open json.Token, depth int, nested ...string) (all []field, err error) {
	if _, ok := open.(json.Delim); !ok {
		return nil, errorAt(j.src.line+1, "expected a JSON object or array, found %s", excerpt(fmt.Sprint(open)))
	}
	size := 0
	err = j.members(open, depth, func(key string) error {
		token, err := j.token()
		value := fmt.Sprint(token)
		if _, opens := token.(json.Delim); opens {
			var inner []field
			if inner, err = j.fields(token, depth+1); token == json.Delim('{') && slices.Contains(nested, key) {
				all = append(all, inner...)
				return err
			}
			parts := make([]string, len(inner)) // a tuple may name a node
			for i, f := range inner {
				parts[i] = f.value
			}
			value = "(" + strings.Join(parts, ", ") + ")"
		} else if token == nil {
			value = ""
		}
		if size += 32 + len(key) + len(value); size > maxLineBytes {
			return errorAt(j.src.line+1, "a value is longer than the limit of %d MiB", maxLineBytes>>20)
		}
		all = append(all, field{key, value})
		return err
	})
	return all, err
}

func valueOf(fields []field, keys ...string) string {
	for _, key := range keys {
		if i := slices.IndexFunc(fields, func(f field) bool { return f.key == key }); i >= 0 {
			return fields[i].value
		}
	}
	return ""
}

// A jsonGraph is NetworkX's node-link or adjacency data, or Cytoscape's elements.
type jsonGraph struct {
	*jsonReader
	declaredGraph
	listed []int32 // the nodes in order, which the adjacency lists follow
	byName bool    // some node has a name in place of an id
}

func readJSON(in *input) (*gravlink.Graph, error) {
	p := &jsonGraph{jsonReader: newJSONReader(in.source), declaredGraph: declaredGraph{input: in}}
	if err := p.readPart(0, true); err != nil {
		return nil, err
	}
	if _, err := p.Token(); err != io.EOF {
		return nil, errorAt(in.line+1, "more text follows the JSON")
	}
	if len(p.nodes) == 0 {
		return nil, errors.New("found no network in this JSON; it needs nodes and links or edges, Cytoscape's elements, or a record for each link")
	}
	if p.listed == nil { // only links were given
		for i := range p.nodes {
			p.nodes[i].declared = true
		}
	}
	return p.graph()
}

// readPart reads an object of nodes and links, or an array of elements that may be either.
func (p *jsonGraph) readPart(depth int, ofElements bool) error {
	return p.each(depth, func(key string) error {
		switch key {
		case "":
			if ofElements {
				return p.readElement(depth+1, "", "")
			}
		case "elements", "graph":
			return p.readPart(depth+1, key == "elements")
		case "nodes", "links", "edges":
			return p.each(depth+1, func(id string) error { return p.readElement(depth+2, key, id) })
		case "adjacency":
			i := -1
			return p.each(depth+1, func(string) error {
				if i++; i >= len(p.listed) {
					return errorAt(p.line+1, "the adjacency lists must follow the nodes, and be as many")
				}
				return p.each(depth+2, func(string) error { return p.readElement(depth+3, key, p.nodes[p.listed[i]].id) })
			})
		case "directed":
			token, err := p.token()
			p.setDirection(fmt.Sprint(token))
			return err
		}
		return p.skip(depth + 1)
	})
}

// readElement reads a member of the named list. The id is a node's key, or the owner of an adjacency list.
func (p *jsonGraph) readElement(depth int, list, id string) error {
	open, err := p.token()
	line, fields := p.line+1, []field{{"id", fmt.Sprint(open)}}
	if _, opens := open.(json.Delim); err == nil && (opens || list != "nodes") {
		fields, err = p.fields(open, depth, "data", "attributes")
	}
	if err != nil {
		return err
	}
	link := edge{source: valueOf(fields, "source", "from"), target: valueOf(fields, "target", "to"), line: line}
	switch {
	case list == "nodes", list == "" && link.target == "":
		node, err := p.declare(cmp.Or(valueOf(fields, "id", "key"), id, p.nameOrPosition(fields)), line)
		for i := 0; i < len(fields) && err == nil; i++ {
			p.describeNode(node, fields[i].key, fields[i].value)
		}
		p.listed = append(p.listed, node)
		return err
	case list == "adjacency":
		if link.source, link.target = id, valueOf(fields, "id"); p.undirected && link.target < link.source {
			return nil // each link is listed from both ends
		}
	case open == json.Delim('[') && len(fields) > 1:
		if link.source, link.target = fields[0].value, fields[1].value; len(fields) == 3 && isNumber(fields[2].value) {
			link.weight = fields[2].value
		}
	}
	for _, f := range fields {
		p.describeEdge(&link, f.key, f.value)
	}
	for _, end := range [...]*string{&link.source, &link.target} {
		if _, known := p.index[*end]; !known && p.byName {
			if i, ok := parseID(*end); ok && i < int64(len(p.listed)) {
				*end = p.nodes[p.listed[i]].id
			}
		}
	}
	return p.link(link)
}

// nameOrPosition stands in for the id that D3's nodes lack. Their links use either.
func (p *jsonGraph) nameOrPosition(fields []field) string {
	name := valueOf(fields, "name")
	if _, taken := p.index[name]; isWord(name) && (!taken || !p.nodes[p.index[name]].declared) {
		p.byName = true
		return name
	}
	return strconv.Itoa(len(p.listed))
}
