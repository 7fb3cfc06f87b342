package graphio

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// A Pajek file is a series of sections, each under a line such as *Vertices or
// *Arcs. A project file adds sections of other data, and further networks.

type pajekReader struct {
	*input
	builder gravlink.Builder

	nodes, firstMode int64 // firstMode is 0 unless the network has two modes
	declaredAt       int
	entries          int64

	labelled    []int64
	labels      []string
	names       map[int64]string // of the vertices that have a line
	matrixCells int64            // read so far in this section
}

func readPajek(in *input) (*gravlink.Graph, error) {
	p := &pajekReader{input: in, names: map[int64]string{}}
	section, finished := "", false
	for {
		line, ok := in.nextDataLine()
		var err error
		switch {
		case !ok:
			if err := p.endSection(section); err != nil {
				return nil, err
			}
			return p.graph()
		case finished:
		case line[0] != '*':
			err = p.readLine(section, line)
		default:
			if err = p.endSection(section); err == nil {
				section, finished, err = p.startSection(section, line)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// otherData is the section of a partition, vector and so on, with its own *Vertices.
const otherData = "other"

func (p *pajekReader) startSection(previous string, line []byte) (section string, finished bool, err error) {
	word, rest := cutWord(line[1:])
	section, _, _ = strings.Cut(strings.ToLower(string(word)), ":")
	switch section {
	case "network", "vertices":
		if section == "vertices" && previous == otherData {
			return otherData, false, nil
		}
		if p.declaredAt != 0 {
			p.report.notef("line %d: a second network starts here; only the first was read", p.line)
			return otherData, true, nil
		}
		if section == "vertices" {
			err = p.declare(rest)
		}
	case "arcs", "arcslist", "edges", "edgeslist", "matrix":
		if p.declaredAt == 0 {
			err = errorAt(p.line, "*%s comes before *Vertices", section)
		}
	case "partition", "vector", "permutation", "cluster", "hierarchy", "description":
		section = otherData
	default:
		err = errorAt(p.line, "the Pajek section %s is not read", excerpt(line))
	}
	return section, false, err
}

func (p *pajekReader) declare(text []byte) error {
	word, rest := cutWord(text)
	nodes, ok := parseCount(word)
	if !ok {
		return errorAt(p.line, "*Vertices needs the number of nodes, up to %d, not %s", maxNodes, excerpt(word))
	}
	word, _ = cutWord(rest)
	if firstMode, ok := parseCount(word); ok && firstMode > nodes {
		return errorAt(p.line, "the first mode has %d of only %d nodes", firstMode, nodes)
	} else if ok && firstMode < nodes {
		p.firstMode = firstMode
	}
	p.nodes, p.declaredAt = nodes, p.line
	return checkDeclaredNodes(p.line, nodes, maxNodes)
}

func (p *pajekReader) endSection(section string) error {
	switch rows, columns := p.matrixSize(); {
	case section == "vertices":
		p.nameVertices()
	case section == "matrix" && p.matrixCells != rows*columns:
		return errorAt(p.line, "the matrix needs %d by %d entries, but has %d", rows, columns, p.matrixCells)
	}
	p.matrixCells = 0
	return nil
}

func (p *pajekReader) readLine(section string, line []byte) error {
	switch section {
	case "vertices":
		return p.readVertex(line)
	case "arcs", "edges":
		u, v, rest, err := parseEnds(line, p.nodes, p.line)
		if err != nil {
			return err
		}
		weight, _ := cutWord(rest)
		p.report.Weights = p.report.Weights || view(weight) != "1" && view(weight) != "1.0" && isNumber(view(weight))
		p.link(u, v, section == "arcs")
	case "arcslist", "edgeslist":
		return p.readNeighbours(line, section == "arcslist")
	case "matrix":
		return p.readMatrixRow(line)
	}
	return nil
}

func (p *pajekReader) readVertex(line []byte) error {
	word, rest := cutWord(line)
	id, err := parseNodeNumber(word, p.nodes, p.line)
	if err != nil {
		return err
	}
	if _, seen := p.names[id]; seen {
		return errorAt(p.line, "vertex %d is listed twice; is the *Edges or *Arcs line missing?", id)
	}
	label, _ := cutWord(rest)
	if bytes.HasPrefix(label, []byte(`"`)) {
		label = bytes.TrimSpace(rest)[1:]
		end := closingQuote(label)
		if end < 0 {
			return &Error{Line: p.line, Err: errOpenQuote}
		}
		label = bytes.TrimSpace(label[:end])
	}
	p.names[id] = ""
	p.labelled, p.labels = append(p.labelled, id), append(p.labels, unescapeEntities(string(label)))
	p.entries++
	return nil
}

// closingQuote returns the index of the quote that ends a label, or -1. Pajek
// has no escapes, so NetworkX writes the quotes inside a label as they are.
func closingQuote(text []byte) int {
	inner := false
	for i, c := range text {
		switch endsWord := i+1 == len(text) || isBlank(text[i+1]); {
		case c != '"':
		case endsWord && !inner:
			return i
		default:
			inner = !inner && (i == 0 || isBlank(text[i-1]))
		}
	}
	return -1
}

// nameVertices leaves out of names the vertices that go by their number.
func (p *pajekReader) nameVertices() {
	ids := make([]string, len(p.labelled))
	for i, id := range p.labelled {
		ids[i] = strconv.FormatInt(id, 10)
	}
	namesUnlistedVertex := func(label string) bool {
		id, ok := parseID([]byte(label))
		_, listed := p.names[id]
		return ok && !listed && id >= 1 && id <= p.nodes
	}
	names := distinctNames(ids, p.labels, namesUnlistedVertex, &p.report)
	for i, id := range p.labelled {
		if p.names[id] = names[i]; names[i] == ids[i] {
			delete(p.names, id)
		}
	}
}

func (p *pajekReader) readNeighbours(line []byte, directed bool) error {
	var u int64
	for word, rest := cutWord(line); len(word) > 0; word, rest = cutWord(rest) {
		v, err := parseNodeNumber(bytes.TrimPrefix(word, []byte("-")), p.nodes, p.line) // a minus marks a negative link
		if err != nil {
			return err
		}
		if u == 0 {
			u = v
		} else {
			p.link(u, v, directed)
		}
	}
	return nil
}

func (p *pajekReader) matrixSize() (rows, columns int64) {
	if p.firstMode > 0 {
		return p.firstMode, p.nodes - p.firstMode
	}
	return p.nodes, p.nodes
}

func (p *pajekReader) readMatrixRow(line []byte) error {
	rows, columns := p.matrixSize()
	for word, rest := cutWord(line); len(word) > 0; word, rest = cutWord(rest) {
		if p.matrixCells == rows*columns {
			return errorAt(p.line, "the matrix has more than %d by %d entries", rows, columns)
		}
		x, err := parseValue(word, p.line)
		if err != nil {
			return err
		}
		if x != 0 {
			p.report.Weights = p.report.Weights || x != 1
			p.link(p.matrixCells/columns+1, p.matrixCells%columns+1+p.firstMode, p.firstMode == 0)
		}
		p.matrixCells++
	}
	return nil
}

func (p *pajekReader) link(u, v int64, directed bool) {
	p.entries++
	p.report.Direction = p.report.Direction || directed
	if len(p.names) == 0 {
		p.builder.AddLink(u, v)
	} else {
		p.builder.AddNamedLink(p.name(u), p.name(v))
	}
}

func (p *pajekReader) name(id int64) string {
	if name, ok := p.names[id]; ok {
		return name
	}
	return strconv.FormatInt(id, 10)
}

func (p *pajekReader) graph() (*gravlink.Graph, error) {
	if p.declaredAt == 0 {
		return nil, errorAt(0, "found no links: Pajek needs a *Vertices line")
	}
	if err := checkDeclaredNodes(p.declaredAt, p.nodes, p.entries); err != nil {
		return nil, err
	}
	for id := int64(1); id <= p.nodes; id++ {
		if name, ok := p.names[id]; ok {
			p.builder.AddNamedNode(name)
		} else {
			p.builder.AddNode(id)
		}
	}
	return p.builder.Graph()
}
