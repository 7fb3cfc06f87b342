package graphio

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gravlink/gravlink"
)

// An xmlReader streams GraphML or GEXF.
type xmlReader struct {
	declaredGraph
	decoder *xml.Decoder
	text    xmlText

	nodeKeys, edgeKeys map[string]string // attribute names by id
	edgeDefaults       []field
	class              string // of the GEXF attributes that are being declared
	nested             bool
}

const noNode = -1

func readXML(in *input) (*gravlink.Graph, error) {
	p := &xmlReader{declaredGraph: declaredGraph{input: in}, text: xmlText{src: in.source}, nodeKeys: map[string]string{}, edgeKeys: map[string]string{}}
	p.decoder = xml.NewDecoder(&p.text)
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // decoded already
	graphs := 0
	err := p.children(0, nil, func(root xml.StartElement) error {
		if in.report.Format = root.Name.Local; in.report.Format != formatGraphML && in.report.Format != formatGEXF {
			return errorAt(in.line+1, "this is %s, not GraphML or GEXF; export the network as one of those or as CSV", xmlKind(root.Name.Local))
		}
		p.labelFirst = in.report.Format == formatGEXF
		return p.children(1, nil, func(e xml.StartElement) error {
			if e.Name.Local == "graph" {
				if graphs++; graphs > 1 {
					return p.skip(2)
				}
			}
			if in.report.Format == formatGEXF {
				return p.gexfElement(e, 2, noNode, nil)
			}
			return p.graphMLElement(e, 2, noNode, nil)
		})
	})
	if err != nil {
		return nil, err
	}
	if p.noteGraphs(graphs); p.nested {
		in.notef(0, "nested graphs were flattened; the nodes that hold them are kept")
	}
	return p.graph()
}

func xmlKind(root string) string {
	switch strings.ToLower(root) {
	case "html":
		return "a web page (HTML)"
	case "workbook":
		return "an Excel workbook in XML"
	}
	return "XML with the root element " + excerpt(root)
}

// readKey reads the declaration of an attribute of nodes, edges or both.
func (p *xmlReader) readKey(e xml.StartElement, depth int, domain, name string) error {
	id := attribute(e, "id")
	name = cmp.Or(name, id)
	if domain != "edge" && domain != "graph" {
		p.nodeKeys[id] = name
	}
	ofEdges := domain != "node" && domain != "graph"
	if ofEdges {
		p.edgeKeys[id] = name
	}
	return p.children(depth, nil, func(child xml.StartElement) error {
		var text []byte
		err := p.children(depth+1, &text, func(xml.StartElement) error { return p.skip(depth + 2) })
		if child.Name.Local == "default" && ofEdges && len(p.edgeDefaults) < 100 {
			p.edgeDefaults = append(p.edgeDefaults, field{name, string(text)})
		}
		return err
	})
}

// readEdge reads an edge, whose children go to visit.
func (p *xmlReader) readEdge(e xml.StartElement, depth int, directed string, visit func(xml.StartElement, *edge) error) error {
	link := edge{source: attribute(e, "source"), target: attribute(e, "target"), directed: direction(directed), line: p.line + 1}
	for _, a := range e.Attr {
		p.describeEdge(&link, a.Name.Local, a.Value)
	}
	if err := p.children(depth, nil, func(child xml.StartElement) error { return visit(child, &link) }); err != nil {
		return err
	}
	var usual edge
	for _, f := range p.edgeDefaults {
		p.describeEdge(&usual, f.key, f.value)
	}
	link.weight, link.time = cmp.Or(link.weight, usual.weight), cmp.Or(link.time, usual.time)
	return p.link(link)
}

// children calls visit for each child of the open element, and adds the
// element's own text to text. Visit must read its child to the end.
func (p *xmlReader) children(depth int, text *[]byte, visit func(xml.StartElement) error) error {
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
			if text != nil && len(*text) <= maxLineBytes {
				*text = append(*text, t...)
			}
		case xml.EndElement:
			return nil
		}
	}
}

func (p *xmlReader) skip(depth int) error {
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
