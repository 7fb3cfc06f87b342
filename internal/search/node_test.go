package search

import (
	"sync/atomic"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// No path leads to an isolated target, and the sources of highest degree score lowest.
func TestAnInwardListTriesSourcesOfEveryDegree(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.TwoSided}
	for u := range int64(1000) {
		for v := range 1 + 3*(u%2) {
			b.AddLink(u, 1000+(u+v)%50)
		}
	}
	b.AddNodeOn(gravlink.SecondSide, 2000)
	net := (*csr.Network)(graphtest.Must(b.Graph())).Flat()
	s, g := searcherByResource(net, -1, new(atomic.Int64)), net.Skeleton()
	isolated := int32(0)
	for g.Degree(isolated) > 0 {
		isolated++
	}
	inward := s.space.Where(&pairs.Filter{Inward: true})
	list := graphtest.Must(s.Lists(t.Context(), par.Job{}, inward, []int32{isolated}, 10))[0]
	if len(list) != 10 {
		t.Fatalf("the list has %d sources", len(list))
	}
	for _, l := range list {
		if g.Degree(l.U) != 1 {
			t.Errorf("source %d has %d links, want 1", l.U, g.Degree(l.U))
		}
	}
}
