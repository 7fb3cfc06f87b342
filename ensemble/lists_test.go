package ensemble_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// groupsWithHubs has heavy-tailed degrees, and four links in five within groups of a hundred.
func groupsWithHubs(layers gravlink.Layers, groups int64, seed uint64) *gravlink.Graph {
	b, random := gravlink.Builder{Layers: layers}, rand.New(rand.NewPCG(seed, 5))
	draw := func(n int64) int64 { return int64(float64(n) * math.Pow(random.Float64(), 3)) }
	for range 600 * groups {
		u, v := draw(100*groups), draw(100*groups)
		if random.IntN(5) > 0 {
			v = draw(100)*groups + u%groups
		}
		if layers == gravlink.TwoSided {
			v += 100 * groups
		}
		b.AddLink(u, v)
	}
	return graphtest.Must(b.Graph())
}

// heldOfTheBest returns the scores in some nodes' top 10, as a share of those in their true top.
func heldOfTheBest(m *ensemble.Model, nodes []int64, options ...gravlink.Option) float64 {
	var sums [2]float64
	for _, u := range nodes {
		for i, k := range []int{10, m.Graph().NumNodes()} {
			for _, l := range graphtest.Must(gravlink.TopMissingFor(ctx, m, u, k, options...))[:10] {
				sums[i] += l.Score
			}
		}
	}
	return sums[0] / sums[1]
}

// Small networks and narrow filters are searched by screens, and the rest by students.
func TestANodesListHoldsMostOfTheScoreOfItsTrueTop(t *testing.T) {
	manyFits(t)
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided} {
		for seed, groups := range []int64{10, 18, 26} {
			m := fit(groupsWithHubs(layers, groups, uint64(seed)))
			every := func(step int64, targets bool) (nodes []int64) {
				first := 100 * groups * int64(csr.One(targets && layers == gravlink.TwoSided))
				for u := first + 3; u < first+100*groups; u += step {
					if m.Graph().Node(u) != nil {
						nodes = append(nodes, u)
					}
				}
				return nodes
			}
			for kind, held := range map[string]float64{
				"plain":    heldOfTheBest(m, every(3*groups+1, false)),
				"inward":   heldOfTheBest(m, every(3*groups+1, true), gravlink.Inward()),
				"filtered": heldOfTheBest(m, every(3*groups+1, false), gravlink.Among(every(3, true)...)),
			} {
				if held < 0.9 {
					t.Errorf("with layers %v and %d groups, %s lists hold %.2f of the best", layers, groups, kind, held)
				}
			}
		}
	}
}

// Short chains teach that loose ends link to each other, which no screen learns.
func TestLooseEndsAreOfferedEveryDegree(t *testing.T) {
	t.Parallel()
	var c gravlink.Changes
	var loose []int64
	for chain := range 60 {
		first := 1000 + 10*chain
		for u := first; u <= first+chain%4; u++ {
			c.AddLinks = append(c.AddLinks, gravlink.NamedLink{U: fmt.Sprint(u), V: fmt.Sprint(u + 1)})
		}
		loose = append(loose, int64(first))
	}
	for u := range int64(10) {
		c.AddNodes, loose = append(c.AddNodes, gravlink.NamedNode{Name: fmt.Sprint(2000 + u)}), append(loose, 2000+u)
	}
	for seed := range uint64(4) {
		m := fit(graphtest.Must(groupsWithHubs(gravlink.Directed, 6, seed).Apply(c)))
		if held := heldOfTheBest(m, loose); held < 0.9 {
			t.Errorf("the lists hold %.2f of the best", held)
		}
	}
}

// sparseGroups has groups of fifty with four links a node, so that three hops reach little of a group.
func sparseGroups(layers gravlink.Layers, seed uint64) *gravlink.Builder {
	b, random := &gravlink.Builder{Layers: layers}, rand.New(rand.NewPCG(seed, 6))
	member := func(group int64) int64 { return 50*group + int64(50*math.Pow(random.Float64(), 2)) }
	for range 4200 {
		group := random.Int64N(22)
		u := member(group)
		if random.IntN(10) == 0 {
			group = random.Int64N(22)
		}
		b.AddLink(u, member(group)+10_000*int64(csr.One(layers == gravlink.TwoSided)))
	}
	return b
}

func TestAListGoesBeyondThreeHopsWhereTheyLeaveLittleChoice(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		m := fit(graphtest.Must(sparseGroups(gravlink.TwoSided, seed).Graph()))
		var few, allowed []int64
		for u := range int64(1100) {
			if m.Graph().Node(u) != nil && m.Graph().Degree(u) <= 2 {
				few = append(few, u)
			}
			if v := 10_000 + u; u%4 == 0 && m.Graph().Node(v) != nil {
				allowed = append(allowed, v)
			}
		}
		if held := heldOfTheBest(m, few, gravlink.Among(allowed...)); held < 0.9 {
			t.Errorf("the lists hold %.2f of the best", held)
		}
	}
}

func TestInwardListsOfIsolatedNodesFindEachOther(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		b := sparseGroups(gravlink.Directed, seed)
		var isolated []int64
		for u := range int64(40) {
			b.AddLink(2000+2*u, 2001+2*u)
			b.AddNode(3000 + u)
			isolated = append(isolated, 3000+u)
		}
		if held := heldOfTheBest(fit(graphtest.Must(b.Graph())), isolated, gravlink.Inward()); held < 0.9 {
			t.Errorf("the lists hold %.2f of the best", held)
		}
	}
}

func TestTheLongestListHasEveryPartner(t *testing.T) {
	t.Parallel()
	m := fit(groupsWithHubs(0, 4, 1))
	g := m.Graph()
	for _, k := range []int{g.NumNodes(), math.MaxInt} {
		got, want := len(graphtest.Must(gravlink.TopMissingFor(ctx, m, 90, k))), g.NumNodes()-1-g.From(90).Len()
		if got != want {
			t.Errorf("a list of up to %d has %d partners of %d", k, got, want)
		}
	}
}
