package graphio

import (
	"cmp"
	"encoding/xml"
)

// graphMLElement reads e, whose parent is the given node or edge if it is one.
func (p *xmlReader) graphMLElement(e xml.StartElement, depth int, parent int32, link *edge) (err error) {
	line, node := p.line+1, int32(noNode)
	switch e.Name.Local {
	case "key":
		return p.readKey(e, depth, attribute(e, "for"), attribute(e, "attr.name"))
	case "graph":
		if p.nested = p.nested || depth > 2; depth == 2 {
			p.setDirection(attribute(e, "edgedefault"))
		}
	case "node":
		node, err = p.declare(attribute(e, "id"), line)
	case "edge":
		return p.readEdge(e, depth, attribute(e, "directed"), func(child xml.StartElement, link *edge) error {
			return p.graphMLElement(child, depth+1, noNode, link)
		})
	case "hyperedge":
		err = errorAt(line, "hyperedges are not read; turn each into links between two nodes")
	case "locator":
		err = errorAt(line, "a locator refers to a graph in another file, which is not read")
	case "data":
		key := attribute(e, "key")
		if parent != noNode {
			return p.nodeData(cmp.Or(p.nodeKeys[key], key), depth, parent)
		} else if link == nil {
			return p.skip(depth)
		}
		var text []byte
		err = p.children(depth, &text, func(xml.StartElement) error { return p.skip(depth + 1) })
		p.describeEdge(link, cmp.Or(p.edgeKeys[key], key), string(text))
		return err
	default:
		return p.skip(depth)
	}
	if err != nil {
		return err
	}
	return p.children(depth, nil, func(child xml.StartElement) error { return p.graphMLElement(child, depth+1, node, nil) })
}

// nodeData keeps a node's attribute, or its label in yEd's own elements.
func (p *xmlReader) nodeData(key string, depth int, node int32) error {
	var text []byte
	err := p.children(depth, &text, func(child xml.StartElement) error {
		if child.Name.Local == "Label" {
			p.describeNode(node, "label", attribute(child, "Text"))
		} else if child.Name.Local == "NodeLabel" || child.Name.Local == "Label.Text" {
			return p.nodeData("label", depth+1, node)
		}
		return p.nodeData("", depth+1, node)
	})
	p.describeNode(node, key, string(text))
	return err
}
