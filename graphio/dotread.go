package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/gravlink/gravlink"
)

type dotReader struct {
	declaredGraph
	edges int // a link between two subgraphs stands for many
}

func readDOT(in *input) (*gravlink.Graph, error) {
	text := in.peek(maxDOTBytes + 1)
	if len(text) > maxDOTBytes {
		return nil, fmt.Errorf("the DOT file is larger than the limit of %d MiB; export the links as CSV", maxDOTBytes>>20)
	}
	text = bytes.TrimSuffix(bytes.TrimSpace(text), []byte(codeFence))
	if bytes.HasPrefix(text, []byte(codeFence)) {
		text = text[bytes.IndexAny(append(slices.Clip(text), '\n'), "\r\n"):]
	}
	if !bytes.ContainsRune(text, '\n') {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	if err := checkDOTSize(text); err != nil {
		return nil, err
	}
	file, err := dot.ParseBytes(text)
	if err != nil {
		return nil, describeDOTError(err)
	}
	graph := file.Graphs[0]
	p := &dotReader{declaredGraph: declaredGraph{input: in, labelFirst: true}}
	p.setDirection(strconv.FormatBool(graph.Directed))
	p.noteGraphs(len(file.Graphs))
	if _, err := p.statements(graph.Stmts, nil, 0); err != nil {
		return nil, err
	}
	return p.graph()
}

// checkDOTSize bounds the parser's memory, which follows the words and signs of the text.
func checkDOTSize(text []byte) error {
	tokens, depth, inWord, inString := 0, 0, false, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if inString {
			if inString = c != '"'; c == '\\' {
				i++
			}
			continue
		}
		isWord := c >= 0x80 || c == '_' || c == '.' || c-'0' <= 9 || (c|0x20)-'a' < 26
		if c > ' ' && !(isWord && inWord) {
			tokens++
		}
		if inWord, inString = isWord, c == '"'; c == '{' {
			depth++
		} else if c == '}' {
			depth--
		}
		if depth > maxNesting {
			return errorAt(1+countLineEnds(text[:i]), "subgraphs are nested deeper than the limit of %d", maxNesting)
		} else if tokens > maxDOTTokens {
			return fmt.Errorf("the DOT file has more than the limit of %d words and signs; export the links as CSV", maxDOTTokens)
		}
	}
	return nil
}

// describeDOTError takes the line from gonum's "line:column: error: cause".
func describeDOTError(err error) error {
	place, cause, found := strings.Cut(err.Error(), ": error: ")
	if !found {
		place, cause = "", err.Error()
	} else if strings.HasSuffix(cause, "end-of-file") {
		cause = "the file looks truncated"
	}
	before, _, _ := strings.Cut(place, ":")
	line, _ := strconv.Atoi(before)
	return errorAt(line, "malformed DOT: %.200s", escapeControls(cause))
}

// statements returns the nodes that the statements mention.
func (p *dotReader) statements(list []ast.Stmt, defaults []*ast.Attr, depth int) (nodes []string, err error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("subgraphs are nested deeper than the limit of %d", maxNesting)
	}
	for _, statement := range list {
		var from, to []string
		switch s := statement.(type) {
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				defaults = slices.Concat(defaults[max(0, len(defaults)-100):], s.Attrs)
			}
		case *ast.Subgraph:
			from, err = p.vertex(s, defaults, depth)
		case *ast.NodeStmt:
			from, err = p.vertex(s.Node, defaults, depth)
			for i := 0; i < len(s.Attrs) && err == nil; i++ {
				if value := unquoteDOT(s.Attrs[i].Val); !strings.Contains(value, `\N`) && s.Attrs[i].Val[0] != '<' {
					p.describeNode(p.index[from[0]], unquoteDOT(s.Attrs[i].Key), html.UnescapeString(value))
				}
			}
		case *ast.EdgeStmt:
			var link edge
			for _, a := range slices.Concat(defaults, s.Attrs) {
				if p.describeEdge(&link, unquoteDOT(a.Key), unquoteDOT(a.Val)); a.Key == "dir" && listed(" both none ", unquoteDOT(a.Val)) {
					link.directed = -1
				}
			}
			from, err = p.vertex(s.From, defaults, depth)
			for next := s.To; next != nil && err == nil; next = next.To {
				if to, err = p.vertex(next.Vertex, defaults, depth); err == nil {
					err = p.linkAll(from, to, link)
				}
				nodes, from = append(nodes, from...), to
			}
		}
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, from...)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), nil
}

func (p *dotReader) vertex(v ast.Vertex, defaults []*ast.Attr, depth int) ([]string, error) {
	if subgraph, ok := v.(*ast.Subgraph); ok {
		return p.statements(subgraph.Stmts, defaults, depth+1)
	}
	id := unquoteDOT(v.(*ast.Node).ID)
	if id == "" {
		return nil, errors.New("a node has an empty name")
	}
	i := p.lookUp(id, 0)
	p.nodes[i].declared = true
	return []string{id}, nil
}

func (p *dotReader) linkAll(from, to []string, link edge) error {
	if p.edges += len(from) * len(to); p.edges > maxDOTLinks {
		return fmt.Errorf("the DOT file has more than the limit of %d links", maxDOTLinks)
	}
	for _, link.source = range from {
		for _, link.target = range to {
			if err := p.link(link); err != nil {
				return err
			}
		}
	}
	return nil
}

func unquoteDOT(id string) string {
	if len(id) < 2 || id[0] != '"' {
		return id
	} else if id = id[1 : len(id)-1]; !strings.Contains(id, `\`) {
		return id
	}
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "", "\\\r\n", "").Replace(id)
}
