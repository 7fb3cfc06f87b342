package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func TestDraw(t *testing.T) {
	for _, k := range []int{0, 3} {
		dot := onKarate(t, "draw", "-k", strconv.Itoa(k), "--method", "lpca").stdout
		wantEqual(t, "lines", strings.Count(dot, "--"), 78+k)
		wantEqual(t, "dashed", strings.Count(dot, "dashed"), k)
		wantEqual(t, "red", strings.Count(dot, `"red"`), k)
	}
}

// drawn reads a drawing back as a network.
func drawn(t *testing.T, dot string) *gravlink.Graph {
	t.Helper()
	g, _, err := graphio.Read(strings.NewReader(dot), graphio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestDrawColours(t *testing.T) {
	colours := func(method string) int {
		dot := succeed(t, "", "draw", "--method", method).stdout
		fills := regexp.MustCompile(`fillcolor="0[^"]*"`).FindAllString(dot, -1)
		wantEqual(t, "coloured nodes", len(fills), 77)
		return len(slices.Compact(slices.Sorted(slices.Values(fills))))
	}
	wantEqual(t, "LPCA's colours", colours("lpca"), 1)
	wantEqual(t, "modularity's colours", colours("ra"), 6)
}

func TestDrawNode(t *testing.T) {
	dot := succeed(t, "", "draw", "--node", "Cosette", "--method", "ra", "-k", "2").stdout
	wantContains(t, dot, "11 of its 11 neighbours")
	wantEqual(t, "dashed", strings.Count(dot, "dashed"), 2)
	g := drawn(t, dot)
	cosette, _ := g.ID("Cosette")
	wantEqual(t, "her links and missing links", g.Degree(cosette), 11+2)
	if _, err := g.ID("Napoleon"); err == nil {
		t.Error("a node three steps away is drawn")
	}

	// Joly's weakest link is still a strong one.
	wantEqual(t, "red", strings.Count(succeed(t, "", "draw", "--node", "Joly", "--method", "ra").stdout, `"red"`), 0)
	invoke(t, "", "draw", "--node", "Coset").wantFailure(t, exitFailure, "Cosette")
	invoke(t, "", "draw", "--node", "Joly", "--whole").wantFailure(t, exitMisuse, "choose one")

	shop := "customer,product\nann,tea\nann,jam\nbob,tea\ncy,jam\ncy,oil\n"
	dot = succeed(t, shop, "draw", "--node", "tea", "--method", "l3").stdout
	wantEqual(t, "a second side's missing links", strings.Count(dot, "dashed"), 1)
}

func TestDrawLargeNetwork(t *testing.T) {
	network := awkwardNetwork(600)
	o := succeed(t, network, "draw", "--method", "ra")
	wantContains(t, o.stderr, "--whole")
	wantContains(t, o.stdout, "Around the findings", "of 601 nodes")
	wantEqual(t, "marks", strings.Count(o.stdout, "dashed")+strings.Count(o.stdout, `"red"`), 10)
	if n := drawn(t, o.stdout).NumNodes(); n < 20 || n > 100 {
		t.Errorf("%d nodes are drawn", n)
	}
	wantEqual(t, "a second run", succeed(t, network, "draw", "--method", "ra").stdout, o.stdout)
	wantEqual(t, "nodes with --whole",
		drawn(t, succeed(t, network, "draw", "--method", "ra", "--whole").stdout).NumNodes(), 601)
}
