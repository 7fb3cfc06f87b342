package ensemble_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func labelled(m *ensemble.Model, labels []gravlink.Label) *ensemble.Model {
	return graphtest.Must(m.Apply(gravlink.Changes{Labels: labels}))
}

func labelsOn(g *gravlink.Graph, links []gravlink.Link, verdict func(gravlink.Link) bool) (labels []gravlink.Label) {
	for _, l := range links {
		labels = append(labels, gravlink.Label{U: g.Name(l.U), V: g.Name(l.V), Confirmed: verdict(l)})
	}
	return labels
}

func bothLists(m *ensemble.Model, k int) []gravlink.Link {
	return append(topMissing(m, k), graphtest.Must(gravlink.TopSpurious(ctx, m, k))...)
}

func TestLabelsGiveOneModelHoweverTheyCome(t *testing.T) {
	t.Parallel()
	g := graphtest.LesMiserables()
	alone := fit(g)
	labels := labelsOn(g, bothLists(alone, 40), func(l gravlink.Link) bool { return (l.U+l.V)%3 > 0 })
	added := labelled(alone, labels)
	if added.Refitted() || added.Notice() != "" {
		t.Errorf("refitted: %v, with the notice %q", added.Refitted(), added.Notice())
	}
	var file bytes.Buffer
	if err := added.Save(&file); err != nil {
		t.Fatal(err)
	}
	for how, m := range map[string]*ensemble.Model{
		"fitted":     fit(graphtest.Must(g.Apply(gravlink.Changes{Labels: labels}))),
		"loaded":     graphtest.Must(ensemble.Load(&file)),
		"two rounds": labelled(labelled(alone, labels[30:]), labels[:30]),
	} {
		graphtest.SameLinks(t, how, bothLists(m, 100), bothLists(added, 100))
	}
	graphtest.Sorted(t, added).Check(t, 30, 2, 2)
	for _, l := range labels {
		e := graphtest.Must(added.Explain(graphtest.Must(g.ID(l.U)), graphtest.Must(g.ID(l.V))))
		if e.Probability != map[bool]float64{true: 1}[l.Confirmed] || e.Linked != l.Confirmed || len(e.Reasons) != 1 {
			t.Fatalf("%v is explained as %+v", l, e)
		}
	}
	if a := graphtest.Must(added.Assess(ctx)); a.Now != a.AtFit {
		t.Errorf("the labels changed the assessment to %+v", a)
	}
}

func TestLabelsThatOnlyFlattenTheScoresLeaveTheSearchAlone(t *testing.T) {
	manyFits(t)
	g := graphtest.Clustered(1500, 6, 1)
	alone, coin := fit(g), rand.New(rand.NewPCG(1, 1))
	pairs := slices.DeleteFunc(topMissing(alone, 40_000), func(gravlink.Link) bool { return coin.IntN(40) > 0 })
	m := labelled(alone, labelsOn(g, pairs, func(gravlink.Link) bool { return coin.IntN(2) == 0 }))
	lists := func(m *ensemble.Model) []gravlink.Link {
		links := topMissing(m, 500)
		for u := range int64(300) {
			links = append(links, graphtest.Must(gravlink.TopMissingFor(ctx, m, 5*u, 10))...)
		}
		return links
	}
	want := lists(ensemble.Untaught(m))
	for i, l := range want {
		if want[i].Score = graphtest.Must(m.Score(l.U, l.V)); want[i].Score == l.Score {
			t.Fatalf("the labels left %v as it was", l)
		}
	}
	graphtest.SameLinks(t, "with labels", lists(m), want)
}

func TestLabelsThatFollowAFeatureReorderTheList(t *testing.T) {
	t.Parallel()
	g := graphtest.LesMiserables()
	alone := fit(g)
	hasHub := func(l gravlink.Link) bool { return max(g.From(l.U).Len(), g.From(l.V).Len()) >= 12 }
	pairs := slices.DeleteFunc(topMissing(alone, 900), func(l gravlink.Link) bool { return (l.U+l.V)%2 > 0 })
	m := labelled(alone, labelsOn(g, pairs, func(l gravlink.Link) bool { return !hasHub(l) }))
	hubs := func(m *ensemble.Model) int { return 100 - len(slices.DeleteFunc(topMissing(m, 100), hasHub)) }
	if before, after := hubs(ensemble.Untaught(m)), hubs(m); after > before/2 {
		t.Errorf("the pairs with a hub in the list went from %d to %d", before, after)
	}
	graphtest.Sorted(t, m).Check(t, 30, 2, 2)
}

