package methods_test

import (
	"context"
	"errors"
	"path"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/methods"
)

// BenchmarkTopMissing is for profiling; bench/run makes the comparisons.
func BenchmarkTopMissing(b *testing.B) {
	ctx := context.Background()
	for _, network := range datasets.Large {
		b.Run(path.Base(network), func(b *testing.B) {
			g, err := datasets.Open(network)
			if errors.Is(err, datasets.ErrUnset) {
				b.Skip(err)
			} else if err != nil {
				b.Fatal(err)
			}
			for _, name := range []string{"ra", "cn", "jaccard", "lpca", "auto"} {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						scorer := graphtest.Must(graphtest.Must(methods.Lookup(name)).Fit(ctx, g, methods.Config{}))
						graphtest.Must(gravlink.TopMissing(ctx, scorer, 1000))
					}
				})
			}
		})
	}
}
