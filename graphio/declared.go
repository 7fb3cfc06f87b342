package graphio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// A declaredGraph collects a graph whose links refer to nodes by an id. The names
// are known only at the end, since nodes may follow their links and labels may clash.
type declaredGraph struct {
	*input
	index map[string]int32
	nodes []declaredNode

	links    []declaredLink
	distinct int // links after repeats were last merged
	moments  []string
	momentAt map[string]int32

	undirected bool // the file says so of every link that does not say otherwise
	labelFirst bool // the label is the format's own place for a name
}

type declaredNode struct {
	id, name, label, side string
	firstUse              int // the line of a link to the node, until it is declared
	declared              bool
}

type declaredLink struct {
	u, v, time, line int32
	weight           float64
	rows             uint32
	directed         int8 // 1 or -1 if the link itself says
}

// An edge is what a file says of one link.
type edge struct {
	source, target, weight, time string
	directed                     int8
	line                         int
}

func (d *declaredGraph) lookUp(id string, line int) int32 {
	i, ok := d.index[id]
	if !ok {
		if d.index == nil {
			d.index = map[string]int32{}
		}
		i, id = int32(len(d.nodes)), strings.Clone(id)
		d.index[id] = i
		d.nodes = append(d.nodes, declaredNode{id: id, firstUse: line})
	}
	return i
}

// declare returns the index of a new node.
func (d *declaredGraph) declare(id string, line int) (int32, error) {
	if id == "" {
		return 0, errorAt(line, "a node has no id")
	}
	i := d.lookUp(id, line)
	if d.nodes[i].declared {
		return 0, errorAt(line, "two nodes have the id %s", excerpt(id))
	}
	d.nodes[i].declared = true
	return i, nil
}

// describeNode keeps an attribute of a node, if it matters.
func (d *declaredGraph) describeNode(i int32, key, value string) {
	switch node, value := &d.nodes[i], strings.TrimSpace(value); strings.ToLower(key) {
	case "name":
		node.name = value
	case "label":
		node.label = cmp.Or(node.label, value)
	case "bipartite":
		node.side = value
	case "type": // igraph's
		node.side = cmp.Or(node.side, value)
	}
}

// describeEdge keeps an attribute of an edge, if it matters.
func (d *declaredGraph) describeEdge(e *edge, key, value string) {
	value = strings.TrimSpace(value)
	switch {
	case d.time != "" && strings.EqualFold(key, d.time):
		e.time, d.times.column = value, d.time
	case d.usesWeights() && strings.EqualFold(key, d.weight):
		e.weight = cmp.Or(value, "NA")
	case d.usesWeights() && !strings.EqualFold(d.weight, "weight"):
	case strings.EqualFold(key, "weight"), e.weight == "" && listed(weightWords, strings.ToLower(key)) && isNumber(value):
		if e.weight = value; !d.usesWeights() {
			d.weights.column = key
		}
	}
	if d.time == "" && d.times.column == "" && listed(timeWords+"start ", strings.ToLower(key)) {
		d.times.column = key
	}
}

func (d *declaredGraph) link(e edge) error {
	if e.source == "" || e.target == "" {
		return errorAt(e.line, "an edge lacks its source or its target")
	}
	weight, err := d.parseWeight(e.weight, e.line)
	if err != nil {
		return err
	}
	moment, ok := d.momentAt[e.time]
	if !ok {
		if d.momentAt == nil {
			d.momentAt = map[string]int32{}
		}
		moment, d.moments = int32(len(d.moments)), append(d.moments, e.time)
		d.momentAt[e.time] = moment
	}
	d.links = append(d.links, declaredLink{u: d.lookUp(e.source, e.line), v: d.lookUp(e.target, e.line),
		time: moment, line: int32(e.line), weight: weight, rows: 1, directed: e.directed})
	if len(d.links) >= max(1<<16, 4*d.distinct) {
		d.mergeRepeats()
	}
	return nil
}

// mergeRepeats keeps memory to the distinct links.
func (d *declaredGraph) mergeRepeats() {
	compare := func(a, b declaredLink) int {
		return cmp.Or(int(a.u-b.u), int(a.v-b.v), int(a.time-b.time), cmp.Compare(a.weight, b.weight), int(a.directed-b.directed))
	}
	slices.SortFunc(d.links, compare)
	kept := d.links[:1]
	for _, l := range d.links[1:] {
		if last := &kept[len(kept)-1]; compare(*last, l) == 0 && last.rows < 1<<30 {
			last.rows, last.line = last.rows+l.rows, min(last.line, l.line)
		} else {
			kept = append(kept, l)
		}
	}
	d.links, d.distinct = kept, len(kept)
}

