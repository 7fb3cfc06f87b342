package graphio

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
)

type graphMLReader struct {
	*input
	decoder *xml.Decoder
	text    xmlText
	nodes   nodeTable
	names   map[int32]string // "name" attributes, which come before labels

	nodeKeys, edgeKeys map[string]string // attribute names by key id
	graphs             int
	nested             bool
}

func readGraphML(in *input) (*gravlink.Graph, error) {
	p := &graphMLReader{input: in, text: xmlText{src: in.source},
		names: map[int32]string{}, nodeKeys: map[string]string{}, edgeKeys: map[string]string{}}
	p.decoder = xml.NewDecoder(&p.text)
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // decoded already
	err := p.children(0, nil, func(e xml.StartElement) error {
		if e.Name.Local != "graphml" {
			return errorAt(in.line+1, "this is %s, not GraphML; export the network as GraphML, GML or CSV", xmlKind(e.Name.Local))
		}
		return p.children(1, nil, p.topElement)
	})
	if err != nil {
		return nil, err
	}
	if p.graphs > 1 {
		in.report.notef("read the first of %d graphs", p.graphs)
	}
	if p.nested {
		in.report.notef("nested graphs were flattened; the nodes that hold them are kept")
	}
	p.chooseLabels()
	return p.nodes.graph(&in.report)
}

func xmlKind(root string) string {
	switch strings.ToLower(root) {
	case "gexf":
		return "GEXF"
	case "html":
		return "a web page (HTML)"
	case "workbook":
		return "an Excel workbook"
	}
	return "XML with the root element " + excerpt(root)
}

// children calls visit for each child of the open element, and adds the
// element's own text to text. Visit must read its child to the end.
func (p *graphMLReader) children(depth int, text *[]byte, visit func(xml.StartElement) error) error {
	if depth > maxNesting {
		return errorAt(p.line+1, "elements are nested deeper than the limit of %d", maxNesting)
	}
	for {
		p.text.tokenBytes = 0
		token, err := p.decoder.Token()
		var syntax *xml.SyntaxError
		switch {
		case err == io.EOF:
			return nil
		case errors.As(err, &syntax) && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
			return errorAt(p.line+1, "the XML ends before its elements are closed; the file looks truncated")
		case syntax != nil:
			return errorAt(p.line+1, "malformed XML: %s", escapeControls(syntax.Msg))
		case err != nil:
			return &Error{Line: p.line + 1, Err: err}
		}
		switch t := token.(type) {
		case xml.StartElement:
			if err := visit(t); err != nil {
				return err
			}
		case xml.CharData:
			if text != nil {
				*text = append(*text, t...)
			}
		case xml.EndElement:
			return nil
		}
	}
}

func (p *graphMLReader) skip(depth int) error {
	return p.children(depth, nil, func(xml.StartElement) error { return p.skip(depth + 1) })
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name && a.Name.Space == "" {
			return a.Value
		}
	}
	return ""
}

func (p *graphMLReader) topElement(e xml.StartElement) error {
	if e.Name.Local == "graph" {
		if p.graphs++; p.graphs > 1 {
			return p.skip(2)
		}
	}
	return p.element(e, 2, noNode)
}

const noNode = -1

// element reads e, whose parent is the given node if it is one.
func (p *graphMLReader) element(e xml.StartElement, depth int, parent int32) (err error) {
	line, node := p.line+1, int32(noNode)
	switch e.Name.Local {
	case "key":
		id, domain := attribute(e, "id"), attribute(e, "for")
		name := strings.ToLower(cmp.Or(attribute(e, "attr.name"), id))
		if domain != "edge" && domain != "graph" {
			p.nodeKeys[id] = name
		}
		if domain != "node" && domain != "graph" {
			p.edgeKeys[id] = name
		}
		return p.skip(depth)
	case "graph":
		p.nested = p.nested || depth > 2
		p.report.Direction = p.report.Direction || attribute(e, "edgedefault") == "directed"
	case "node":
		node, err = p.nodes.declare(attribute(e, "id"), line)
	case "edge":
		p.report.Direction = p.report.Direction || attribute(e, "directed") == "true" || attribute(e, "directed") == "1"
		err = p.nodes.link(attribute(e, "source"), attribute(e, "target"), line)
	case "hyperedge":
		err = errorAt(line, "hyperedges are not read; turn each into links between two nodes")
	case "locator":
		err = errorAt(line, "a locator refers to a graph in another file, which is not read")
	case "data":
		if parent != noNode {
			return p.nodeData(p.nodeKeys[attribute(e, "key")], depth, parent)
		}
		p.report.Weights = p.report.Weights || namesWeight(p.edgeKeys[attribute(e, "key")])
		return p.skip(depth)
	default:
		return p.skip(depth)
	}
	if err != nil {
		return err
	}
	return p.children(depth, nil, func(child xml.StartElement) error { return p.element(child, depth+1, node) })
}

// nodeData keeps a node's name or label, including one in yEd's own elements.
func (p *graphMLReader) nodeData(key string, depth int, node int32) error {
	var text []byte
	err := p.children(depth, &text, func(child xml.StartElement) error {
		if child.Name.Local == "NodeLabel" {
			return p.nodeData("label", depth+1, node)
		}
		return p.nodeData("", depth+1, node)
	})
	if key == "name" {
		p.names[node] = strings.TrimSpace(string(text))
	} else if key == "label" && p.nodes.labels[node] == "" {
		p.nodes.labels[node] = strings.TrimSpace(string(text))
	}
	return err
}

// chooseLabels drops the labels where the ids are the real names, as NetworkX
// writes them, or where the labels are classes and not names.
func (p *graphMLReader) chooseLabels() {
	labels, distinct, labelled := p.nodes.labels, map[string]bool{}, 0
	for i := range labels {
		if labels[i] = cmp.Or(p.names[int32(i)], labels[i]); labels[i] != "" {
			distinct[labels[i]] = true
			labelled++
		}
	}
	idsAreNames := slices.ContainsFunc(p.nodes.ids, func(id string) bool { return !strings.ContainsAny(id, "0123456789") })
	if idsAreNames || 2*len(distinct) <= labelled {
		clear(labels)
	}
}

// xmlText feeds the decoder byte by byte, so that the source's line is the
// decoder's too, and no token can outgrow the limit.
type xmlText struct {
	src        *source
	tokenBytes int
}

func (t *xmlText) ReadByte() (byte, error) {
	if t.tokenBytes++; t.tokenBytes > maxLineBytes {
		return 0, fmt.Errorf("a tag or text is longer than the limit of %d MiB", maxLineBytes>>20)
	}
	if c := t.src.nextByte(); c != 0 {
		return c, nil
	}
	return 0, io.EOF
}

func (t *xmlText) Read(p []byte) (n int, err error) {
	for ; n < len(p); n++ {
		if p[n], err = t.ReadByte(); err != nil {
			break
		}
	}
	return n, err
}
