package ensemble

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// The people lack a tenth of their facts, at random.
var people = sync.OnceValues(func() (*Typed, map[gravlink.NamedFact]bool) {
	hidden, random := map[gravlink.NamedFact]bool{}, rand.New(rand.NewPCG(1, 1))
	facts := slices.DeleteFunc(graphtest.People(150, 1), func(f gravlink.NamedFact) bool {
		if random.IntN(10) == 0 {
			hidden[f] = true
		}
		return hidden[f]
	})
	return graphtest.Must(FitTyped(context.Background(), graphtest.Typed(facts))), hidden
})

func named(g *gravlink.Graph, f gravlink.Fact) gravlink.NamedFact {
	return gravlink.NamedFact{U: g.Name(f.U), Relation: f.Relation, V: g.Name(f.V)}
}

func topFacts(m *Typed, k int, options ...gravlink.Option) []gravlink.Fact {
	return graphtest.Must(gravlink.TopMissingFacts(context.Background(), m, k, options...))
}

func TestMissingFactsAreFoundAndNoSecondBirthplace(t *testing.T) {
	m, hidden := people()
	g, hits, promised, relations := m.Graph(), 0.0, 0.0, map[string]bool{}
	for _, f := range topFacts(m, len(hidden)) {
		hits, promised, relations[f.Relation] = hits+float64(csr.One(hidden[named(g, f)])), promised+f.Score, true
		for other := range g.Facts() {
			if f.Relation == "born_in" && other.Relation == "born_in" && other.U == f.U {
				t.Errorf("%v is listed beside %v", named(g, f), named(g, other))
			}
		}
	}
	if hits < 0.65*float64(len(hidden)) || promised > 1.3*hits || hits > 1.3*promised || len(relations) < 5 ||
		m.Notice() != "" {
		t.Errorf("of %d, %.0f were promised and %.0f found, of %v; notice %q", len(hidden), promised, hits, relations,
			m.Notice())
	}
}

func TestListsOfFactsAreTheSortedScores(t *testing.T) {
	graphtest.Long(t)
	m, _ := people()
	g := m.Graph()
	var all []gravlink.Fact
	for u, v := range graphtest.PossiblePairs(g) {
		for _, relation := range g.Relations() {
			all = append(all, gravlink.Fact{U: u, Relation: relation, V: v})
		}
	}
	for i, score := range graphtest.Must(gravlink.ScoreFacts(t.Context(), m, all)) {
		all[i].Score = score
	}
	slices.SortStableFunc(all, func(a, b gravlink.Fact) int { return cmp.Compare(b.Score, a.Score) })
	check := func(what string, got []gravlink.Fact, keep func(f gravlink.Fact) bool) {
		t.Helper()
		want := slices.DeleteFunc(slices.Clone(all),
			func(f gravlink.Fact) bool { return !keep(f) || g.HasFact(f) != (what == "spurious") })
		if what == "spurious" {
			slices.Reverse(want)
		}
		if len(got) == 0 || !slices.EqualFunc(got, want[:len(got)],
			func(a, b gravlink.Fact) bool { return a.Score == b.Score && keep(a) }) {
			t.Errorf("%s: got %v, want %v", what, got, want[:len(got)])
		}
	}
	best, country := topFacts(m, 1)[0], graphtest.Must(g.ID("country1"))
	check("all", topFacts(m, 40), func(gravlink.Fact) bool { return true })
	check("spurious", graphtest.Must(gravlink.TopSpuriousFacts(t.Context(), m, 40)),
		func(gravlink.Fact) bool { return true })
	check("only", topFacts(m, 8, gravlink.Only("speaks")), func(f gravlink.Fact) bool { return f.Relation == "speaks" })
	check("except", topFacts(m, 8, gravlink.ExceptFacts(best)), func(f gravlink.Fact) bool { return f != best })
	check("among", topFacts(m, 3, gravlink.Among(country)), func(f gravlink.Fact) bool { return f.V == country })
	check("node", graphtest.Must(gravlink.TopMissingFactsFor(t.Context(), m, best.U, 30)),
		func(f gravlink.Fact) bool { return f.U == best.U })
	check("inward", graphtest.Must(gravlink.TopMissingFactsFor(t.Context(), m, country, 30, gravlink.Inward())),
		func(f gravlink.Fact) bool { return f.V == country })
}

