package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// A declaredGraph collects a graph whose links refer to nodes by an id. The names
// are known only at the end, since nodes may follow their links and labels may clash.
type declaredGraph struct {
	*network.Network
	index map[string]int32
	nodes []declaredNode

	links []declaredLink
	last  declaredLink // without its line and rows

	direction  int8 // of every link that does not say otherwise
	labelFirst bool // the label is the format's own place for a name
	bareIDs    bool // the ids are only positions, and never names
}

type declaredNode struct {
	id, name, label, side string
	firstUse              int // the line of a link to the node, until it is declared
	declared              bool
}

type declaredLink struct {
	u, v           int32
	line, rows     int // rows that are alike and follow each other are held once
	weight         float64
	time, relation string
	directed       int8 // 1 or -1 if the link itself says
}

// An edge is what a file says of one link.
type edge struct {
	source, target, weight, time, relation string
	directed                               int8
	line                                   int
}

// A field is a key of a node or an edge, with its value.
type field struct{ key, value string }

func valueOf(fields []field, keys ...string) string {
	for _, key := range keys {
		if i := slices.IndexFunc(fields, func(f field) bool { return f.key == key }); i >= 0 {
			return fields[i].value
		}
	}
	return ""
}

func newDeclared(n *network.Network) *declaredGraph {
	return &declaredGraph{Network: n, index: map[string]int32{}}
}

func (d *declaredGraph) lookUp(id string, line int) int32 {
	i, ok := d.index[id]
	if !ok {
		i, id = int32(len(d.nodes)), strings.Clone(id)
		d.index[id] = i
		d.nodes = append(d.nodes, declaredNode{id: id, firstUse: line})
	}
	return i
}

// describe keeps those attributes of a node that matter.
func (node *declaredNode) describe(fields ...field) {
	for _, f := range fields {
		switch value := strings.TrimSpace(f.value); strings.ToLower(f.key) {
		case "name":
			node.name = strings.Clone(value)
		case "label":
			node.label = cmp.Or(node.label, strings.Clone(value))
		case "bipartite":
			node.side = strings.Clone(value)
		case "type": // igraph's
			node.side = cmp.Or(node.side, strings.Clone(value))
		}
	}
}

// describeEdge keeps those attributes of an edge that matter.
func (d *declaredGraph) describeEdge(e *edge, fields ...field) {
	for _, f := range fields {
		key, value := strings.ToLower(f.key), strings.TrimSpace(f.value)
		isLikeWeight := e.weight == "" && strings.Contains(network.WeightWords, " "+key+" ") && cell.IsNumber(value)
		if d.Relation == "" && cell.IsOneOf(key, "relation", "predicate", "interaction") {
			d.RelationColumn = f.key
		}
		switch {
		case d.Relation != "" && strings.EqualFold(key, d.Relation):
			e.relation, d.RelationColumn = value, d.Relation
		case d.Time != "" && strings.EqualFold(key, d.Time):
			e.time, d.Times.Column = value, d.Time
		case d.Weight != "" && strings.EqualFold(key, d.Weight):
			e.weight = cmp.Or(value, "NA")
		case d.Weight != "" && !strings.EqualFold(d.Weight, "weight"):
		case key == "weight", isLikeWeight:
			if e.weight = value; d.Weight == "" {
				d.Weights.Column, d.Weights.ZerosAsk = f.key, key != "weight" && key != "value" // GML's word
			}
		}
		if d.Time == "" && d.Times.Column == "" && strings.Contains(network.TimeWords+"start ", " "+key+" ") {
			d.Times.Column = f.key
		}
	}
}

func (d *declaredGraph) link(e edge) {
	if e.source == "" || e.target == "" {
		d.Failf(e.line, "an edge lacks its source or its target")
	}
	l := declaredLink{u: d.lookUp(e.source, e.line), v: d.lookUp(e.target, e.line), weight: 1, directed: e.directed}
	if weight := cell.FromText(cell.Bare, e.weight); e.weight != "" {
		l.weight = d.ParseWeight(&weight, e.line)
	}
	if l.time, l.relation = strings.Clone(e.time), strings.Clone(e.relation); l != d.last || d.links == nil {
		d.last, l.line = l, e.line
		d.links = append(d.links, l)
		d.CheckKept(len(d.links))
	}
	d.links[len(d.links)-1].rows++
}

// addNode declares a node with its fields, and returns its index.
func (d *declaredGraph) addNode(id string, line int, fields ...field) int32 {
	i := d.lookUp(id, line)
	if id == "" {
		d.Failf(line, "a node has no id")
	} else if d.nodes[i].declared {
		d.Failf(line, "two nodes have the id %s", diag.Excerpt(id))
	}
	d.nodes[i].declared = true
	d.nodes[i].describe(fields...)
	return i
}