func TestConfirmationsAloneTeachOnlyAtTheTopOfTheList(t *testing.T) {
	t.Parallel()
	g, yes := graphtest.LesMiserables(), func(gravlink.Link) bool { return true }
	for _, share := range []float64{0.005, 0.3} { // whatever the level of the scores
		alone := fit(g, ensemble.MissingShare(share))
		list := topMissing(alone, 60)
		for _, first := range []int{0, 30} {
			m := labelled(alone, labelsOn(g, list[first:first+30], yes))
			before, after := topMissing(ensemble.Untaught(m), 1)[0].Score, topMissing(m, 1)[0].Score
			if after > before != (first == 0) {
				t.Errorf("share %v, from place %d: the best score went from %v to %v", share, first, before, after)
			}
		}
	}
}

func TestConfirmedLinksAloneTeachNothing(t *testing.T) {
	t.Parallel()
	g := graphtest.LesMiserables()
	alone := fit(g)
	links := graphtest.Must(gravlink.TopSpurious(ctx, alone, g.NumLinks()))
	m := labelled(alone, labelsOn(g, links[200:], func(gravlink.Link) bool { return true }))
	graphtest.SameLinks(t, "with labels", bothLists(m, 50), bothLists(ensemble.Untaught(m), 50))
}

func TestRoundsOfConfirmationsKeepRaisingTheScores(t *testing.T) {
	manyFits(t)
	m, promised := fit(graphtest.Clustered(500, 4, 1)), 0.0
	for round := range 6 {
		list := topMissing(m, 20)
		now := floats.Sum(csr.Map(list, func(l gravlink.Link) float64 { return l.Score }))
		if now < promised-0.5 {
			t.Errorf("round %d promises %.1f after %.1f", round, now, promised)
		}
		m, promised = labelled(m, labelsOn(m.Graph(), list, func(gravlink.Link) bool { return true })), now
	}
}

func TestLabelsAtTheTopOfAListReplaceTheMissingShare(t *testing.T) {
	manyFits(t)
	r := graphtest.Must(datasets.Review(ctx, graphtest.Clustered(1500, 6, 1), 0))
	for i := range r.Before {
		if before, after := r.Before[i].Ratio(), r.After[i].Ratio(); before > 0.5 || after < 0.8 || after > 1.25 {
			t.Errorf("promised against found went from %.2f to %.2f", before, after)
		}
	}
}

// The most doubted links are about equally likely to be false, and less so than promised. That says little of the rest.
func TestLabelsOnTheMostDoubtedLinksLeaveTheRestAlone(t *testing.T) {
	needsData(t)
	g := graphtest.Must(datasets.Open("benchmark/yeast.mtx"))
	planted, labels, err := datasets.Planted(g, 0.08)
	m := fit(graphtest.Must(planted, err))
	labels = graphtest.Must(datasets.MostDoubtedFirst(ctx, m, labels))
	for _, n := range []int{10, 30, 100, 400} {
		a := graphtest.Must(datasets.Given(ctx, m, labels, n))
		if ratio := (1 - a.MeanScore) / (1 - a.Confirmed); ratio < 0.5 || ratio > 1.5 {
			t.Errorf("with %d labels from the top, %.2f times the false links are expected", n, ratio)
		}
	}
}

func TestConfirmedLinksSpeakForThoseAmongThemAndHardlyForTheRest(t *testing.T) {
	t.Parallel()
	m := fit(groupsWithHubs(0, 5, 1))
	all := csr.Map(graphtest.Must(gravlink.TopSpurious(ctx, m, 200)), func(l gravlink.Link) gravlink.Label {
		return gravlink.Label{U: m.Graph().Name(l.U), V: m.Graph().Name(l.V), Confirmed: true}
	})
	all[0].Confirmed = false
	doubt := func(m *ensemble.Model, links []gravlink.Label) float64 {
		return 1 - stat.Mean(graphtest.Must(datasets.ScoresOf(ctx, m, links)), nil)
	}
	for name, isGiven := range map[string]func(i int) bool{
		"a sample": func(i int) bool { return i%3 == 0 }, "nearly all": func(i int) bool { return i%20 != 10 },
	} {
		given := csr.Pick(all, csr.Where(61, isGiven))
		skipped := csr.Pick(all, csr.Where(61, func(i int) bool { return !isGiven(i) }))
		after := labelled(m, given)
		among, rest := doubt(after, skipped), doubt(after, all[100:])/doubt(m, all[100:])
		if among > 0.15 || rest < 0.5 {
			t.Errorf("with %s of the top labelled, the doubt is %.2f among them, and %.2f of what it was below",
				name, among, rest)
		}
	}
}