func TestRulesComeWithTheirRecord(t *testing.T) {
	m, _ := people()
	g := m.Graph()
	f := topFacts(m, 1, gravlink.Only("employs"))[0]
	var pairs, hits int
	for x := range g.Facts() {
		if x.Relation == "works_at" {
			pairs, hits = pairs+1, hits+csr.One(g.HasFact(gravlink.Fact{U: x.V, Relation: "employs", V: x.U}))
		}
	}
	want := fmt.Sprintf("%s works_at %s, and %d of %d such pairs are joined by employs", g.Name(f.V), g.Name(f.U),
		hits, pairs)
	e := graphtest.Must(m.Explain(f.U, f.Relation, f.V))
	if e.Probability != f.Score || e.Reasons[0].Text != want || strings.Contains(fmt.Sprint(e), "%!") {
		t.Errorf("got %+v, want %q", e, want)
	}
	if _, err := m.Score(f.U, "nonsense", f.V); !errors.Is(err, gravlink.ErrUnknownRelation) {
		t.Errorf("an unknown relation gives %v", err)
	}
}

func TestATypedModelServesNewNodesLabelsAndFalseFacts(t *testing.T) {
	m, _ := people()
	c := gravlink.Changes{AddFacts: []gravlink.NamedFact{{U: "new", Relation: "born_in", V: "city1"}}}
	for i := range 6 {
		c.AddFacts = append(c.AddFacts, gravlink.NamedFact{U: "spam", Relation: "speaks", V: fmt.Sprint("city", i)})
	}
	c.Labels = []gravlink.Label{{U: "new", Relation: "speaks", V: "language0"}}
	m = graphtest.Must(m.Apply(c))
	g := m.Graph()
	node := graphtest.Must(g.ID("new"))
	best := graphtest.Must(gravlink.TopMissingFactsFor(t.Context(), m, node, 1, gravlink.Only("citizen_of")))[0]
	refuted := graphtest.Must(m.Score(node, "speaks", graphtest.Must(g.ID("language0"))))
	worst, suspects := graphtest.Must(gravlink.TopSpuriousFacts(t.Context(), m, 1))[0],
		graphtest.Must(m.Suspects(t.Context(), 5))
	if g.Name(best.V) != "country1" || refuted != 0 || g.Name(worst.U) != "spam" || len(suspects) == 0 ||
		g.Name(suspects[0].Node) != "spam" {
		t.Errorf("best %v, refuted %v, worst %v, suspects %v", named(g, best), refuted, named(g, worst), suspects)
	}
	if _, err := m.On(graphtest.Typed([]gravlink.NamedFact{{U: "a", Relation: "other", V: "b"}})); !errors.Is(err,
		gravlink.ErrInapplicable) {
		t.Errorf("other relations give %v", err)
	}
}

func TestTheDoubtOnFactsAddsUpToAboutTheFalseOnes(t *testing.T) {
	t.Parallel()
	g, planted, err := eval.FactTest{Plant: eval.WrongEnd, Share: 0.05}.Split(graphtest.Typed(graphtest.People(150, 2)))
	m, doubt := graphtest.Must(FitTyped(t.Context(), graphtest.Must(g, err))), 0.0
	for _, f := range graphtest.Must(gravlink.TopSpuriousFacts(t.Context(), m, g.NumFacts())) {
		doubt += 1 - f.Score
	}
	if ratio := doubt / float64(len(planted)); ratio < 0.5 || ratio > 2 {
		t.Errorf("%.1f facts are expected to be false, and %d are", doubt, len(planted))
	}
}

func TestTheFalseFactsOfABadNodeDoNotVouchForEachOther(t *testing.T) {
	t.Parallel()
	for _, isSource := range []bool{true, false} {
		facts, random := graphtest.People(150, 2), rand.New(rand.NewPCG(2, 2))
		clean := graphtest.Typed(facts)
		for _, node := range random.Perm(clean.NumNodes())[:40] {
			f := gravlink.NamedFact{U: "spam", Relation: facts[random.IntN(len(facts))].Relation}
			if f.V = clean.Name(int64(node)); !isSource {
				f.U, f.V = f.V, f.U
			}
			facts = append(facts, f)
		}
		m := graphtest.Must(FitTyped(t.Context(), graphtest.Typed(facts)))
		if s := graphtest.Must(m.Suspects(t.Context(), 1)); len(s) == 0 || s[0].Score < 0.9 ||
			m.Graph().Name(s[0].Node) != "spam" {
			t.Errorf("with spam as the source %v, the suspects are %v", isSource, s)
		}
	}
}

