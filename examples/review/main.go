// Review shows one round of it: list, check the top, give the verdicts back, and list again.
//
// The made-up network lacks 30% of its links, where a model assumes 10%. So the first
// list promises far fewer links than it holds, and the labels bring the second much nearer.
//
//	go run ./examples/review
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

const people, teamSize, reviewed = 900, 15, 200

// A round is what one list promised, and what checking it found.
type round struct {
	promised float64
	found    int
}

func main() {
	rounds, err := review(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for i, r := range rounds {
		fmt.Printf("round %d: of %d pairs, %.0f were promised to be links and %d were\n", i+1, reviewed, r.promised,
			r.found)
	}
}

// world returns the links that were recorded, and a way to check a pair.
func world() (g *gravlink.Graph, isLink map[gravlink.Pair]bool, err error) {
	var b gravlink.Builder
	isLink, random := map[gravlink.Pair]bool{}, rand.New(rand.NewPCG(1, 2))
	for v := range int64(people) {
		closeness := []float64{0.3, 0.6, 0.9}[v/teamSize%3]
		for u := range v {
			if x := random.Float64(); u/teamSize == v/teamSize && x < closeness || x < 0.001 {
				if isLink[gravlink.Pair{U: u, V: v}] = true; random.Float64() < 0.7 {
					b.AddLink(u, v)
				}
			}
		}
	}
	g, err = b.Graph()
	return g, isLink, err
}

func review(ctx context.Context) (rounds [2]round, err error) {
	g, isLink, err := world()
	if err != nil {
		return rounds, err
	}
	model, err := ensemble.Fit(ctx, g)
	if err != nil {
		return rounds, err
	}
	for i := range rounds {
		list, err := gravlink.TopMissing(ctx, model, reviewed)
		if err != nil {
			return rounds, err
		}
		var verdicts gravlink.Changes
		for _, l := range list {
			confirmed := isLink[gravlink.Pair{U: l.U, V: l.V}]
			verdicts.Labels = append(verdicts.Labels,
				gravlink.Label{U: g.Name(l.U), V: g.Name(l.V), Confirmed: confirmed})
			if rounds[i].promised += l.Score; confirmed {
				rounds[i].found++
			}
		}
		// No new fit is needed, and no labelled pair is listed again.
		if model, err = model.Apply(verdicts); err != nil {
			return rounds, err
		}
	}
	return rounds, nil
}
