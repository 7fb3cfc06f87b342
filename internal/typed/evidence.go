package typed

import (
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/sparse"
)

// evidence is what a query has gathered for one answer. Pairs go by the end of the fact.
type evidence struct {
	node               int32
	isKnown, isMissing bool
	links              [2]uint8 // other facts between the two
	shortest           uint8    // of the rules that reach it

	rules    float32
	best     [3]float32
	byLength [longestRule]float32
	bestFor  [2]float32
	heaviest [2]float32
	sum      float64
	mass     [2]float64

	alike votes // from the links of the query's node
	walks [longestWalk]float64
}

// classify returns the class of the answer for a rule of some length. Rules come by length.
func (e *evidence) classify(length uint8) int {
	if e.shortest == 0 {
		e.shortest = length
	}
	if length > 1 && e.links != [2]uint8{} {
		return alreadyLinked
	}
	return csr.One(length > e.shortest)
}

// describer answers queries on one goroutine.
type describer struct {
	follower
	rules *ruleSet
	query
	found  []evidence
	slots  []int32                // by node: in found, if that entry is of the node
	byNode sparse.Vector[float32] // scratch
	shared sparse.Vector[float32] // by list: the known answers that are in it
	fits   [2]sparse.Vector[float32]

	frontier []arrival // of the untyped walk
	last     []float64 // by node: that frontier
	rows     []float32
}

// ruleSet is the rules of each relation, and the trie of each step.
type ruleSet struct {
	of        [][]rule
	tries     []trie
	walkSteps int // that are taken from the query's node; one more is taken from the answer
}

func newRuleSet(rules [][]rule, walkSteps int) *ruleSet {
	s := &ruleSet{of: rules, walkSteps: walkSteps}
	for _, own := range rules {
		s.tries = append(s.tries, newTrie(own, 0), newTrie(own, 1))
	}
	return s
}

func (g *graph) newDescriber(rules *ruleSet) *describer {
	n := len(g.keys)
	return &describer{
		follower: follower{graph: g, places: make([]int32, n)}, rules: rules, slots: make([]int32, n),
		last:   make([]float64, n),
		byNode: sparse.New[float32](n), shared: sparse.New[float32](len(g.lists)),
		fits: [2]sparse.Vector[float32]{sparse.New[float32](len(g.steps)), sparse.New[float32](len(g.steps))},
	}
}

func (g *graph) newDescribers(rules *ruleSet) *par.Pool[*describer] {
	return &par.Pool[*describer]{New: func() *describer { return g.newDescriber(rules) }}
}

// of returns the evidence for a node, which is valid until the next call.
func (d *describer) of(v int32) *evidence {
	if at := int(d.slots[v]); at < len(d.found) && d.found[at].node == v {
		return &d.found[at]
	}
	d.slots[v], d.found = int32(len(d.found)), append(d.found, evidence{node: v, isKnown: v >= d.nodes})
	return &d.found[len(d.found)-1]
}

func (d *describer) begin(q query, target, omitted int32) {
	d.query, d.target, d.omitted, d.found = q, target, omitted, d.found[:0]
	d.of(q.node).isKnown = true
	for _, e := range d.around(q.node) {
		if s := d.lists[e.back].step ^ 1; e.fact != omitted && d.wants(e.node) {
			found, way := d.of(e.node), (s^q.step)&1
			found.isKnown, found.links[way] = found.isKnown || s == q.step, min(found.links[way], 200)+1
		}
	}
}

func (d *describer) wants(v int32) bool { return d.target < 0 || v == d.target }

// ask gathers the evidence for all the answers of a query, or for a target. One fact may be omitted; −1 is none.
func (d *describer) ask(q query, target, omitted int32) {
	d.begin(q, target, omitted)
	rules, end := d.rules.of[q.step/2], q.step&1
	d.follow(d.rules.tries[q.step], q.node, func(b *branch, ends []arrival) {
		r := &rules[b.rule]
		for _, a := range ends {
			if d.wants(a.node) {
				e := d.of(a.node)
				e.addRule(r.confidence[e.classify(b.length)], b.length, [2]float64{a.mass[end], a.mass[1-end]})
			}
		}
	})
	d.gatherVotes()
	d.walk()
	for end := range d.fits {
		d.fits[end].Clear()
		for _, c := range d.steps[q.step&^1+int32(end)].companions {
			d.fits[end].Add(c.step, d.steps[c.step].given(c.both))
		}
	}
}

func (e *evidence) addRule(confidence [2]float32, length uint8, mass [2]float64) {
	both := float32(math.Sqrt(float64(confidence[0] * confidence[1])))
	if both == 0 {
		return
	}
	e.rules, e.sum, e.byLength[length-1] = e.rules+1, e.sum+float64(both), larger(e.byLength[length-1], both)
	for i := 0; i < len(e.best) && both > e.best[len(e.best)-1]; i++ {
		if both > e.best[i] {
			e.best[i], both = both, e.best[i]
		}
	}
	for end, c := range confidence {
		weighted := float64(c) * mass[end]
		e.bestFor[end], e.heaviest[end] = larger(e.bestFor[end], c), larger(e.heaviest[end], float32(weighted))
		e.mass[end] += weighted
	}
}

// larger is max without its care for NaN, which is slow.
func larger(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}

// An untyped walk passes through no node with more edges.
const hubDegree = 300

const longestWalk = 5 // in steps after the first

// walk gives each node the walks that reach it, each divided by the degrees on its way.
func (d *describer) walk() {
	for _, a := range d.frontier {
		d.last[a.node] = 0
	}
	d.frontier = append(d.frontier[:0], arrival{node: d.node, mass: [2]float64{1}})
	for steps := 0; steps < d.rules.walkSteps; steps++ {
		d.arrivals = d.arrivals[:0]
		for _, a := range d.frontier {
			for _, e := range d.around(a.node) {
				if e.fact == d.omitted {
					continue
				} else if d.last[e.node] == 0 {
					d.arrivals = append(d.arrivals, arrival{node: e.node})
				}
				d.last[e.node] += a.mass[0]
			}
		}
		d.frontier = d.frontier[:0]
		for _, a := range d.arrivals {
			if a.mass[0], d.last[a.node] = d.last[a.node], 0; steps > 0 && d.wants(a.node) {
				d.of(a.node).walks[steps-1] = a.mass[0]
			}
			if degree := len(d.around(a.node)); degree <= hubDegree {
				d.frontier = append(d.frontier, arrival{a.node, [2]float64{a.mass[0] / float64(degree)}})
			}
		}
	}
	for _, a := range d.frontier {
		d.last[a.node] = a.mass[0]
	}
}

// The families of features, in the order of a row.
const (
	ofRules = iota
	ofVotes
	ofWalks
	ofSource
	ofTarget
	ofRelation
	families
)

// starts are their places in a row, and then its end.
var starts = [families + 1]int{0, 20, 30, 35, 43, 51, width}

const width = 58

// appendRow appends the features of an answer to the last query.
func (d *describer) appendRow(row []float32, v int32) []float32 {
	e, end := *d.of(v), d.step&1
	row = append(append(append(row, e.best[:]...), e.byLength[:]...), e.rules, float32(e.sum), float32(e.shortest),
		float32(e.links[0]), float32(e.links[1]), float32(e.sum)/(e.rules+1))
	for end := range 2 {
		row = append(row, e.bestFor[end], e.heaviest[end], float32(e.mass[end]))
	}
	var ends [2]int32
	var alike [2]votes
	ends[end], ends[1-end], alike[end], alike[1-end] = d.node, v, e.alike, d.votesOf(v)
	for end, u := range ends {
		row = alike[end].appendTo(row, len(d.around(u)))
	}
	for _, edge := range d.around(v) {
		if edge.fact != d.omitted {
			e.walks[d.rules.walkSteps-1] += d.last[edge.node]
		}
	}
	for _, mass := range e.walks {
		row = append(row, float32(mass))
	}
	for end, u := range ends {
		row = d.appendEnd(row, u, d.step&^1+int32(end))
	}
	out, in := &d.steps[d.step&^1], &d.steps[d.step|1]
	return append(row, out.facts/float32(len(d.edges)+1), out.facts/(out.holders+1), in.facts/(in.holders+1),
		out.mirrored/(out.facts+1), out.holders/float32(d.nodes), in.holders/float32(d.nodes), d.rules.bestOf(d.step/2))
}

func (s *ruleSet) bestOf(relation int32) float32 {
	if rules := s.of[relation]; len(rules) > 0 {
		c := rules[0].confidence[reachedFirst]
		return c[0] * c[1]
	}
	return 0
}

// appendEnd describes the node that takes step s.
func (d *describer) appendEnd(row []float32, u int32, s step) []float32 {
	absent := csr.One(d.omitted >= 0)
	count, others := len(d.along(u, s))-absent, 0
	var most, mean, least float32
	for _, l := range d.listsOf(u) {
		if fit := d.fits[s&1].Values[l.step]; l.step != s {
			if most, mean, others = larger(most, fit), mean+fit, others+1; fit < least || others == 1 {
				least = fit
			}
		}
	}
	return append(row, float32(len(d.around(u))-absent), float32(count), float32(len(d.along(u, s^1))),
		d.steps[s].more(count, absent), d.steps[s].lack(count, absent, most), most,
		mean/float32(max(others, 1)), least)
}