func (d *declaredGraph) graph() (*gravlink.Graph, error) {
	for _, node := range d.nodes {
		if !node.declared {
			return nil, errorAt(node.firstUse, "an edge refers to the node %s, which is not declared", excerpt(node.id))
		}
	}
	if d.time != "" && d.times.column == "" {
		return nil, errNoTimes(d.input)
	}
	ends, err := d.findSides()
	if err != nil {
		return nil, err
	}
	said := twoSides
	if ends == nil {
		said, ends = oneSet, make([]int, len(d.nodes))
	}
	n := newNetwork(d.input, said)
	ids := make([]string, len(d.nodes))
	for i, node := range d.nodes {
		ids[i] = node.id
	}
	names := distinctNames(ids, d.chooseLabels(), ends, func(string) bool { return false }, d.input)
	for i, name := range names {
		n.node(ends[i], name)
	}
	for _, l := range d.links {
		if ends[l.u] > ends[l.v] {
			l.u, l.v = l.v, l.u
		}
		d.report.Direction = d.report.Direction || l.directed > 0
		r := record{names[l.u], names[l.v], l.weight, d.moments[l.time], l.directed < 0 || l.directed == 0 && d.undirected, int(l.line)}
		for range l.rows {
			if err := n.add(r); err != nil {
				return nil, err
			}
		}
	}
	return n.graph()
}

// findSides returns each node's side, 0 or 1, or nil for one set. The sides are
// those of NetworkX's or igraph's attribute if every link crosses them. If two
// are asked for, sources and targets serve too.
func (d *declaredGraph) findSides() ([]int, error) {
	ends, marked := make([]int, len(d.nodes)), true
	for i, node := range d.nodes {
		side := strings.ToLower(node.side)
		if marked = marked && listed(" 0 1 0.0 1.0 true false ", side); startsWithAny(side, "1", "t") {
			ends[i] = 1
		}
	}
	switch {
	case d.sides == "one":
		return nil, nil
	case marked && !slices.ContainsFunc(d.links, func(l declaredLink) bool { return ends[l.u] == ends[l.v] }):
		return ends, nil
	case d.sides == "":
		return nil, nil
	}
	clear(ends)
	for _, l := range d.links {
		ends[l.v] = 1
	}
	for _, l := range d.links {
		if ends[l.u] == 1 {
			return nil, errorAt(int(l.line), "two sides were asked for, but the node %s is both a source and a target, and the nodes have no attribute bipartite of 0 or 1", excerpt(d.nodes[l.u].id))
		}
	}
	return ends, nil
}

// chooseLabels returns the attribute that tells most nodes apart, or no labels
// where the ids are the real names, as NetworkX writes them.
func (d *declaredGraph) chooseLabels() []string {
	idsAreNames, idsAreNumbers := false, true
	for _, node := range d.nodes {
		idsAreNames, idsAreNumbers = idsAreNames || !strings.ContainsAny(node.id, "0123456789"), idsAreNumbers && isInteger(node.id)
	}
	chosen, most := make([]string, len(d.nodes)), 0
	for _, useLabel := range [...]bool{d.labelFirst, !d.labelFirst} {
		labels, distinct, labelled, numbers := make([]string, len(d.nodes)), map[string]bool{}, 0, true
		for i, node := range d.nodes {
			if labels[i] = cmp.Or(node.name, node.label); useLabel {
				labels[i] = cmp.Or(node.label, node.name)
			}
			if labels[i] != "" {
				distinct[labels[i]], labelled, numbers = true, labelled+1, numbers && isNumber(labels[i])
			}
		}
		// Outside GML, whose ids are only positions, labels may be classes or measures.
		isAttribute := d.format != formatGML && (idsAreNames || 2*len(distinct) <= labelled || idsAreNumbers && numbers)
		if !isAttribute && len(distinct) > most {
			chosen, most = labels, len(distinct)
		}
	}
	return chosen
}

// distinctNames names each node by its label, or by its id if it has none. Nodes
// that would share a name on one side, or take a reserved one, get their id added.
func distinctNames(ids, labels []string, ends []int, reserved func(string) bool, in *input) []string {
	names, uses := make([]string, len(ids)), [2]map[string]int{make(map[string]int, len(ids)), {}}
	for i, id := range ids {
		names[i] = cmp.Or(labels[i], id)
		uses[ends[i]][names[i]]++
	}
	renamed, example := 0, ""
	for i, name := range names {
		if uses := uses[ends[i]]; labels[i] != "" && (uses[name] > 1 || reserved(name)) {
			for uses[name] > 0 {
				name += " (" + ids[i] + ")"
			}
			names[i], uses[name], example = name, 1, name
			renamed++
		}
	}
	if renamed > 0 {
		in.notef(0, "added the id to the label of %s, as in %s, to keep the names distinct", count(renamed, "node"), excerpt(example))
	}
	return names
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

// setDirection takes what the file says of all its links.
func (d *declaredGraph) setDirection(word string) {
	d.report.Direction, d.undirected = d.report.Direction || direction(word) > 0, direction(word) < 0
}

func (d *declaredGraph) noteGraphs(graphs int) {
	if graphs > 1 {
		d.notef(0, "read the first of %d graphs", graphs)
	}
}
