package formats

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// A Pajek file is a series of sections, each under a line such as *Vertices or
// *Arcs. A project file adds sections of other data, and further networks.

type pajekReader struct {
	numberedReader
	section          string
	nodes, firstMode int64 // firstMode is 0 unless the network has two modes
	declaredAt       int
	entries          int64
	matrixCells      int64 // read so far in this section

	labelled []int64
	labels   []string
	names    map[int64]network.Node // of the vertices that have a line
}

// Sections that are skipped. Other data is a partition, vector and so on, with its own *Vertices.
const otherData, secondNetwork = "other", "second"

func readPajek(src *scan.Source, n *network.Network) {
	p := &pajekReader{numberedReader: newNumbered(src, n, Pajek), names: map[int64]network.Node{}}
	for p.nextLine() {
		if p.section == secondNetwork {
			continue
		} else if p.rest[0] == '*' {
			p.endSection()
			p.startSection()
		} else {
			p.readLine()
		}
	}
	if p.endSection(); p.declaredAt == 0 {
		p.Failf(0, "found no links: Pajek needs a *Vertices line")
	}
	p.Fail(p.declaredAt, network.CheckDeclared(p.nodes, p.entries))
	for id := int64(1); id <= p.nodes && !p.Failed(); id++ {
		p.AddNode(p.end(id), p.node(id))
	}
}

func (p *pajekReader) startSection() {
	previous := p.section
	p.section, _, _ = strings.Cut(strings.ToLower(p.word()), ":")
	switch p.section {
	case "*network", "*vertices":
		if p.section == "*vertices" && previous == otherData {
			p.section = otherData
		} else if p.declaredAt != 0 {
			p.section = secondNetwork
			p.Notef(p.src.Line, "a second network starts here; only the first was read")
		} else if p.section == "*vertices" {
			p.declare()
		}
	case "*arcs", "*arcslist", "*edges", "*edgeslist", "*matrix":
		if p.declaredAt == 0 {
			p.failf("%s comes before *Vertices", p.section)
		}
	case "*partition", "*vector", "*permutation", "*cluster", "*hierarchy":
		p.section = otherData
	}
}

func (p *pajekReader) declare() {
	word := p.word()
	nodes, ok := cell.ParseCount(word)
	if !ok {
		p.failf("*Vertices needs the number of nodes, up to %d, not %s", csr.MaxNodes, diag.Excerpt(word))
	}
	p.nodes, p.declaredAt = nodes, p.src.Line
	p.Fail(p.declaredAt, network.CheckDeclared(nodes, csr.MaxNodes))
	switch firstMode, _ := cell.ParseCount(p.word()); {
	case firstMode > nodes:
		p.failf("the first mode has %d of only %d nodes", firstMode, nodes)
	case firstMode > 0 && firstMode < nodes:
		p.firstMode = firstMode
		p.Declare(network.TwoSides)
	case p.Sides == "two":
		p.failf("two sides were asked for, but *Vertices declares one mode")
	default:
		p.Declare(network.OneSet)
	}
}

func (p *pajekReader) endSection() {
	if rows, columns := p.matrixSize(); p.section == "*vertices" {
		p.nameVertices()
	} else if p.section == "*matrix" && p.matrixCells != rows*columns {
		p.failf("the matrix needs %d by %d entries, but has %d", rows, columns, p.matrixCells)
	}
	p.matrixCells = 0
}

