package graphtest

import (
	"strconv"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/generate"
)

// DrawFacts returns some of three relations among up to most names, with repeats and self-loops.
func DrawFacts(t *rapid.T, most int) []gravlink.NamedFact {
	name := rapid.Map(rapid.IntRange(0, most-1), func(i int) string {
		return []string{"", "",
			"n"}[i%3] + strconv.Itoa(i)
	})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) gravlink.NamedFact {
		relation := rapid.SampledFrom([]string{"likes", "knows", "owns"}).Draw(t, "relation")
		return gravlink.NamedFact{U: name.Draw(t, "u"), Relation: relation, V: name.Draw(t, "v")}
	}), rapid.IntRange(0, 3*most).Draw(t, "least"), 6*most).Draw(t, "facts")
}

// Typed returns the graph of some facts.
func Typed(facts []gravlink.NamedFact) *gravlink.Graph {
	b := gravlink.Builder{Layers: gravlink.Typed}
	for _, f := range facts {
		b.AddFact(f)
	}
	return Must(b.Graph())
}

// People returns the facts of [generate.Facts].
func People(count int, seed uint64) (facts []gravlink.NamedFact) {
	generate.Facts(count, seed, func(u, relation, v string) {
		facts = append(facts, gravlink.NamedFact{U: u, Relation: relation, V: v})
	})
	return facts
}
