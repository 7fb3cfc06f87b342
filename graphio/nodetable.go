package graphio

import (
	"strings"

	"github.com/gravlink/gravlink"
)

// A nodeTable collects a graph whose links refer to nodes by an id. The names
// are known only at the end, since nodes may follow their links and labels may clash.
type nodeTable struct {
	index    map[string]int32
	ids      []string
	labels   []string
	firstUse []int // the line of a link to the node; 0 once it is declared
	links    [][][2]int32
}

func (t *nodeTable) lookUp(id string, line int) int32 {
	i, ok := t.index[id]
	if !ok {
		if t.index == nil {
			t.index = map[string]int32{}
		}
		i, id = int32(len(t.ids)), strings.Clone(id)
		t.index[id] = i
		t.ids, t.labels, t.firstUse = append(t.ids, id), append(t.labels, ""), append(t.firstUse, line)
	}
	return i
}

// declare returns the index of a new node.
func (t *nodeTable) declare(id string, line int) (int32, error) {
	if id == "" {
		return 0, errorAt(line, "a node has no id")
	}
	i := t.lookUp(id, line)
	if t.firstUse[i] == 0 {
		return 0, errorAt(line, "two nodes have the id %s", excerpt(id))
	}
	t.firstUse[i] = 0
	return i, nil
}

func (t *nodeTable) link(source, target string, line int) error {
	if source == "" || target == "" {
		return errorAt(line, "an edge lacks its source or its target")
	}
	const chunkLinks = 1 << 16
	if len(t.links) == 0 || len(t.links[len(t.links)-1]) == chunkLinks {
		t.links = append(t.links, nil)
	}
	chunk := &t.links[len(t.links)-1]
	*chunk = append(*chunk, [2]int32{t.lookUp(source, line), t.lookUp(target, line)})
	return nil
}

func (t *nodeTable) graph(r *Report) (*gravlink.Graph, error) {
	for i, line := range t.firstUse {
		if line != 0 {
			return nil, errorAt(line, "an edge refers to the node %s, which is not declared", excerpt(t.ids[i]))
		}
	}
	names := distinctNames(t.ids, t.labels, func(string) bool { return false }, r)
	var b gravlink.Builder
	for _, name := range names {
		b.AddNamedNode(name)
	}
	for i, chunk := range t.links {
		for _, l := range chunk {
			b.AddNamedLink(names[l[0]], names[l[1]])
		}
		t.links[i] = nil // so that the links are not held twice
	}
	return b.Graph()
}

// distinctNames names each node by its label, or by its id if it has none.
// Nodes that would share a name, or take a reserved one, get their id added.
func distinctNames(ids, labels []string, reserved func(string) bool, r *Report) []string {
	names, uses := make([]string, len(ids)), make(map[string]int, len(ids))
	for i, id := range ids {
		if names[i] = labels[i]; names[i] == "" {
			names[i] = id
		}
		uses[names[i]]++
	}
	renamed, example := 0, ""
	for i, name := range names {
		if labels[i] == "" || uses[name] == 1 && !reserved(name) {
			continue
		}
		for uses[name] > 0 {
			name += " (" + ids[i] + ")"
		}
		names[i], uses[name], example = name, 1, name
		renamed++
	}
	if renamed > 0 {
		r.notef("added the id to the label of %s, as in %s, to keep the names distinct", count(renamed, "node"), excerpt(example))
	}
	return names
}