func TestConfirmedLinksClearASuspectAndRefutedOnesDoNot(t *testing.T) {
	t.Parallel()
	m := fit(spammedTowns().Graph())
	g := m.Graph()
	var labels []gravlink.Label
	for _, l := range graphtest.Must(gravlink.TopSpurious(ctx, m, g.NumLinks())) {
		if u, v := g.Name(l.U), g.Name(l.V); u == "spam" || v == "spam" {
			labels = append(labels, gravlink.Label{U: u, V: v, Confirmed: true})
		}
	}
	slices.Reverse(labels) // the least doubted first, which any spammer may have
	for n, want := range map[int][]string{2: {"flood", "spam"}, len(labels) - 3: {"flood"}} {
		if got := accused(labelled(m, labels[:n])); !slices.Equal(got, want) {
			t.Errorf("with %d links of spam confirmed, the suspects are %v", n, got)
		}
	}
	for i := range labels {
		labels[i].Confirmed = false
	}
	for _, left := range []int{20, 10, 3} {
		m := labelled(m, labels[left:])
		scores := graphtest.Must(datasets.ScoresOf(ctx, m, labels[3:max(left, 4)]))
		if got := accused(m); !slices.Contains(got, "spam") || stat.Mean(scores, nil) > 0.4 {
			t.Errorf("with all but %d links of spam refuted, the suspects are %v, and the scores %v", left, got, scores)
		}
	}
}

// The weights say which links are true, and the network cannot tell.
func TestLabelsTeachWhatTheNetworkCannot(t *testing.T) {
	manyFits(t)
	b, random := gravlink.Builder{Layers: gravlink.Weighted}, rand.New(rand.NewPCG(1, 2))
	var labels, noise []gravlink.Label
	for u, v := range ring(600, inOrder).Links() {
		x := random.NormFloat64()
		b.AddLinkWith(u, v, gravlink.Values{Weight: math.Exp(x)})
		labels = append(labels, gravlink.Label{U: fmt.Sprint(u), V: fmt.Sprint(v),
			Confirmed: x > random.NormFloat64()/2})
		noise = append(noise, gravlink.Label{U: fmt.Sprint(u), V: fmt.Sprint(v), Confirmed: random.IntN(2) == 0})
	}
	m := fit(graphtest.Must(b.Graph()))
	if a := graphtest.Must(datasets.Given(ctx, m, datasets.Shuffled(labels, 1), 200)); a.AUC < 0.85 ||
		math.Abs(a.MeanScore-a.Confirmed) > 0.07 {
		t.Errorf("with 200 labels, got %+v", a)
	}
	for seed, n := range []int{1, 5, 20, 200} {
		noise = datasets.Shuffled(noise, seed)
		// The same links, without the lesson.
		var c gravlink.Changes
		for _, l := range noise[:n] {
			if !l.Confirmed {
				c.RemoveLinks = append(c.RemoveLinks, gravlink.NamedLink{U: l.U, V: l.V})
			}
		}
		want := graphtest.Must(datasets.ScoresOf(ctx, graphtest.Must(m.Apply(c)), noise[n:]))
		got := graphtest.Must(datasets.ScoresOf(ctx, labelled(m, noise[:n]), noise[n:]))
		if agreement := stat.Kendall(got, want, nil); agreement < 0.999 {
			t.Errorf("%d random labels left a rank correlation of %.3f", n, agreement)
		}
	}
}

func TestLabelsOnProteins(t *testing.T) {
	needsData(t)
	for name, least := range map[string]float64{"krogan.csv.gz": 0.95, "gavin.csv.gz": 0.885} {
		g, labels, err := datasets.Confirmed("weighted/"+name, "weight")
		m := fit(graphtest.Must(g, err))
		a := graphtest.Must(datasets.Given(ctx, m, datasets.Shuffled(labels, 0), 400))
		if a.AUC < least || math.Abs(a.MeanScore-a.Confirmed) > 0.05 {
			t.Errorf("%s, with 400 labels at random: got %+v", name, a)
		}
		labels = graphtest.Must(datasets.MostDoubtedFirst(ctx, m, labels))
		for _, n := range []int{20, 100, 400} {
			without := graphtest.Must(datasets.Agree(ctx, m, labels[n:]))
			if a := graphtest.Must(datasets.Given(ctx, m, labels, n)); a.AUC < without.AUC-0.015 {
				t.Errorf("%s: %d labels from the top took the AUC from %.3f to %.3f", name, n, without.AUC, a.AUC)
			}
		}
	}
}

// cinema has viewers who each like two of six genres.
func cinema() *gravlink.Graph {
	b, random := gravlink.Builder{Layers: gravlink.TwoSided}, rand.New(rand.NewPCG(1, 2))
	for viewer := range 300 {
		for _, genre := range random.Perm(6)[:2] {
			for _, film := range random.Perm(40)[:1+random.IntN(15)] {
				b.AddNamedLink(fmt.Sprint("v", viewer), fmt.Sprint("genre ", genre, " film ", film))
			}
		}
	}
	return graphtest.Must(b.Graph())
}

