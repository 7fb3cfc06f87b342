// Weights lets the model weigh a measured confidence against the network around a link.
//
// In its made-up experiment, proteins of one complex are found together with
// high confidence, and stray pairs with low. Two links have the same
// surroundings, so only their confidence can tell them apart.
//
//	go run ./examples/weights
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

const (
	proteins, complexSize = 400, 10
	faint, strong         = proteins, proteins + 1 // each found only with protein 0
)

func main() {
	truths, err := judge(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("at a confidence of 0.1 the link is false with probability %.2g, and at 0.9 with %.2g\n",
		1-truths[0], 1-truths[1])
}

func experiment() (*gravlink.Graph, error) {
	b, random := gravlink.Builder{Layers: gravlink.Weighted}, rand.New(rand.NewPCG(1, 2))
	for u := range int64(proteins) {
		for v := range u {
			if together := u/complexSize == v/complexSize; together && random.Float64() < 0.7 {
				b.AddLinkWith(u, v, gravlink.Values{Weight: 0.5 + 0.5*random.Float64()})
			} else if !together && random.Float64() < 0.002 {
				b.AddLinkWith(u, v, gravlink.Values{Weight: 0.05 + 0.3*random.Float64()})
			}
		}
	}
	b.AddLinkWith(0, faint, gravlink.Values{Weight: 0.1})
	b.AddLinkWith(0, strong, gravlink.Values{Weight: 0.9})
	return b.Graph()
}

// judge returns the probabilities of the faint and the strong link.
func judge(ctx context.Context) (truths []float64, err error) {
	g, err := experiment()
	if err != nil {
		return nil, err
	}
	model, err := ensemble.Fit(ctx, g)
	if err != nil {
		return nil, err
	}
	for _, prey := range []int64{faint, strong} {
		truth, err := model.Score(0, prey)
		if err != nil {
			return nil, err
		}
		truths = append(truths, truth)
	}
	return truths, nil
}
