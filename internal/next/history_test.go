package next

import (
	"context"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestHalvedIsAPowerOfTwo(t *testing.T) {
	for x := float32(0); x < 24; x += 0.013 {
		if got, want := float64(halved(x)), math.Exp2(-float64(x)); math.Abs(got/want-1) > 2e-5 {
			t.Fatalf("%v gives %v, want %v", x, got, want)
		}
	}
}

func drawNetwork(t *rapid.T) *csr.Network {
	return (*csr.Network)(graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 20).Graph())
}

func TestAPairsSumsEqualThoseOverItsEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNetwork(t)
		h, events := graphtest.Must(NewHistory(context.Background(), oneWorker, net, Settings{Events: 90})),
			net.Events()
		for _, own := range events {
			var count int32
			var want [rates]float64
			for _, e := range events {
				if e.Pair() == own.Pair() {
					count++
					age := len(events) - slices.IndexFunc(events,
						func(other csr.Event) bool { return other.Time == e.Time })
					for i, rate := range h.decay {
						want[i] += math.Exp2(-float64(age) * float64(rate))
					}
				}
			}
			p := h.pair(own.U, own.V)
			for i, got := range p.at(h.all.count, &h.decay) {
				if p.count != count || math.Abs(float64(got)/want[i]-1) > 1e-3 {
					t.Fatalf("%v has %d events and the sum %v, want %d and %v", own, p.count, got, count, want[i])
				}
			}
		}
	})
}

// A fit replays a network whose arrays hold the future too.
func TestNothingAfterAMomentReachesItsRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, s := drawNetwork(t), Settings{Events: 90}
		past := net.Until(float64(rapid.IntRange(-3, 9).Draw(t, "moment")))
		replayed, known := newHistory(oneWorker, net, s).newDescriber(),
			graphtest.Must(NewHistory(context.Background(), oneWorker, past, s)).newDescriber()
		if err := replayed.replay(context.Background(), len(past.Events())); err != nil {
			t.Fatal(err)
		}
		for u := range net.Places() {
			byNode := func(a, b candidate) int { return int(a.node - b.node) }
			got, want := replayed.candidates(u, false), known.candidates(u, false)
			slices.SortFunc(got, byNode)
			if slices.SortFunc(want, byNode); !slices.Equal(got, want) {
				t.Fatalf("node %d has the candidates %v, and without the future %v", u, got, want)
			}
			for v := range net.Places() {
				if got, want := replayed.appendRow(nil, u, v), known.appendRow(nil, u, v); !slices.Equal(got, want) {
					t.Fatalf("%d and %d have the row %v, and without the future %v", u, v, got, want)
				}
			}
		}
	})
}

func TestALateEventNeedsNoReplay(t *testing.T) {
	const day, events = 86400, 2000
	g := graphtest.Groups(events/5, gravlink.Timed, strconv.Itoa)
	h := graphtest.Must(NewHistory(t.Context(), oneWorker, (*csr.Network)(g), Settings{Events: events}))
	for late, wantsReplay := range map[int]bool{0: false, 100: false, events / 2: true} {
		link := gravlink.NamedLink{U: "1", V: "2", Values: gravlink.Values{Time: float64(day * (events - late))}}
		view := graphtest.Must(g.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{link}}))
		if replays := h.On((*csr.Network)(view)) == nil; replays != wantsReplay {
			t.Errorf("an event that is %d late replays the log: %v", late, replays)
		}
	}
}