func TestLowRatingsCountAgainstTheirKind(t *testing.T) {
	t.Parallel()
	m := fit(cinema())
	films := func(genre, from, to int) (list []gravlink.NamedLink) {
		for film := from; film < to; film++ {
			list = append(list, gravlink.NamedLink{U: "new", V: fmt.Sprint("genre ", genre, " film ", film)})
		}
		return list
	}
	for _, liked := range [][]gravlink.NamedLink{nil, append(films(0, 10, 12), films(1, 0, 2)...)} {
		shareOfGenre := func(disliked []gravlink.NamedLink) (share float64, changed *ensemble.Model) {
			changed = graphtest.Must(m.Apply(gravlink.Changes{AddLinks: liked, AddNonLinks: disliked,
				AddNodes: []gravlink.NamedNode{{Name: "new", Side: gravlink.FirstSide}}}))
			g := changed.Graph()
			for _, l := range graphtest.Must(gravlink.TopMissingFor(ctx, changed, graphtest.Must(g.ID("new")), 30)) {
				if strings.HasPrefix(g.Name(l.V), "genre 0") {
					share += 1.0 / 30
				}
			}
			return share, changed
		}
		before, _ := shareOfGenre(nil)
		after, changed := shareOfGenre(films(0, 0, 5))
		if liked != nil && before < 0.2 || after > before/3 {
			t.Errorf("with %d likes, the genre went from %.2f of the list to %.2f", len(liked), before, after)
		}
		g := changed.Graph()
		e := graphtest.Must(changed.Explain(graphtest.Must(g.ID("new")), graphtest.Must(g.ID("genre 0 film 30"))))
		if !slices.ContainsFunc(e.Reasons, func(r ensemble.Reason) bool {
			return r.Family == "known non-links" && r.Effect < 0 && g.HasNonLink(r.Nodes[0], r.Nodes[2])
		}) {
			t.Errorf("the reasons are %+v", e.Reasons)
		}
	}
}

func TestAViewerWithoutLinksGetsPopularFilms(t *testing.T) {
	t.Parallel()
	c := gravlink.Changes{}
	for film := range 300 {
		c.AddNonLinks = append(c.AddNonLinks, gravlink.NamedLink{U: fmt.Sprint("v", film),
			V: fmt.Sprint("flop ", film)})
	}
	c.AddNonLinks = append(c.AddNonLinks, gravlink.NamedLink{U: "new", V: "flop 0"})
	g := graphtest.Must(cinema().Apply(c))
	for _, l := range graphtest.Must(gravlink.TopMissingFor(ctx, fit(g), graphtest.Must(g.ID("new")), 10)) {
		if g.Degree(l.V) < 25 { // the mean is 20
			t.Errorf("%s has %d viewers", g.Name(l.V), g.Degree(l.V))
		}
	}
}

func TestFeaturesAreNamedAndLeaveOutTheOwnLink(t *testing.T) {
	g := graphtest.Karate()
	m := fit(g)
	f := graphtest.Must(m.Features(ctx, []gravlink.Pair{{U: 1, V: 34}, {U: 2, V: 1}}))
	for name, want := range map[string][]float64{
		"common neighbours/count": {4, 7}, "degrees/first degree": {17, 15}, "degrees/second degree": {16, 8},
	} {
		if j := slices.Index(f.Names, name); j < 0 || !floats.Equal([]float64{f.At(0, j), f.At(1, j)}, want) {
			t.Errorf("%s is column %d, and should be %v", name, j, want)
		}
	}
	if none := graphtest.Must(m.Features(ctx, nil)); !none.IsEmpty() || len(none.Names) != f.RawMatrix().Cols {
		t.Errorf("no pairs gave %+v", none)
	}
	if _, err := m.Features(ctx, []gravlink.Pair{{U: 1, V: 99}}); err == nil {
		t.Error("an unknown node was accepted")
	}
}

func TestOneKindOfVerdictIsNoSample(t *testing.T) {
	t.Parallel()
	g := graphtest.LesMiserables()
	m := fit(g)
	links := graphtest.Must(gravlink.TopSpurious(ctx, m, g.NumLinks()))
	pairs, rest := append(topMissing(m, 1000)[995:], links[100:105]...),
		labelsOn(g, links[:100], func(gravlink.Link) bool { return true })
	rest = append(rest, labelsOn(g, topMissing(m, 100), func(gravlink.Link) bool { return true })...)
	want := floats.Sum(graphtest.Must(datasets.ScoresOf(ctx, m, rest)))
	for _, verdict := range []bool{false, true} {
		given := labelled(m, labelsOn(g, pairs, func(gravlink.Link) bool { return verdict }))
		if got := floats.Sum(graphtest.Must(datasets.ScoresOf(ctx, given, rest))); math.Abs(got-want) > 0.05*want {
			t.Errorf("ten labels of %v took the sum of other scores from %.1f to %.1f", verdict, want, got)
		}
	}
}
