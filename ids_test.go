package gravlink_test

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func savedAndRead(g *gravlink.Graph) *gravlink.Graph {
	var file bytes.Buffer
	_ = (*csr.Network)(g).Flat().Write(&file) // a Buffer cannot fail
	return (*gravlink.Graph)(graphtest.Must(csr.Read(&file)))
}

func TestAnIDNeverPassesToAnotherNode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layers := rapid.SampledFrom([]gravlink.Layers{0, gravlink.TwoSided}).Draw(t, "layers")
		g, owners := graphtest.DrawLog(t, layers, 4).Graph(), map[int64]gravlink.NamedNode{}
		for range 6 {
			c := gravlink.Changes{AddNodes: graphtest.DrawLog(t, layers, 6).Nodes}
			for id := range g.NodeIDs() {
				node := gravlink.NamedNode{Name: g.Name(id), Side: g.Side(id)}
				if owner, used := owners[id]; used && owner != node {
					t.Fatalf("the ID %d passed from %v to %v", id, owner, node)
				}
				if owners[id] = node; rapid.Bool().Draw(t, "removed") {
					c.RemoveNodes = append(c.RemoveNodes, node)
				}
			}
			g = savedAndRead(graphtest.Must(g.Apply(c)))
		}
	})
}

func TestAKeptFilterDoesNotPassANewNode(t *testing.T) {
	g := graphtest.LesMiserables()
	last := int64(g.NumNodes() - 1)
	kept := gravlink.Among(last)
	g = graphtest.Must(g.Apply(gravlink.Changes{RemoveNodes: []gravlink.NamedNode{{Name: g.Name(last)}}}))
	g = graphtest.Must(g.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "Zoe", V: "Valjean"}}}))
	list, err := gravlink.TopMissing(context.Background(), baselines.CN(g), 5, kept)
	if !errors.Is(err, gravlink.ErrUnknownNode) {
		t.Errorf("the filter of a removed node gives %v, %v", list, err)
	}
}

func TestANumberOnTwoSidesIsItsOwnNodeOrNone(t *testing.T) {
	number := rapid.OneOf(rapid.Int64Range(-2, 9), rapid.Int64Range(csr.FarID-1, csr.FarID+9), rapid.Int64())
	rapid.Check(t, func(t *rapid.T) {
		b := gravlink.Builder{Layers: gravlink.TwoSided}
		links := rapid.SliceOfN(rapid.SliceOfN(number, 2, 2), 1, 8).Draw(t, "links")
		for _, link := range links {
			b.AddLink(link[0], link[1])
		}
		g := graphtest.Must(b.Graph())
		for _, link := range links {
			user, item := strconv.FormatInt(link[0], 10), strconv.FormatInt(link[1], 10)
			if g.Side(link[0]) != gravlink.FirstSide || g.Name(link[0]) != user {
				t.Fatalf("the ID %s is of %q, on the %v", user, g.Name(link[0]), g.Side(link[0]))
			}
			if g.Name(link[1]) != item {
				t.Fatalf("the ID %s is of %q", item, g.Name(link[1]))
			}
			if !g.HasLink(link[0], graphtest.Must(g.IDOn(gravlink.SecondSide, item))) {
				t.Fatalf("%v is lost", link)
			}
		}
	})
}

func TestANumberedUserGetsTheirOwnList(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.TwoSided}
	for _, link := range [][2]int64{{1, 1}, {2, 1}, {2, 2}, {3, 2}, {3, 3}} {
		b.AddLink(link[0], link[1])
	}
	ctx, g := context.Background(), graphtest.Must(b.Graph())
	list := graphtest.Must(gravlink.TopMissingFor(ctx, baselines.L3(g), 1, 5))
	if len(list) != 1 || g.Name(list[0].U) != "1" || g.Name(list[0].V) != "2" {
		t.Errorf("user 1 gets %v", list)
	}
	if _, err := gravlink.TopMissingFor(ctx, baselines.L3(g), 1, 5, gravlink.Among(2)); err == nil {
		t.Error("the number of an item was taken for its ID")
	}
	g = graphtest.Must(g.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "6", V: "1"}, {U: "7", V: "2"}}}))
	for id := range int64(20) {
		if g.Name(id) != strconv.FormatInt(id, 10) {
			t.Errorf("after a change, the ID %d is of %q", id, g.Name(id))
		}
	}
}
