package typed

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// drawDescriber returns one on a drawn graph, with drawn rules.
func drawDescriber(t *rapid.T) *describer {
	facts := append(graphtest.DrawFacts(t, 9), gravlink.NamedFact{U: "0", Relation: "likes", V: "1"})
	g := newSource(oneWorker, (*csr.Network)(graphtest.Typed(facts)), nil).whole()
	rules := make([][]rule, len(g.relations))
	for r := range rules {
		for range 8 {
			x := rule{confidence: confidence{{0.5, 0.1}, {0.3, float32(len(rules[r])) / 9}, {0.2, 0.7}}}
			copy(x.path[:], rapid.SliceOfN(rapid.Int32Range(1, int32(len(g.steps))), 1, longestRule).Draw(t, "path"))
			if !slices.ContainsFunc(rules[r], func(other rule) bool { return other.path == x.path }) {
				rules[r] = append(rules[r], x)
			}
		}
	}
	return g.newDescriber(newRuleSet(rules, rapid.IntRange(1, longestWalk).Draw(t, "walk")))
}

// massOf follows each walk on its own, over the list of facts.
func massOf(facts []csr.Fact, steps []step, u, target int32) (mass float64) {
	if len(steps) == 0 || steps[0] == 0 {
		return float64(csr.One(u == target))
	}
	var ends []int32
	for _, f := range facts {
		if q, v := queryOf(f, (steps[0]-1)&1); q == (query{u, steps[0] - 1}) {
			ends = append(ends, v)
		}
	}
	for _, v := range ends {
		mass += massOf(facts, steps[1:], v, target) / float64(len(ends))
	}
	return mass
}

func TestRulesReachWhatSingleWalksDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDescriber(t)
		u, rules := rapid.Int32Range(0, d.nodes-1).Draw(t, "node"), d.rules.of[0]
		got := map[[2]int32][2]float64{}
		d.omitted, d.target = -1, -1
		d.follow(d.rules.tries[0], u, func(b *branch, ends []arrival) {
			for _, a := range ends {
				got[[2]int32{b.rule, a.node}] = a.mass
			}
		})
		for i, r := range rules {
			for v := range d.nodes {
				back, mass := r.reversed(), got[[2]int32{int32(i), v}]
				want := [2]float64{massOf(d.facts, r.path[:], u, v), massOf(d.facts, back[:], v, u)}
				if math.Abs(mass[0]-want[0])+math.Abs(mass[1]-want[1]) > 1e-5 {
					t.Fatalf("%v from %d to %d has the masses %v, want %v", r.path, u, v, mass, want)
				}
			}
		}
	})
}

func TestAFactHasOneRowFromEitherEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDescriber(t)
		u, r := rapid.Int32Range(0, d.nodes-1).Draw(t, "node"),
			rapid.Int32Range(0, int32(len(d.relations)-1)).Draw(t, "relation")
		for v := range d.nodes {
			f := csr.Fact{U: u, R: r, V: v}
			want := d.describe(f)
			for way := int32(0); way < 4 && u != v; way++ {
				q, answer := queryOf(f, way&1)
				d.ask(q, []int32{-1, answer}[way/2], int32(slices.Index(d.facts, f)))
				got := d.appendRow(nil, answer)
				if len(got) != width || !slices.EqualFunc(got, want,
					func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-6*float64(b) }) {
					t.Fatalf("%v has the rows\n%v and\n%v", f, got, want)
				}
			}
		}
	})
}

func TestStatisticsOfASymmetricRelation(t *testing.T) {
	net := (*csr.Network)(graphtest.Typed(graphtest.People(120, 1)))
	g := newSource(oneWorker, net, nil).whole()
	for r, name := range g.relations {
		s := g.steps[2*r]
		if want := s.facts * float32(csr.One(name == "married_to")); s.mirrored != want {
			t.Errorf("%s has %v mirrored facts, want %v", name, s.mirrored, want)
		}
	}
}

func TestAFactIsNoEvidenceThatItsNodeHasAnother(t *testing.T) {
	without, with := statistics{atLeast: []float32{0, 50, 1, 0}}, statistics{atLeast: []float32{0, 50, 1, 1, 0}}
	if got, want := with.more(2, 1), without.more(2, 0); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
