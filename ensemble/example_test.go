package ensemble_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

func Example() {
	// Twenty teams of six, in which all know each other, except members 0 and 1.
	var b gravlink.Builder
	for u := range int64(120) {
		for v := u - u%6; v < u; v++ {
			if u != 1 {
				b.AddLink(u, v)
			}
		}
	}
	b.AddLink(10, 100) // and one link by mistake
	g, _ := b.Graph()

	ctx := context.Background()
	model, err := ensemble.Fit(ctx, g)
	if err != nil {
		log.Fatal(err)
	}
	missing, _ := gravlink.TopMissing(ctx, model, 1)
	spurious, _ := gravlink.TopSpurious(ctx, model, 1)
	why, _ := model.Explain(missing[0].U, missing[0].V)
	fmt.Println("missing:", missing[0].U, missing[0].V, "who both know", why.Shared)
	fmt.Println("spurious:", spurious[0].U, spurious[0].V)
	// Output:
	// missing: 0 1 who both know [2 3 4 5]
	// spurious: 10 100
}
