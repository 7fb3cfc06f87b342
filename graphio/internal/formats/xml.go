package formats

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// An xmlReader streams GraphML or GEXF. It goes by local names, which are the same in every version.
type xmlReader struct {
	*declaredGraph
	src        *scan.Source
	decoder    *xml.Decoder
	tokenBytes int
	depth      int

	nodeKeys, edgeKeys map[string]string // attribute names by id
	usualNode          declaredNode      // with the keys' defaults
	usualEdge          edge              // the same, and the direction of the graph that is open
	nested             bool
}

const noNode = -1

func readXML(src *scan.Source, n *network.Network) (format string) {
	p := &xmlReader{declaredGraph: newDeclared(n), src: src}
	p.nodeKeys, p.edgeKeys = map[string]string{}, map[string]string{}
	p.decoder = xml.NewDecoder(p)
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // decoded already
	graphs := 0
	p.children(func(root xml.StartElement) {
		if format = root.Name.Local; format != GraphML && format != GEXF {
			kinds := map[string]string{"html": "a web page (HTML)", "workbook": "an Excel workbook in XML"}
			kind := cmp.Or(kinds[strings.ToLower(format)], "XML with the root element "+diag.Excerpt(format))
			p.Failf(src.Line+1, "this is %s, not GraphML or GEXF; export the network as one of those or as CSV", kind)
		}
		if p.labelFirst = format == GEXF; format == GEXF {
			p.usualEdge.directed = -1
		}
		p.children(func(e xml.StartElement) {
			if e.Name.Local == "graph" {
				graphs++
			}
			if graphs > 1 {
				p.skip(e)
			} else {
				p.element(e, noNode, nil)
			}
		})
	})
	if p.noteGraphs(graphs); p.nested {
		p.Notef(0, "nested graphs were flattened; the nodes that hold them are kept")
	}
	for i, node := range p.nodes {
		p.nodes[i].side = cmp.Or(node.side, p.usualNode.side)
	}
	p.finish()
	return format
}

// element reads e, within the given node or edge if there is one. It serves both formats, whose names do not clash.
func (p *xmlReader) element(e xml.StartElement, node int32, link *edge) {
	within := func(child xml.StartElement) { p.element(child, node, link) }
	switch name, line := e.Name.Local, p.src.Line+1; name {
	case "key":
		p.readKey(e, attribute(e, "for"), attribute(e, "attr.name"))
	case "attributes":
		p.children(func(key xml.StartElement) { p.readKey(key, attribute(e, "class"), attribute(key, "title")) })
	case "graph":
		p.readGraph(e)
	case "node":
		p.nested = p.nested || node != noNode
		node = p.addNode(attribute(e, "id"), line, field{"label", attribute(e, "label")})
		p.children(within)
	case "edge":
		p.readEdge(e)
	case "hyperedge", "locator":
		p.Failf(line, "%ss are not read; write each link as an edge between two nodes of this file", name)
	case "data":
		if key := attribute(e, "key"); node != noNode {
			p.nodeData(cmp.Or(p.nodeKeys[key], key), node)
		} else if text := p.children(p.skip); link != nil {
			p.describeEdge(link, field{cmp.Or(p.edgeKeys[key], key), text})
		}
	case "attvalue":
		id, value := cmp.Or(attribute(e, "for"), attribute(e, "id")), attribute(e, "value")
		if p.skip(e); link != nil {
			p.describeOverTime(link, field{cmp.Or(p.edgeKeys[id], id), value}, len(e.Attr) > 2)
		} else if node != noNode {
			p.nodes[node].describe(field{cmp.Or(p.nodeKeys[id], id), value})
		}
	case "spell":
		for i := 0; i < len(e.Attr) && link != nil; i++ {
			p.describeOverTime(link, field{e.Attr[i].Name.Local, e.Attr[i].Value}, true)
		}
		p.skip(e)
	case "nodes", "edges", "attvalues", "spells":
		p.children(within)
	default:
		p.skip(e)
	}
}

func (p *xmlReader) readGraph(e xml.StartElement) {
	outer, own := p.usualEdge.directed, cmp.Or(attribute(e, "edgedefault"), attribute(e, "defaultedgetype"))
	p.nested, p.usualEdge.directed = p.nested || p.depth > 2, cmp.Or(direction(own), outer)
	if zone := attribute(e, "timezone"); zone != "" && p.Time != "" {
		var err error
		p.Times.Zone, err = cell.LoadZone(zone)
		p.Fail(p.src.Line+1, err)
	}
	p.children(func(child xml.StartElement) { p.element(child, noNode, nil) })
	p.usualEdge.directed = outer
}

