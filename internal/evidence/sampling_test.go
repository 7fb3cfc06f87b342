package evidence

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCoreFeaturesAreTheirColumns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawRich(t)
		log, timed := drawTimed(t)
		rich := newSource(net, settings)
		for _, s := range []*Source{rich, rich.ColdStart(), sourceOf(log, timed)} {
			row := make([]float32, s.Width())
			for i := range row {
				row[i] = float32(i + 1)
			}
			x := func(name string) float32 { return float32(slices.Index(s.Columns(), name) + 1) }
			want := CoreFeatures{
				Degrees: [2]float32{x("degrees/first degree"), x("degrees/second degree")},
				Common:  x("common neighbours/count"), Resource: x("common neighbours/resource"),
				Walk3:     (x("three-hop paths/first walk") + x("three-hop paths/second walk")) / 2,
				LongWalks: x("walks/long"), Distance: x("distance/steps"),
				Cosines: [2]float32{x("three-hop paths/first cosines"), x("three-hop paths/second cosines")},
				Along:   (x("directed three-hop paths/first walk") + x("directed three-hop paths/second walk")) / 2,
				Reverse: x("reverse link/exists") > 0, LinkRate: x("activity/link rate"),
			}
			if got := s.Core(row); got != want {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	})
}

func TestCoreFeatureWithoutItsColumnPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a renamed column went unnoticed")
		}
	}()
	newLayout([]family{{name: "degrees", end: columns(nil, "links"), core: degreeCore()}})
}
