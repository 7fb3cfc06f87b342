package formats

import (
	"cmp"
	"strconv"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// A jsonGraph is NetworkX's node-link or adjacency data, Cytoscape's elements, or D3's nodes and links.
type jsonGraph struct {
	*declaredGraph
	json   scan.JSON
	listed []int32 // the nodes in order, which the adjacency lists follow
	byName bool    // some node has a name in place of an id
}

func readJSON(src *scan.Source, n *network.Network) {
	p := &jsonGraph{declaredGraph: newDeclared(n), json: scan.JSON{Source: src}}
	if p.readPart(true); p.json.Next() != 0 {
		p.Failf(src.Line+1, "more text follows the JSON")
	} else if len(p.nodes) == 0 {
		p.Failf(0, "found no network in this JSON; it needs nodes and links or edges, Cytoscape's elements, "+
			"or a record for each link")
	}
	if p.listed == nil { // only links were given
		for i := range p.nodes {
			p.nodes[i].declared = true
		}
	} else if p.byName {
		p.resolvePositions()
	}
	p.finish()
}

// readPart reads an object of nodes and links, or an array of elements that may be either.
func (p *jsonGraph) readPart(ofElements bool) {
	p.json.Members(func(key string) {
		switch {
		case key == "" && ofElements:
			p.readElement("", "")
		case key == "elements" || key == "graph":
			p.readPart(key == "elements")
		case key == "nodes" || key == "links" || key == "edges":
			p.json.Members(func(id string) { p.readElement(key, id) })
		case key == "adjacency":
			owners := p.listed
			p.json.Members(func(string) {
				if len(owners) == 0 {
					p.Failf(p.json.Line+1, "the adjacency lists must follow the nodes, and be as many")
					return
				}
				p.json.Members(func(string) { p.readElement(key, p.nodes[owners[0]].id) })
				owners = owners[1:]
			})
		case key == "directed":
			p.direction = direction(p.json.Value(new(cell.Cell)).String())
		default:
			p.json.Skip()
		}
	})
}

// fields reads an object or array. The members of its data or attributes count as its own.
func (p *jsonGraph) fields(all []field) []field {
	p.json.Members(func(key string) {
		if p.json.Next() == '{' && (key == "data" || key == "attributes") {
			all = p.fields(all)
		} else {
			all = append(all, field{key, p.json.Value(new(cell.Cell)).String()})
		}
	})
	return all
}

// readElement reads a member of the named list. The id is a node's key, or the owner of an adjacency list.
func (p *jsonGraph) readElement(list, id string) {
	p.json.Start()
	isArray, line := p.json.Next() == '[', p.json.Line+1
	var fields []field
	if p.json.Opens() {
		fields = p.fields(nil)
	} else if value := p.json.Value(new(cell.Cell)); list == "nodes" {
		fields = []field{{"id", value.String()}}
	} else {
		p.Failf(line, "expected a JSON object or array, found %s", diag.Excerpt(value.String()))
	}
	link := edge{source: valueOf(fields, "source", "from"), target: valueOf(fields, "target", "to"), line: line}
	switch {
	case list == "nodes", list == "" && link.target == "":
		if id = cmp.Or(valueOf(fields, "id", "key"), id); id == "" {
			id = p.nameOrPosition(valueOf(fields, "name"))
		}
		p.listed = append(p.listed, p.addNode(id, line, fields...))
		return
	case list == "adjacency":
		if link.source, link.target = id, valueOf(fields, "id"); p.direction < 0 && link.target < link.source {
			return // each link is listed from both ends
		}
	case isArray && len(fields) > 1:
		link.source, link.target = fields[0].value, fields[1].value
		if len(fields) == 3 && cell.IsNumber(fields[2].value) {
			link.weight = fields[2].value
		}
	}
	p.describeEdge(&link, fields...)
	p.link(link)
}

// nameOrPosition stands in for the id that D3's nodes lack. Their links use either.
func (p *jsonGraph) nameOrPosition(name string) string {
	if i, taken := p.index[name]; cell.IsWord(name) && (!taken || !p.nodes[i].declared) {
		p.byName = true
		return name
	}
	return strconv.Itoa(len(p.listed))
}

// resolvePositions turns the links to a position into links to the node that is listed there.
func (p *jsonGraph) resolvePositions() {
	nodes, places := make([]declaredNode, len(p.listed)), make([]int32, len(p.nodes))
	for position, i := range p.listed {
		nodes[position], places[i] = p.nodes[i], int32(position)
	}
	for i, node := range p.nodes {
		if position, ok := cell.ParseID(node.id); !node.declared && ok && position < int64(len(nodes)) {
			places[i] = int32(position)
		} else if !node.declared {
			return // which is a fault
		}
	}
	for i, l := range p.links {
		p.links[i].u, p.links[i].v = places[l.u], places[l.v]
	}
	p.nodes = nodes
}