func TestANodeThatOwnsARelationIsNoSuspect(t *testing.T) {
	t.Parallel()
	var members []gravlink.NamedFact
	for _, f := range graphtest.People(150, 1) {
		if f.Relation == "born_in" && len(members) < 40 {
			members = append(members, gravlink.NamedFact{U: "club", Relation: "has_member", V: f.U})
		}
	}
	old, _ := people()
	old = graphtest.Must(old.Apply(gravlink.Changes{AddFacts: members}))
	for name, m := range map[string]*Typed{"old": old, "new": graphtest.Must(FitTyped(t.Context(), old.Graph()))} {
		if s := graphtest.Must(m.Suspects(t.Context(), 1)); len(s) > 0 {
			t.Errorf("the %s model suspects %s", name, m.Graph().Name(s[0].Node))
		}
	}
}

func TestABadNodeWithMuchOfARelationIsASuspect(t *testing.T) {
	t.Parallel()
	var facts []gravlink.NamedFact
	add := func(u, relation, v string) { facts = append(facts, gravlink.NamedFact{U: u, Relation: relation, V: v}) }
	random := rand.New(rand.NewPCG(1, 2))
	for p := range 500 {
		person, team := fmt.Sprint("p", p), p/10
		add(person, "works_at", fmt.Sprint("firm", team))
		add(person, "lives_in", fmt.Sprint("city", team%20))
		if team < 25 && p%10 > 5 {
			add(fmt.Sprint("p", 10*team), "manages", person)
		}
	}
	for range 45 {
		add("spam", "manages", fmt.Sprint("p", random.IntN(500)))
	}
	m := graphtest.Must(FitTyped(t.Context(), graphtest.Typed(facts)))
	if s := graphtest.Must(m.Suspects(t.Context(), 2)); len(s) != 1 || m.Graph().Name(s[0].Node) != "spam" {
		t.Errorf("the suspects are %v", s)
	}
}

func TestASavedTypedModelKeepsItsAnswers(t *testing.T) {
	m, _ := people()
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		t.Fatal(err)
	}
	if got := topFacts(graphtest.Must(LoadTyped(bytes.NewReader(file.Bytes()))), 20); !slices.Equal(got,
		topFacts(m, 20)) {
		t.Errorf("the list is now %v", got)
	}
	if _, err := Load(bytes.NewReader(file.Bytes())); !errors.Is(err, gravlink.ErrInapplicable) {
		t.Errorf("Load gives %v", err)
	}
	graphtest.Long(t)
	learned, network := sectionsIn(file.Bytes())
	root := parsed(learned)
	spoil("", root.(map[string]any)["Typed"], func(x any) { root.(map[string]any)["Typed"] = x }, func(what string) {
		text := graphtest.Must(json.Marshal(root))
		m, err := LoadTyped(bytes.NewReader(sealed(2, uint32(len(text)), text, network)))
		if err == nil {
			_, err = m.Explain(0, "born_in", 1)
		}
		if err != nil && !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: %v", what, err)
		}
	})
}

func measureTyped(t *testing.T, test eval.FactTest, g *gravlink.Graph) (m *Typed, r eval.FactResult) {
	r = graphtest.Must(test.Measure(t.Context(), g,
		func(ctx context.Context, g *gravlink.Graph) (_ gravlink.FactScorer, err error) {
			m, err = FitTyped(ctx, g)
			return m, err
		}))
	return m, r
}

func TestRandomFactsGiveChanceAndTheNotice(t *testing.T) {
	graphtest.Long(t)
	random, facts := rand.New(rand.NewPCG(1, 1)), make([]gravlink.NamedFact, 2000)
	for i := range facts {
		facts[i] = gravlink.NamedFact{U: nodeName(random.IntN(200)), Relation: nodeName(random.IntN(6)),
			V: nodeName(random.IntN(200))}
	}
	m, r := measureTyped(t, eval.FactTest{}, graphtest.Typed(facts))
	const chance = 0.03 // the mean reciprocal of 1 to 200
	if math.Abs(r.MRR-chance) > 0.02 || r.ScoreTotal > 1 || !strings.Contains(m.Notice(), "near chance") ||
		len(graphtest.Must(m.Suspects(t.Context(), 9))) > 0 {
		t.Errorf("MRR %.3f, %.1f promised, notice %q", r.MRR, r.ScoreTotal, m.Notice())
	}
}

func TestManyRandomTypesGetTheNotice(t *testing.T) {
	graphtest.Long(t)
	for seed := range uint64(4) {
		random, facts := rand.New(rand.NewPCG(seed, 1)), make([]gravlink.NamedFact, 800)
		for i := range facts {
			facts[i] = gravlink.NamedFact{U: nodeName(random.IntN(200)), Relation: nodeName(random.IntN(350)),
				V: nodeName(random.IntN(200))}
		}
		if m := graphtest.Must(FitTyped(t.Context(), graphtest.Typed(facts))); m.Notice() == "" {
			t.Errorf("seed %d: %+v", seed, m.searcher.Odds.Check)
		}
	}
}

