package baselines_test

import (
	"errors"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestRepeatsByHand(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Timed}
	for i, e := range [][2]int64{{1, 2}, {2, 1}, {2, 3}, {1, 2}} {
		b.AddLinkWith(e[0], e[1], gravlink.Values{Time: float64(i * i)})
	}
	g := graphtest.Must(b.Graph())
	for rule, want := range map[*baselines.Repeats][3]float64{
		graphtest.Must(baselines.Frequent(g)):      {3, 1, 0},
		graphtest.Must(baselines.Latest(g)):        {1.75, 1.5, 0},
		graphtest.Must(baselines.Decayed(g, 0.25)): {1.0/16 + 1.0/8 + 1.0/2, 1.0 / 4, 0},
	} {
		for i, p := range [][2]int64{{2, 1}, {2, 3}, {1, 3}} {
			if got := graphtest.Must(rule.Score(p[0], p[1])); got != want[i] {
				t.Errorf("%v scores %v, want %v", p, got, want[i])
			}
		}
	}
	if _, err := baselines.Latest(graphtest.Karate()); !errors.Is(err, gravlink.ErrInapplicable) {
		t.Errorf("without times: %v", err)
	}
}
