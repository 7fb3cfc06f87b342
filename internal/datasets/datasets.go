// Package datasets opens the real networks that benchmarks and tests use. They
// are not part of the module; GRAVLINK_DATA names the folder that holds them.
package datasets

import (
	"context"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
)

// ErrUnset means that the networks are not available.
var ErrUnset = errors.New("set GRAVLINK_DATA to the folder that holds networks/")

// The networks, by their place under networks/.
var (
	// Paper is the seven of the LPCA paper.
	Paper = []string{"paper/dolphins.gml", "paper/football.gml", "paper/celegansneural.gml", "paper/email-Eu-core.csv", "paper/polblogs.gml", "paper/netscience.gml", "paper/p2p-Gnutella08.txt"}
	// Large is three of some hundred thousand links, as plain edge lists.
	Large = []string{"large/enron.txt", "large/mit.txt", "large/github.txt"}
	// SEAL is the eight of Zhang and Chen (2018), which have FixedSplits.
	SEAL = []string{"usair", "ns", "pb", "yeast", "celegans", "power", "router", "ecoli"}
)

// Path returns where a network is.
func Path(name string) (string, error) {
	folder := os.Getenv("GRAVLINK_DATA")
	if folder == "" {
		return "", ErrUnset
	}
	return filepath.Join(folder, "networks", name), nil
}

// Open reads a network.
func Open(name string) (*gravlink.Graph, error) {
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	g, _, err := graphio.ReadFile(path, graphio.Options{})
	return g, err
}

// FixedSplit is a training graph with the pairs to test on.
type FixedSplit struct {
	Graph            *gravlink.Graph
	Hidden, Unlinked []gravlink.Pair
}

// FixedSplits returns the ten published splits of one of the SEAL networks.
func FixedSplits(name string) ([]FixedSplit, error) {
	g, err := Open("benchmark/" + name + ".mtx")
	if err != nil {
		return nil, err
	}
	path, _ := Path("benchmark/" + name + "-splits.csv")
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, err
	}
	var splits []FixedSplit
	for i, row := range rows[1:] { // split, source, target, hidden
		if row[0] != rows[i][0] {
			splits = append(splits, FixedSplit{})
		}
		u, errU := strconv.ParseInt(row[1], 10, 64)
		v, errV := strconv.ParseInt(row[2], 10, 64)
		if err := errors.Join(errU, errV); err != nil {
			return nil, err
		}
		list := &splits[len(splits)-1].Unlinked
		if row[3] == "1" {
			list = &splits[len(splits)-1].Hidden
		}
		*list = append(*list, gravlink.Pair{U: min(u, v), V: max(u, v)})
	}
	for i := range splits {
		if splits[i].Graph, err = without(g, splits[i].Hidden); err != nil {
			return nil, err
		}
	}
	return splits, nil
}

func without(g *gravlink.Graph, links []gravlink.Pair) (*gravlink.Graph, error) {
	hidden := map[gravlink.Pair]bool{}
	for _, link := range links {
		hidden[link] = true
	}
	var b gravlink.Builder
	for u := range g.NodeIDs() {
		b.AddNode(u)
	}
	for u, v := range g.Links() {
		if !hidden[gravlink.Pair{U: u, V: v}] {
			b.AddLink(u, v)
		}
	}
	return b.Graph()
}

// AUC fits a method on the split and tests it.
func (s FixedSplit) AUC(ctx context.Context, fit eval.Fit) (float64, error) {
	scorer, err := fit(ctx, s.Graph)
	if err != nil {
		return 0, err
	}
	scores, err := gravlink.ScorePairs(ctx, scorer, slices.Concat(s.Hidden, s.Unlinked))
	if err != nil {
		return 0, err
	}
	return eval.AUC(scores[:len(s.Hidden)], scores[len(s.Hidden):])
}