func TestATableHelpsWithFacts(t *testing.T) {
	graphtest.Long(t)
	var facts []gravlink.NamedFact
	var names, towns []string
	for i := range 400 {
		facts = append(facts, gravlink.NamedFact{U: nodeName(i), Relation: "supports",
			V: fmt.Sprint("club", (i+csr.One(i%7 == 0)*i/7)%20)})
		names, towns = append(names, nodeName(i)), append(towns, fmt.Sprint(i%20))
	}
	g, _, err := graphtest.Typed(facts).WithTable(gravlink.Table{Names: names,
		Columns: []gravlink.Column{gravlink.CategoryColumn("town", towns)}})
	if m, r := measureTyped(t, eval.FactTest{}, graphtest.Must(g, err)); r.MRR < 0.6 {
		t.Errorf("the MRR is %.3f, with the columns %q", r.MRR, m.TableColumns())
	}
}

func TestTinyTypedGraphsGetProbabilities(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := graphtest.Must(FitTyped(context.Background(), graphtest.Typed(graphtest.DrawFacts(t, 3))))
		for _, f := range slices.Concat(topFacts(m, 5),
			graphtest.Must(gravlink.TopSpuriousFacts(context.Background(), m, 5))) {
			if e := graphtest.Must(m.Explain(f.U, f.Relation, f.V)); !(f.Score > 0 && f.Score < 1) ||
				e.Probability != f.Score {
				t.Fatalf("%v is explained as %+v", f, e)
			}
		}
	})
}

func TestTheTypedFitDependsOnNeitherWorkersNorOrder(t *testing.T) {
	graphtest.Long(t)
	facts := graphtest.People(30, 2)
	want := topFacts(graphtest.Must(FitTyped(t.Context(), graphtest.Typed(facts), Workers(1))), 9)
	slices.Reverse(facts)
	if got := topFacts(graphtest.Must(FitTyped(t.Context(), graphtest.Typed(facts), Workers(5))), 9,
		gravlink.Workers(3)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatListsOfFactsLeaveOut(t *testing.T) {
	m, _ := people()
	top := topFacts(m, 20)
	least := top[9].Score
	if got := topFacts(m, 20, gravlink.MinScore(least)); len(got) < 10 || got[len(got)-1].Score != least {
		t.Errorf("down to %v, the list is %v", least, got)
	}
	best := named(m.Graph(), top[0])
	m = graphtest.Must(m.Apply(gravlink.Changes{Labels: []gravlink.Label{{U: best.U, Relation: best.Relation,
		V: best.V}}}))
	all := graphtest.Must(gravlink.TopMissingFactsFor(t.Context(), m, top[0].U, math.MaxInt,
		gravlink.Only(best.Relation)))
	if slices.ContainsFunc(all, func(f gravlink.Fact) bool { return f.V == top[0].V }) {
		t.Errorf("the refuted %v is listed", best)
	}
}

func TestANodesOnlyFactHasTheAssumedShare(t *testing.T) {
	m, _ := people()
	m = graphtest.Must(m.Apply(gravlink.Changes{AddFacts: []gravlink.NamedFact{{U: "new", Relation: "born_in",
		V: "city1"}}}))
	e := graphtest.Must(m.Explain(graphtest.Must(m.Graph().ID("new")), "born_in",
		graphtest.Must(m.Graph().ID("city1"))))
	if math.Abs(e.Probability-(1-DefaultFalseShare)) > 1e-12 || len(e.Reasons) != 1 {
		t.Errorf("got %+v", e)
	}
}

func TestShardsOfFactsPerNodeHaveEachNodesOwnList(t *testing.T) {
	m, _ := people()
	want := map[gravlink.Fact]bool{}
	for node := range m.Graph().NodeIDs() {
		for _, f := range graphtest.Must(gravlink.TopMissingFactsFor(t.Context(), m, node, 2, gravlink.Inward())) {
			want[f] = true
		}
	}
	lists := 0
	for part := range 3 {
		for list, err := range gravlink.TopMissingFactsPerNode(t.Context(), m, 2, gravlink.Inward(),
			gravlink.Shard(part, 3)) {
			lists++
			for _, f := range graphtest.Must(list, err) {
				if !want[f] {
					t.Fatalf("%v is in no node's list, or comes twice", f)
				}
				delete(want, f)
			}
		}
	}
	if lists != m.Graph().NumNodes() || len(want) > 0 {
		t.Errorf("%d lists lack %d facts", lists, len(want))
	}
}
