package baselines_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
)

func Example() {
	var b gravlink.Builder
	for _, link := range [][2]int64{{1, 2}, {1, 3}, {2, 4}, {3, 4}, {3, 5}, {3, 6}} {
		b.AddLink(link[0], link[1])
	}
	g, _ := b.Graph()

	index := baselines.RA(g)
	best, err := gravlink.TopMissingFor(context.Background(), index, 1, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best)
	fmt.Println(index.Shares(context.Background(), best[0].U, best[0].V))
	// Output:
	// [{1 4 0.75}]
	// [{2 0.5} {3 0.25}] <nil>
}