// nodeData keeps a node's attribute, or its label in yEd's own elements.
func (p *xmlReader) nodeData(key string, node int32) {
	text := p.children(func(child xml.StartElement) {
		if child.Name.Local == "Label" {
			p.nodes[node].describe(field{"label", attribute(child, "Text")})
		}
		p.nodeData(map[string]string{"NodeLabel": "label", "Label.Text": "label"}[child.Name.Local], node)
	})
	p.nodes[node].describe(field{key, text})
}

// describeOverTime keeps the earliest time of an edge and its largest weight, of the values that have dates.
func (p *xmlReader) describeOverTime(link *edge, f field, dated bool) {
	isLess := func(a, b string) bool {
		clock, first, second := cell.Clock{Zone: p.Times.Zone}, cell.FromText(cell.Bare, a), cell.FromText(cell.Bare, b)
		x, errX := clock.Parse(&first)
		y, errY := clock.Parse(&second)
		return dated && errX == nil && errY == nil && x < y
	}
	old := *link
	if p.describeEdge(link, f); old.time != "" && isLess(old.time, link.time) {
		link.time = old.time
	}
	if old.weight != "" && isLess(link.weight, old.weight) {
		link.weight = old.weight
	}
}

// readKey reads the declaration of an attribute of nodes, edges or both.
func (p *xmlReader) readKey(e xml.StartElement, domain, name string) {
	id := attribute(e, "id")
	usual := field{key: cmp.Or(name, id)}
	p.children(func(child xml.StartElement) {
		if text := p.children(p.skip); child.Name.Local == "default" {
			usual.value = text
		}
	})
	if domain != "edge" && domain != "graph" {
		p.nodeKeys[id] = usual.key
		p.usualNode.describe(usual)
	}
	if domain != "node" && domain != "graph" {
		if p.edgeKeys[id] = usual.key; usual.value != "" {
			p.describeEdge(&p.usualEdge, usual)
		}
	}
}

func (p *xmlReader) readEdge(e xml.StartElement) {
	link := edge{source: attribute(e, "source"), target: attribute(e, "target"), line: p.src.Line + 1}
	for _, a := range e.Attr {
		p.describeEdge(&link, field{a.Name.Local, a.Value})
	}
	p.children(func(child xml.StartElement) { p.element(child, noNode, &link) })
	link.weight, link.time = cmp.Or(link.weight, p.usualEdge.weight), cmp.Or(link.time, p.usualEdge.time)
	link.directed = cmp.Or(direction(cmp.Or(attribute(e, "directed"), attribute(e, "type"))), p.usualEdge.directed)
	p.link(link)
}

// children calls visit for each child of the open element, and returns the
// element's own text. Visit must read its child to the end.
func (p *xmlReader) children(visit func(xml.StartElement)) string {
	if p.depth > scan.MaxNesting {
		p.Fail(p.src.Line+1, scan.ErrTooDeep)
	}
	var text []byte
	for !p.Failed() {
		p.tokenBytes = 0
		token, err := p.decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			p.depth++
			visit(t)
			p.depth--
		case xml.CharData:
			text = append(text, t[:min(len(t), scan.MaxBytes-len(text))]...)
		case xml.EndElement:
			return string(text)
		}
		if syntax, ok := err.(*xml.SyntaxError); ok && strings.HasPrefix(syntax.Msg, "unexpected EOF") {
			p.Failf(p.src.Line+1, "the XML ends before its elements are closed; the file looks truncated")
		} else if ok {
			p.Failf(p.src.Line+1, "malformed XML: %s", diag.Escape(syntax.Msg))
		} else if err == io.EOF {
			break
		}
		p.Fail(p.src.Line+1, err)
	}
	return ""
}

func (p *xmlReader) skip(xml.StartElement) { p.children(p.skip) }

func attribute(e xml.StartElement, name string) string { return scan.Attribute(e.Attr, name) }

// ReadByte feeds the decoder, so that the source's line is the decoder's too, and no token outgrows the limit.
func (p *xmlReader) ReadByte() (byte, error) {
	if p.tokenBytes++; p.tokenBytes > scan.MaxBytes {
		return 0, scan.ErrTooLong
	} else if c := p.src.NextByte(); c != 0 {
		return c, nil
	}
	return 0, io.EOF
}

// Read is never called, since the decoder prefers ReadByte.
func (p *xmlReader) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }
