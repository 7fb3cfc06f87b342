package typed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	features "github.com/gravlink/gravlink/internal/evidence"
)

// A Reason is what one rule, or one family of features, says of a fact.
// The rules that are named share the effect of all.
type Reason = features.Statement

// Reasons returns the best few rules that reach a fact, and then one reason for each other family.
func (s *Searcher) Reasons(f csr.Fact, name features.Namer) (reasons []Reason) {
	if why := s.whyUnjudged(f); s.states(f) && why != "" {
		text := why + ", so the assumed share of false facts decides"
		return []Reason{{Family: "rule", Text: text, Nodes: []int32{f.U, f.V}}}
	}
	d := s.describers.Get()
	row := d.describe(f)
	effects := make([]float64, width)
	if s.Odds != nil {
		effects = s.Odds.Effects(row, s.example(f))
	}
	effectOf := func(family int) float64 { return floats.Sum(effects[starts[family]:starts[family+1]]) }
	say := func(family int, title string, values map[string]float64, format string, args ...any) {
		reasons = append(reasons, Reason{
			Family: title, Text: fmt.Sprintf(format, args...), Nodes: []int32{f.U, f.V}, Values: values,
			Effect: effectOf(family),
		})
	}
	u, relation, v := name(f.U), diag.Escape(s.relations[f.R]), name(f.V)
	shares := [2]float64{float64(row[starts[ofVotes]]), float64(row[(starts[ofVotes]+starts[ofWalks])/2])}
	counts := [2]int{int(row[starts[ofSource]+1]), int(row[starts[ofTarget]+1])}
	walks := floats.Sum(csr.Map(row[starts[ofWalks]:starts[ofSource]], func(x float32) float64 { return float64(x) }))

	reasons = d.ruleReasons(f, name)
	for i := range reasons {
		reasons[i].Effect = effectOf(ofRules) / float64(len(reasons))
	}
	if s.describers.Put(d); reasons == nil {
		say(ofRules, "rule", nil, "no rule for %s leads from %s to %s", relation, u, v)
	}
	forms := [2]string{`"… ` + relation + " " + v + `"`, `"` + u + " " + relation + ` …"`}
	var votes []string
	for end, node := range [2]string{u, v} {
		some := "none has"
		if shares[end] > 0 {
			some = "up to " + diag.Percent(shares[end]) + " have"
		}
		votes = append(votes, fmt.Sprintf("of the nodes that share a fact with %s, %s %s", node, some, forms[end]))
	}
	say(ofVotes, "look-alikes", map[string]float64{"first": shares[0], "second": shares[1]},
		"%s", strings.Join(votes, "; "))
	say(ofWalks, "nearness", map[string]float64{"walks": walks}, "%s",
		map[bool]string{true: "short paths of any relations join them", false: "no short path joins them"}[walks > 0])
	for end, title := range [...]string{"first end", "second end"} {
		say(ofSource+end, title, map[string]float64{"facts": float64(counts[end])},
			"the form %s has %s", forms[1-end], diag.Count(counts[end], "other fact"))
	}
	say(ofRelation, "relation", map[string]float64{"facts": float64(s.steps[2*f.R].facts)},
		"%s has %s in all", relation, diag.Count(int(s.steps[2*f.R].facts), "fact"))
	return reasons
}

// ruleReasons follows a call of describe.
func (d *describer) ruleReasons(f csr.Fact, name features.Namer) (reasons []Reason) {
	const most = 3
	type found struct {
		path
		nodes      []int32
		confidence float32
	}
	nameOf := func(u int32) string {
		if u >= d.nodes {
			return diag.Escape(d.values[u-d.nodes])
		}
		return name(u)
	}
	var all []found
	for _, r := range d.rules.of[f.R] {
		if nodes := d.instance(r.path, []int32{f.U}, f.V, map[query]bool{}); nodes != nil {
			c := r.confidence[reachedFirst]
			all = append(all, found{r.path, nodes, max(c[0], c[1])})
		}
	}
	slices.SortStableFunc(all, func(a, b found) int { return cmp.Compare(b.confidence, a.confidence) })
	for _, r := range all[:min(len(all), most)] {
		var steps []string
		for i, s := range r.path[:r.length()] {
			x := query{r.nodes[i], s - 1}.fact(r.nodes[i+1])
			steps = append(steps, nameOf(x.U)+" "+diag.Escape(d.relations[x.R])+" "+nameOf(x.V))
		}
		hits, pairs, isSample := d.recordOf(r.path, f.R)
		text := fmt.Sprintf("%s, and %d of %s%s are joined by %s", strings.Join(steps, ", "), hits,
			map[bool]string{true: "a sample of "}[isSample], diag.Count(pairs, "such pair"),
			diag.Escape(d.relations[f.R]))
		between := slices.DeleteFunc(r.nodes[1:len(r.nodes)-1], func(u int32) bool { return u >= d.nodes })
		reasons = append(reasons, Reason{Family: "rule", Text: text, Nodes: append([]int32{f.U, f.V}, between...),
			Values: map[string]float64{"hits": float64(hits), "pairs": float64(pairs), "steps": float64(r.length())}})
	}
	return reasons
}

// instance extends some nodes along a path to a target, through none twice. It gives up on a node that
// has failed at a place.
func (d *describer) instance(p path, nodes []int32, target int32, failed map[query]bool) []int32 {
	at := query{nodes[len(nodes)-1], int32(len(nodes) - 1)}
	if int(at.step) == p.length() && at.node == target {
		return nodes
	} else if int(at.step) == p.length() || at.node == target || failed[at] {
		return nil
	}
	for _, e := range d.along(at.node, p[at.step]-1) {
		if e.fact != d.omitted && !slices.Contains(nodes, e.node) {
			if whole := d.instance(p, append(nodes, e.node), target, failed); whole != nil {
				return whole
			}
		}
	}
	failed[at] = true
	return nil
}

// recordOf counts the pairs that a path joins, and those of them that have a relation. It may stop at
// a sample of sources.
func (d *describer) recordOf(p path, relation int32) (hits, pairs int, isSample bool) {
	const enough = 5000
	sources := csr.Where(int(d.nodes), func(u int32) bool { return d.along(u, p[0]-1) != nil })
	slices.SortFunc(sources, func(u, v int32) int { return cmp.Compare(d.keys[u], d.keys[v]) })
	t, f := newTrie([]rule{{path: p}}, 0), follower{graph: d.graph, target: -1, places: d.places}
	for _, u := range sources {
		if pairs >= enough {
			return hits, pairs, true
		}
		// A fact counts only if the path leads there without it.
		answers := d.along(u, 2*relation)
		for _, e := range answers {
			f.target, f.omitted = e.node, e.fact
			f.follow(t, u, func(*branch, []arrival) { hits, pairs = hits+1, pairs+1 })
		}
		f.target, f.omitted = -1, -1
		f.follow(t, u, func(_ *branch, ends []arrival) {
			for _, a := range ends {
				pairs += csr.One(a.node != u && !d.states(csr.Fact{U: u, R: relation, V: a.node}))
			}
		})
	}
	return hits, pairs, false
}