func (p *pajekReader) readLine() {
	switch p.section {
	case "*vertices":
		p.readVertex()
	case "*arcs", "*edges":
		if relation, rest := cutWord(p.rest); strings.HasSuffix(relation, ":") {
			p.rest = rest
		}
		u, v, weight := p.parseNode(p.word(), p.nodes), p.parseNode(p.word(), p.nodes), 1.0
		if x, ok := cell.ParseNumber(p.word()); ok {
			weight, p.Weights.Present = x, true
		}
		p.link(u, v, weight, p.section == "*arcs")
	case "*arcslist", "*edgeslist":
		u := p.parseNode(strings.TrimPrefix(p.word(), "-"), p.nodes)
		for word := p.word(); word != ""; word = p.word() {
			weight := 1.0
			if word[0] == '-' { // a negative link
				word, weight, p.Weights.Present = word[1:], -1, true
			}
			p.link(u, p.parseNode(word, p.nodes), weight, p.section == "*arcslist")
		}
	case "*matrix":
		p.readMatrixRow()
	case "", "*network", "*description", otherData:
	default: // which is harmless if it has no rows
		p.failf("the Pajek section %s is not read", diag.Excerpt(p.section))
	}
}

func (p *pajekReader) readVertex() {
	id := p.parseNode(p.word(), p.nodes)
	if _, seen := p.names[id]; seen {
		p.failf("vertex %d is listed twice; is the *Edges or *Arcs line missing?", id)
	}
	label, _ := cutWord(p.rest)
	if quoted, ok := strings.CutPrefix(strings.TrimSpace(p.rest), `"`); ok {
		end := closingQuote(quoted)
		if label = strings.TrimSpace(quoted[:max(end, 0)]); end < 0 {
			p.Fail(p.src.Line, scan.ErrOpenQuote)
		}
	}
	p.names[id] = network.Node{ID: id}
	p.labelled, p.labels = append(p.labelled, id), append(p.labels, unescapeEntities(label))
	p.entries++
}

// closingQuote returns the index of the quote that ends a label, or -1. Pajek
// has no escapes, so NetworkX writes the quotes inside a label as they are.
func closingQuote(text string) int {
	inner := false
	for i := range len(text) {
		if text[i] != '"' {
			continue
		} else if endsWord := i+1 == len(text) || text[i+1] <= ' '; endsWord && !inner {
			return i
		}
		inner = !inner && (i == 0 || text[i-1] <= ' ')
	}
	return -1
}

func (p *pajekReader) nameVertices() {
	ids := csr.Map(p.labelled, func(id int64) string { return strconv.FormatInt(id, 10) })
	ends := csr.Map(p.labelled, p.end)
	namesUnlistedVertex := func(label string) bool {
		id, ok := cell.ParseID(label)
		_, listed := p.names[id]
		return ok && !listed && id >= 1 && id <= p.nodes
	}
	for i, node := range distinctNames(ids, p.labels, ends, namesUnlistedVertex, p.Log) {
		p.names[p.labelled[i]] = node
	}
}

func (p *pajekReader) matrixSize() (rows, columns int64) {
	return cmp.Or(p.firstMode, p.nodes), p.nodes - p.firstMode
}

func (p *pajekReader) readMatrixRow() {
	rows, columns := p.matrixSize()
	for word := p.word(); word != ""; word = p.word() {
		if p.matrixCells == rows*columns {
			p.failf("the matrix has more than %d by %d entries", rows, columns)
			return
		} else if x := p.parseValue(word); x != 0 {
			p.link(p.matrixCells/columns+1, p.matrixCells%columns+1+p.firstMode, x, p.firstMode == 0)
		}
		p.matrixCells++
	}
}

// end returns 1 for a vertex of the second side, and otherwise 0.
func (p *pajekReader) end(id int64) int { return csr.One(p.TwoSided() && id > p.firstMode) }

func (p *pajekReader) node(id int64) network.Node { return cmp.Or(p.names[id], network.Node{ID: id}) }

func (p *pajekReader) link(u, v int64, weight float64, directed bool) {
	p.entries++
	p.HasDirection = p.HasDirection || directed
	if p.TwoSided() {
		if u, v = min(u, v), max(u, v); p.end(u) == p.end(v) {
			p.Ask(p.src.Line, "*Vertices declares two modes, and this link is within one",
				diag.Use("Sides", "one", "to read them as one set"))
		}
	}
	p.Add(&network.Link{U: p.node(u), V: p.node(v), Weight: weight, BothWays: !directed, Line: p.src.Line})
}
