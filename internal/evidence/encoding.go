package evidence

// Out-of-fold target encoding: how often two categories link. Leaving out only the
// pair's own link would leak the label, since every link would have a count one lower
// than the unlinked pairs of the same categories. So pairs are hashed into folds, and
// each, linked or not, counts only the links of the other folds.

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

const encodingFolds = 4

// byFold counts links.
type byFold [encodingFolds]int32

func (c *byFold) without(fold int) (total float32) {
	for f, links := range c {
		total += float32(links * int32(csr.One(f != fold)))
	}
	return total
}

func (c *byFold) add(other byFold) {
	for f, links := range other {
		c[f] += links
	}
}

type encodingCell struct {
	code  int32 // of the second end
	links byFold
}

// targetEncoding counts the links from each value of the first end to each of the second.
// A link without direction counts from both of its ends.
type targetEncoding struct {
	*table
	name    string
	ends    [2]*attribute.Categories
	hash    keyed.Hash
	cells   [][]encodingCell // by the first end's code, ascending
	sizes   [2][]int32       // by end and code: the nodes that can be that end
	totals  [2][]byFold
	all     byFold
	counted func() // fills the counts on its first call
}

func encodingColumns() []column { return columns(nil, "density", "lift") }

func (t *table) newTargetEncoding(job par.Job, first, second nodeAttribute) *targetEncoding {
	m := &targetEncoding{table: t, name: first.Name(), hash: keyed.New(t.Seed, "mix")}
	if first.Name() != second.Name() {
		m.name += " and " + second.Name()
	}
	for end, attr := range [2]nodeAttribute{first, second} {
		m.ends[end] = attr.Values.(*attribute.Categories)
		m.sizes[end], m.totals[end] = make([]int32, len(m.ends[end].Names)), make([]byFold, len(m.ends[end].Names))
	}
	m.counted = sync.OnceFunc(func() { m.count(par.Job{Workers: job.Workers}) })
	return m
}

func (m *targetEncoding) count(job par.Job) {
	members := make([][]int32, len(m.sizes[0]))
	for u := range int32(len(m.keys)) {
		if code := m.ends[0].Codes[u]; code >= 0 && m.space.IsSource(u) {
			members[code] = append(members[code], u)
			m.sizes[0][code]++
		}
		if code := m.ends[1].Codes[u]; code >= 0 && m.space.IsTarget(u) {
			m.sizes[1][code]++
		}
	}
	m.cells = make([][]encodingCell, len(members))
	job.Spread(len(members), 1+len(members)/64, func(lo, hi int) {
		counts := make([]byFold, len(m.sizes[1]))
		for code := lo; code < hi; code++ {
			m.cells[code] = m.countFrom(members[code], counts)
		}
	})
	for code, cells := range m.cells {
		for _, cell := range cells {
			m.totals[0][code].add(cell.links)
			m.totals[1][cell.code].add(cell.links)
			m.all.add(cell.links)
		}
	}
}

// countFrom counts the links of nodes by their other end's category. counts is zero before and after.
func (m *targetEncoding) countFrom(nodes []int32, counts []byFold) (cells []encodingCell) {
	for _, u := range nodes {
		for _, v := range m.relation.Graph.Neighbours(u) {
			v = m.relation.original(v)
			if code := m.ends[1].Codes[v]; code >= 0 {
				if counts[code] == (byFold{}) {
					cells = append(cells, encodingCell{code: code})
				}
				counts[code][m.fold(u, v)]++
			}
		}
	}
	slices.SortFunc(cells, func(a, b encodingCell) int { return cmp.Compare(a.code, b.code) })
	for i, cell := range cells {
		cells[i].links, counts[cell.code] = counts[cell.code], byFold{}
	}
	return cells
}

func (m *targetEncoding) fold(u, v int32) int {
	return m.hash.Pair(m.keys[u], m.keys[v]).Below(encodingFolds)
}

func (m *targetEncoding) fill(at *visit, out []float32) {
	const scale = encodingFolds / (encodingFolds - 1.0)
	a, b := m.ends[0].Codes[at.u], m.ends[1].Codes[at.v]
	fold := m.fold(at.u, at.v)
	if a < 0 || b < 0 {
		put(out, 0, 1)
		return
	}
	var links float32
	byCode := func(c encodingCell, code int32) int { return cmp.Compare(c.code, code) }
	if i, found := slices.BinarySearchFunc(m.cells[a], b, byCode); found {
		links = m.cells[a][i].links.without(fold)
	}
	expected := ratio(m.totals[0][a].without(fold)*m.totals[1][b].without(fold), m.all.without(fold))
	put(out, scale*links/(float32(m.sizes[0][a])*float32(m.sizes[1][b])), (links+1)/(expected+1))
}

func (m *targetEncoding) family() family {
	return family{
		name: "links by " + m.name,
		pair: encodingColumns(),
		start: func() (fill, fill) {
			m.counted()
			return m.fill, nil
		},
		explain: func(t explainer) string {
			a, b := m.ends[0].Codes[t.endpoints[0].u], m.ends[1].Codes[t.endpoints[1].u]
			if a < 0 || b < 0 {
				return diag.Escape(m.name) + ": one of the two has no value"
			}
			return fmt.Sprintf(
				"%s: nodes with %q link to nodes with %q about %.2g times as often as their numbers of links suggest",
				diag.Escape(m.name), m.ends[0].Names[a], m.ends[1].Names[b], t.pair("lift"))
		},
	}
}
