package graphio

import (
	"cmp"
	"encoding/xml"
	"strings"
)

// gexfElement reads e, within the given node or edge if there is one. It goes by
// local names, which are the same in every version of GEXF.
func (p *xmlReader) gexfElement(e xml.StartElement, depth int, node int32, link *edge) (err error) {
	line := p.line + 1
	switch e.Name.Local {
	case "graph":
		p.setDirection(attribute(e, "defaultedgetype"))
	case "attributes":
		p.class = attribute(e, "class")
	case "attribute":
		return p.readKey(e, depth, p.class, attribute(e, "title"))
	case "node":
		p.nested = p.nested || node != noNode
		if node, err = p.declare(attribute(e, "id"), line); err == nil {
			p.describeNode(node, "label", attribute(e, "label"))
		}
	case "edge":
		return p.readEdge(e, depth, attribute(e, "type"), func(child xml.StartElement, link *edge) error {
			return p.gexfElement(child, depth+1, noNode, link)
		})
	case "attvalue":
		if id := cmp.Or(attribute(e, "for"), attribute(e, "id")); link != nil {
			p.describeEdge(link, cmp.Or(p.edgeKeys[id], id), attribute(e, "value"))
		} else if node != noNode {
			p.describeNode(node, cmp.Or(p.nodeKeys[id], id), attribute(e, "value"))
		}
	case "spell":
		if link != nil && link.time == "" {
			p.describeEdge(link, "start", strings.TrimSpace(attribute(e, "start")))
		}
	case "nodes", "edges", "attvalues", "spells":
	default:
		return p.skip(depth)
	}
	if err != nil {
		return err
	}
	return p.children(depth, nil, func(child xml.StartElement) error { return p.gexfElement(child, depth+1, node, link) })
}
