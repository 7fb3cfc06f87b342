package evidence

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func TestCheapFeaturesLeaveTheLinkOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := (*csr.Network)(graphtest.DrawLog(t, graphtest.DrawLayers(t), 9).Graph()).Flat()
		settings := Settings{Budget: BudgetFor(net)}
		settings.HubSample = rapid.SampledFrom([]int{2, 256}).Draw(t, "hub sample")
		s := New(par.Job{Workers: 1}, net, settings)
		for link := range s.Space().EachLink {
			without := New(par.Job{Workers: 1}, net.Without([]csr.Pair{link}), settings)
			for side, e := range s.EndsOf(link) {
				partner := []int32{link.V, link.U}[side : side+1]
				if partners, shift := s.Partners(e); !slices.Contains(partners, partner[0]+shift) ||
					s.LinksOf(e) != without.LinksOf(e)+1 {
					t.Fatalf("%v has the partners %v less %d, with the link %v", e, partners, shift, link)
				}
				if got, want := s.CheapFeatures(e, partner).Values,
					without.CheapFeatures(e, partner).Values; !slices.Equal(got, want) {
					t.Fatalf("%v sees %v as\n%v, and without the link as\n%v", e, link, got, want)
				}
			}
		}
	})
}
