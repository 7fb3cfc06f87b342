package csr_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func encode(net *csr.Network) []byte {
	var file bytes.Buffer
	_ = net.Write(&file) // a Buffer cannot fail
	return file.Bytes()
}

func TestANetworkIsReadBackAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := graphtest.DrawLog(t, graphtest.DrawLayers(t), 8)
		want := (*csr.Network)(log.Graph()).Flat()
		file := encode(want)
		rest := bytes.NewBuffer(append(file, "more"...))
		got := graphtest.Must(csr.Read(rest))
		log.Check(t, (*gravlink.Graph)(got))
		for u := range int32(want.Skeleton().Nodes()) {
			if got.ID(u) != want.ID(u) || got.Key(u) != want.Key(u) {
				t.Fatalf("node %d changed", u)
			}
		}
		if rest.String() != "more" {
			t.Fatalf("%q is left unread", rest)
		}
		if _, err := csr.Read(bytes.NewReader(file[:rapid.IntRange(0, len(file)-1).Draw(t, "cut")])); err == nil {
			t.Fatal("a cut file was accepted")
		}
	})
}

func withEveryLayer() *csr.Network {
	b := gravlink.Builder{Layers: gravlink.Directed | gravlink.Weighted | gravlink.Timed}
	b.AddNamedLinkWith("a", "b", gravlink.Values{Weight: 2, Time: 1})
	b.AddNamedLinkWith("c", "a", gravlink.Values{Weight: 0.5, Time: 2})
	g, _, err := graphtest.Must(b.Graph()).WithTable(gravlink.Table{Names: []string{"c", "a", "A"},
		Columns: []gravlink.Column{
			gravlink.NumberColumn("age", []float64{3, math.NaN(), 4}),
			gravlink.CategoryColumn("team", []string{"red", "", "blue"}),
			gravlink.TextColumn("about", []string{"one two", "three", ""}),
			gravlink.FeatureColumn("place", mat.NewDense(3, 2, []float64{1, 2, 3, 4, 5, 6})),
		}})
	return (*csr.Network)(graphtest.Must(g, err)).Flat()
}

func TestATableIsReadBackAsItWas(t *testing.T) {
	want := withEveryLayer()
	got := graphtest.Must(csr.Read(bytes.NewReader(encode(want))))
	if fmt.Sprint(got.Table()) != fmt.Sprint(want.Table()) {
		t.Errorf("got %v, want %v", got.Table(), want.Table())
	}
}

func TestArraysOfSeveralBlocks(t *testing.T) {
	var b gravlink.Builder
	for u := range int64(150_000) {
		b.AddLink(u<<40, (u*u%1000)<<40)
	}
	want := (*csr.Network)(graphtest.Must(b.Graph())).Flat()
	got := graphtest.Must(csr.Read(bytes.NewReader(encode(want))))
	if got.Links() != want.Links() || !bytes.Equal(encode(got), encode(want)) {
		t.Error("the network changed")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(encode(withEveryLayer()))
	f.Add(encode(&csr.Network{}))
	f.Fuzz(func(t *testing.T, file []byte) {
		net, err := csr.Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		net.Until(1).Induced(func(u int32) bool { return u%2 == 0 })
		if again, err := csr.Read(bytes.NewReader(encode(net))); err != nil ||
			!bytes.Equal(encode(again), encode(net)) {
			t.Errorf("what was accepted cannot be written and read again: %v", err)
		}
	})
}
