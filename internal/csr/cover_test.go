package csr_test

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

func TestCoverIsTheGraphOfSourcesAndTargets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := (*csr.Network)(graphtest.DrawLog(t, gravlink.Directed, 30).Graph()).Flat()
		n := net.Skeleton().Nodes()
		var links []csr.Pair
		for p := range pairs.Of(net).EachLink {
			links = append(links, csr.Pair{U: p.U, V: p.V + int32(n)})
		}
		if want, _ := csr.Build(2*n, links); !reflect.DeepEqual(net.Cover(par.Job{}), want) {
			t.Fatalf("got %v, want %v", net.Cover(par.Job{}), want)
		}
	})
}