// finish adds the nodes and links to the Network.
func (d *declaredGraph) finish() {
	ids := make([]string, len(d.nodes))
	for i, node := range d.nodes {
		if ids[i] = node.id; !node.declared {
			d.Failf(node.firstUse, "an edge refers to the node %s, which is not declared", diag.Excerpt(node.id))
		}
	}
	d.CheckTimes()
	if d.Relation != "" && d.Relation != network.None {
		if d.UseTypes(); d.RelationColumn == "" {
			d.Failf(0, "no link has the attribute %s", diag.Excerpt(d.Relation))
		}
		d.Sides = "one"
	}
	ends := d.findSides()
	nodes := distinctNames(ids, d.chooseLabels(ids), ends, func(string) bool { return false }, d.Log)
	for i, node := range nodes {
		d.AddNode(ends[i], node)
	}
	for _, l := range d.links {
		if ends[l.u] > ends[l.v] {
			l.u, l.v = l.v, l.u
		}
		d.HasDirection = d.HasDirection || cmp.Or(l.directed, d.direction) > 0
		link := network.Link{U: nodes[l.u], V: nodes[l.v], Weight: l.weight, Time: cell.FromText(cell.Bare, l.time)}
		link.Line, link.Relation, link.BothWays = l.line, l.relation, cmp.Or(l.directed, d.direction) < 0
		for ; l.rows > 0 && !d.Failed(); l.rows-- {
			d.Add(&link)
		}
	}
}

// findSides returns each node's side, 0 or 1. There are two if every link crosses
// NetworkX's or igraph's attribute. If two are asked for, sources and targets serve too.
func (d *declaredGraph) findSides() []int {
	ends, marked := make([]int, len(d.nodes)), true
	for i, node := range d.nodes {
		marked = marked && cell.IsOneOf(node.side, "0", "1", "0.0", "1.0", "true", "false")
		ends[i] = csr.One(cell.IsOneOf(node.side, "1", "1.0", "true"))
	}
	staysWithin := func(l declaredLink) bool { return ends[l.u] == ends[l.v] }
	if marked && d.Sides != "one" && !slices.ContainsFunc(d.links, staysWithin) {
		d.Declare(network.TwoSides)
		return ends
	}
	d.Declare(network.OneSet)
	if clear(ends); d.Sides != "two" {
		return ends
	}
	for _, l := range d.links {
		ends[l.v] = 1
	}
	if i := slices.IndexFunc(d.links, func(l declaredLink) bool { return ends[l.u] == 1 }); i >= 0 {
		d.Failf(d.links[i].line, "two sides were asked for, but the node %s is both a source and a target, "+
			"and the nodes have no attribute bipartite of 0 or 1", diag.Excerpt(d.nodes[d.links[i].u].id))
	}
	return ends
}

// chooseLabels returns the attribute that tells most nodes apart, or no labels
// where the ids are the real names, as NetworkX writes them.
func (d *declaredGraph) chooseLabels(ids []string) []string {
	idsAreNames := slices.ContainsFunc(ids, func(id string) bool { return !strings.ContainsAny(id, "0123456789") })
	idsAreNumbers := !slices.ContainsFunc(ids, func(id string) bool { return !cell.IsInteger(id) })
	chosen, most := make([]string, len(d.nodes)), 0
	for _, useLabel := range [...]bool{d.labelFirst, !d.labelFirst} {
		labels, distinct, labelled, numbers := make([]string, len(d.nodes)), map[string]bool{}, 0, true
		for i, node := range d.nodes {
			if labels[i] = cmp.Or(node.name, node.label); useLabel {
				labels[i] = cmp.Or(node.label, node.name)
			}
			if labels[i] != "" {
				distinct[labels[i]], labelled, numbers = true, labelled+1, numbers && cell.IsNumber(labels[i])
			}
		}
		isClassOrMeasure := !d.bareIDs && (idsAreNames || 2*len(distinct) <= labelled || idsAreNumbers && numbers)
		if !isClassOrMeasure && len(distinct) > most {
			chosen, most = labels, len(distinct)
		}
	}
	return chosen
}

// distinctNames names each node by its label, or by its id if it has none. Nodes
// that would share a name on one side, or take a reserved one, get their id added.
func distinctNames(ids, labels []string, ends []int, reserved func(string) bool, log *diag.Log) []network.Node {
	nodes, uses := make([]network.Node, len(ids)), [2]map[string]int{make(map[string]int, len(ids)), {}}
	for i, id := range ids {
		uses[ends[i]][cmp.Or(labels[i], id)]++
	}
	renamed, example := 0, ""
	for i, id := range ids {
		name, uses := cmp.Or(labels[i], id), uses[ends[i]]
		if labels[i] != "" && (uses[name] > 1 || reserved(name)) {
			for uses[name] > 0 {
				name += " (" + id + ")"
			}
			uses[name], example, renamed = 1, name, renamed+1
		}
		nodes[i] = network.Node{Name: name}
	}
	if renamed > 0 {
		log.Notef(0, "added the id to the label of %s, as in %s, to keep the names distinct",
			diag.Count(renamed, "node"), diag.Excerpt(example))
	}
	return nodes
}

// direction returns 1 for a word that means directed, -1 for its opposite, and otherwise 0.
func direction(word string) int8 {
	if is, err := strconv.ParseBool(word); is || word == "directed" {
		return 1
	} else if err == nil || word == "undirected" || word == "mutual" {
		return -1
	}
	return 0
}

func (d *declaredGraph) noteGraphs(graphs int) {
	if graphs > 1 {
		d.Notef(0, "read the first of %d graphs", graphs)
	}
}
