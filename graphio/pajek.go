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
	net *network // from the *Vertices line on

	nodes, firstMode int64 // firstMode is 0 unless the network has two modes
	declaredAt       int
	entries          int64
	unknown          error // for a row of the current section

	labelled    []int64
	labels      []string
	names       map[int64]string // of the vertices that have a line
	matrixCells int64            // read so far in this section
}

func readPajek(in *input) (*gravlink.Graph, error) {
	if err := checkPlainValues(in); err != nil {
		return nil, err
	}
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

const (
	otherData   = "other" // a partition, vector and so on, with its own *Vertices
	unknownData = "unknown"
)

func (p *pajekReader) startSection(previous string, line []byte) (section string, finished bool, err error) {
	word, rest := cutWord(line[1:])
	section, _, _ = strings.Cut(strings.ToLower(string(word)), ":")
	switch section {
	case "network", "vertices":
		if section == "vertices" && previous == otherData {
			return otherData, false, nil
		}
		if p.declaredAt != 0 {
			p.notef(p.line, "a second network starts here; only the first was read")
			return otherData, true, nil
		}
		if section == "vertices" {
			err = p.declare(rest)
		}
	case "arcs", "arcslist", "edges", "edgeslist", "matrix":
		if p.declaredAt == 0 {
			err = errorAt(p.line, "*%s comes before *Vertices", section)
		}
	case "partition", "vector", "permutation", "cluster", "hierarchy":
		section = otherData
	case "description":
	default: // harmless if it is one line
		section, p.unknown = unknownData, errorAt(p.line, "the Pajek section %s is not read", excerpt(line))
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
	said := oneSet
	if p.firstMode > 0 {
		said = twoSides
	} else if p.sides == "two" {
		return errorAt(p.line, "two sides were asked for, but *Vertices declares one mode")
	}
	p.nodes, p.declaredAt, p.net = nodes, p.line, newNetwork(p.input, said)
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
	case unknownData:
		return p.unknown
	case "arcs", "edges":
		if relation, rest := cutWord(line); bytes.HasSuffix(relation, []byte(":")) {
			line = rest
		}
		u, v, rest, err := parseEnds(line, p.nodes, p.line)
		if err != nil {
			return err
		}
		weight := 1.0
		if word, _ := cutWord(rest); isNumber(view(word)) {
			weight, _ = parseNumber(view(word))
			p.weights.present = true
		}
		return p.link(u, v, weight, section == "arcs")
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
	ids, ends := make([]string, len(p.labelled)), make([]int, len(p.labelled))
	for i, id := range p.labelled {
		ids[i], ends[i] = strconv.FormatInt(id, 10), p.end(id)
	}
	namesUnlistedVertex := func(label string) bool {
		id, ok := parseID(label)
		_, listed := p.names[id]
		return ok && !listed && id >= 1 && id <= p.nodes
	}
	names := distinctNames(ids, p.labels, ends, namesUnlistedVertex, p.input)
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
		weight := 1.0
		if word[0] == '-' {
			weight, p.weights.present = -1, true
		}
		if u == 0 {
			u = v
		} else if err := p.link(u, v, weight, directed); err != nil {
			return err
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
		if p.weights.present = true; x != 0 {
			if err := p.link(p.matrixCells/columns+1, p.matrixCells%columns+1+p.firstMode, x, p.firstMode == 0); err != nil {
				return err
			}
		}
		p.matrixCells++
	}
	return nil
}

// end returns 1 for a vertex of the second side, and otherwise 0.
func (p *pajekReader) end(id int64) int {
	if p.net.twoSided() && id > p.firstMode {
		return 1
	}
	return 0
}

func (p *pajekReader) link(u, v int64, weight float64, directed bool) error {
	p.entries++
	p.report.Direction = p.report.Direction || directed
	if p.net.twoSided() {
		if u, v = min(u, v), max(u, v); p.end(u) == p.end(v) {
			return ask(p.line, "*Vertices declares two modes, and this link is within one", fix("Sides", "one", "to read them as one set"))
		}
	}
	if len(p.names) == 0 {
		return p.net.addNumbered(u, v, weight, !directed, p.line)
	}
	return p.net.add(record{u: p.name(u), v: p.name(v), weight: weight, bothWays: !directed, line: p.line})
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
			p.net.node(p.end(id), name)
		} else {
			p.net.builder.AddNodeOn(sideOf(p.end(id)), id)
		}
	}
	return p.net.graph()
}
