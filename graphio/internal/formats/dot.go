package formats

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// gonum's parser holds the whole file.
const maxDOTBytes, maxDOTTokens, maxDOTLinks = 32 << 20, 5_000_000, 10_000_000

type dotReader struct {
	*declaredGraph
	counted   int                 // links; one between two subgraphs stands for many
	subgraphs map[string][]string // the nodes of those that have a name
	strict    map[[2]string]*edge // in a strict graph, a repeated edge is the same one
	held      []*edge             // those of strict, in order
}

// dotDefaults are the attributes of the nodes and edges to come.
type dotDefaults struct {
	node declaredNode
	edge edge
}

func readDOT(src *scan.Source, n *network.Network) {
	text := src.Peek(maxDOTBytes + 1)
	if len(text) > maxDOTBytes || countDOTTokens(text) > maxDOTTokens {
		n.Failf(0, "the DOT file is past the limit of 32 MiB, or of 5 million words and signs; export the links as CSV")
		return
	}
	if text = strings.TrimSuffix(strings.TrimSpace(text), scan.Fence); strings.HasPrefix(text, scan.Fence) {
		text = text[strings.IndexAny(text+"\n", "\r\n"):]
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	file, err := dot.ParseString(text)
	if err != nil {
		n.Fail(describeDOTError(err))
		return
	}
	p, graph := &dotReader{declaredGraph: newDeclared(n), subgraphs: map[string][]string{}}, file.Graphs[0]
	if p.labelFirst = true; graph.Strict {
		p.strict = map[[2]string]*edge{}
	}
	p.direction = direction(strconv.FormatBool(graph.Directed))
	p.noteGraphs(len(file.Graphs))
	p.statements(graph.Stmts, dotDefaults{}, 0)
	for _, link := range p.held {
		p.link(*link)
	}
	p.finish()
}

// countDOTTokens bounds the parser's memory. A quoted string counts as one.
func countDOTTokens(text string) (tokens int) {
	inWord, inString := false, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		isWord := c >= 0x80 || c == '_' || c == '.' || cell.IsAlphanumeric(rune(c))
		tokens += csr.One(!inString && c > ' ' && !(isWord && inWord))
		i += csr.One(inString && c == '\\')
		inWord, inString = isWord, inString != (c == '"')
	}
	return tokens
}

// describeDOTError takes the line from gonum's "line:column: error: cause".
func describeDOTError(err error) (line int, _ error) {
	place, cause, found := strings.Cut(err.Error(), ": error: ")
	place, _, _ = strings.Cut(place, ":")
	switch line, _ = strconv.Atoi(place); {
	case !found:
		cause = err.Error()
	case strings.HasSuffix(cause, "end-of-file"):
		cause = "the file looks truncated"
	case strings.HasSuffix(cause, `","`):
		return line, errors.New("a list of nodes with commas is not read; write a -> {b c}")
	case strings.HasSuffix(cause, `"+"`):
		return line, errors.New("strings that are joined by + are not read; write each name as one string")
	}
	return line, fmt.Errorf("malformed DOT: %.200s", diag.Escape(cause))
}

// statements returns the nodes that the statements mention.
func (p *dotReader) statements(list []ast.Stmt, usual dotDefaults, depth int) (nodes []string) {
	if depth > scan.MaxNesting {
		p.Fail(0, scan.ErrTooDeep)
	}
	for i := 0; i < len(list) && !p.Failed(); i++ {
		switch s := list[i].(type) {
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				p.setAttributes(&usual.edge, s.Attrs)
			} else if s.Kind == ast.NodeKind {
				describeDOTNode(&usual.node, s.Attrs)
			}
		case *ast.Subgraph:
			nodes = append(nodes, p.vertex(s, usual, depth)...)
		case *ast.NodeStmt:
			nodes = append(nodes, p.vertex(s.Node, usual, depth)...)
			describeDOTNode(&p.nodes[p.index[nodes[len(nodes)-1]]], s.Attrs)
		case *ast.EdgeStmt:
			from := p.vertex(s.From, usual, depth)
			for next := s.To; next != nil; next = next.To {
				to := p.vertex(next.Vertex, usual, depth)
				p.linkAll(from, to, usual.edge, s.Attrs)
				nodes, from = append(nodes, from...), to
			}
			nodes = append(nodes, from...)
		}
	}
	return nodes
}

func describeDOTNode(node *declaredNode, attributes []*ast.Attr) {
	for _, a := range attributes {
		if value := unquoteDOT(a.Val); !strings.Contains(value, `\N`) && a.Val[0] != '<' {
			node.describe(field{unquoteDOT(a.Key), html.UnescapeString(value)})
		}
	}
}

func (p *dotReader) setAttributes(link *edge, attributes []*ast.Attr) {
	for _, a := range attributes {
		if p.describeEdge(link, field{unquoteDOT(a.Key), unquoteDOT(a.Val)}); a.Key == "dir" {
			link.directed = map[string]int8{"both": -1, "none": -1}[unquoteDOT(a.Val)]
		}
	}
}

func (p *dotReader) vertex(v ast.Vertex, usual dotDefaults, depth int) []string {
	if subgraph, ok := v.(*ast.Subgraph); ok {
		name := unquoteDOT(subgraph.ID)
		nodes := slices.Concat(p.statements(subgraph.Stmts, usual, depth+1), p.subgraphs[name])
		slices.Sort(nodes)
		if nodes = slices.Compact(nodes); name != "" {
			p.subgraphs[name] = nodes
			p.count(len(nodes)) // each time that it is opened again
		}
		return nodes
	}
	id := unquoteDOT(v.(*ast.Node).ID)
	if _, known := p.index[id]; !known {
		p.addNode(id, 0, field{"bipartite", usual.node.side})
	}
	return []string{id}
}

func (p *dotReader) count(links int) {
	if p.counted += links; p.counted > maxDOTLinks {
		p.Failf(0, "the DOT file has more than the limit of %d links", maxDOTLinks)
	}
}

func (p *dotReader) linkAll(from, to []string, usual edge, attributes []*ast.Attr) {
	if p.count(len(from) * len(to)); p.Failed() {
		return
	}
	link := usual
	p.setAttributes(&link, attributes)
	for _, link.source = range from {
		for _, link.target = range to {
			ends := [2]string{link.source, link.target}
			if p.direction < 0 {
				slices.Sort(ends[:])
			}
			if p.strict == nil {
				p.link(link)
			} else if earlier := p.strict[ends]; earlier != nil {
				p.setAttributes(earlier, attributes)
			} else {
				p.strict[ends] = new(link)
				p.held = append(p.held, p.strict[ends])
			}
		}
	}
}

var dotEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "", "\\\r\n", "")

func unquoteDOT(id string) string {
	if len(id) < 2 || id[0] != '"' {
		return id
	}
	return dotEscapes.Replace(id[1 : len(id)-1])
}
