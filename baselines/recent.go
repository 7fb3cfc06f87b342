package baselines

import (
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/index"
)

// Recent returns recent activity, a(u)·a(v), the yardstick for forecasts. a is
//
//	Σ 2^(−age/h) over a node's events,
//
// where age counts back from the last event of all, and the half-life h reaches back
// over a tenth of the events before that moment. Scores have about seven
// digits. A graph without times gives [gravlink.ErrInapplicable].
func Recent(g graph.Graph) (*Index, error) {
	if own, _ := g.(*gravlink.Graph); !own.Timed() {
		return nil, fmt.Errorf("%w: it needs times", gravlink.ErrInapplicable)
	}
	return newIndex(g, func(net *csr.Network) splitter { return index.NewActivity(net, decay(net.Events())) }), nil
}

func decay(events []csr.Event) func(time float64) float64 {
	const oldest = 100 // half-lives; more would vanish in float32
	older := sort.Search(len(events), func(i int) bool { return events[i].Time == events[len(events)-1].Time })
	if older == 0 {
		return func(float64) float64 { return 1 }
	}
	age := func(time float64) float64 { return events[older].Time/2 - time/2 } // halved, so it cannot overflow
	halfLife := max(age(events[older-1-older/10].Time), math.SmallestNonzeroFloat64)
	return func(time float64) float64 { return math.Exp2(-min(age(time)/halfLife, oldest)) }
}
