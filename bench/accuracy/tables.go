package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/datasets"
)

// tables measures auto without and with a node table, and without and with weights.
func tables() error {
	report.Header("Network", "Measure", "Without", "With", "Ratio")
	for _, measure := range []func() error{citeseer, newcomers, airports, weightedPaths} {
		if err := measure(); err != nil {
			return err
		}
	}
	return nil
}

func contrast(network, measure string, x [2]float64) {
	report.Row(network, measure, figure(x[0]), figure(x[1]), fmt.Sprintf("%.2f", x[1]/x[0]))
}

// openTabled returns a network without and with its table. Both have the table's nodes.
func openTabled(links, nodes string) (both [2]*gravlink.Graph, err error) {
	g, err := datasets.Open(links)
	if err != nil {
		return both, err
	}
	path, _ := datasets.Path(nodes)
	file, err := os.Open(path)
	if err != nil {
		return both, err
	}
	defer file.Close()
	if both[1], _, err = graphio.ReadNodeTable(file, g, [2]string{}, graphio.Options{}); err != nil {
		return both, err
	}
	both[0], err = linksAlone(both[1])
	return both, err
}

func linksAlone(g *gravlink.Graph) (*gravlink.Graph, error) {
	var b gravlink.Builder
	for u := range g.NodeIDs() {
		b.AddNamedNode(g.Name(u))
	}
	for u, v := range g.Links() {
		b.AddNamedLink(g.Name(u), g.Name(v))
	}
	return b.Graph()
}

func scoreFile(s gravlink.Scorer, name string) ([]float64, error) {
	path, _ := datasets.Path(name)
	named, _, err := graphio.ReadPairsFile(path, graphio.Options{Columns: []string{"source", "target"}})
	if err != nil {
		return nil, err
	}
	_, pairs, err := graphio.FindPairs(s.Graph(), named, false)
	if err != nil {
		return nil, err
	}
	return gravlink.ScorePairs(ctx, s, pairs)
}

// citeseer uses HeaRT's split. Its test file has the hidden links and then as many
// random pairs; its file of hard negatives has 500 for each hidden link, in their order.
func citeseer() error {
	both, err := openTabled("attributes/citeseer-train.csv", "attributes/citeseer-nodes.csv.gz")
	if err != nil {
		return err
	}
	var mrr, auc [2]float64
	for i, g := range both {
		model, err := auto(ctx, g)
		if err != nil {
			return err
		}
		test, err := scoreFile(model, "attributes/citeseer-test.csv")
		if err != nil {
			return err
		}
		hard, err := scoreFile(model, "attributes/citeseer-hard.csv.gz")
		if err != nil {
			return err
		}
		hidden := test[:len(test)/2]
		for row, score := range hidden {
			rank := 1.0
			for _, other := range hard[500*row:][:500] {
				rank += float64(csr.One(other > score)+csr.One(other >= score)) / 2
			}
			mrr[i] += 1 / rank / float64(len(hidden))
		}
		if auc[i], err = eval.AUC(hidden, test[len(hidden):]); err != nil {
			return err
		}
	}
	contrast("Citeseer", "MRR on hard negatives", mrr)
	contrast("Citeseer", "AUC", auc)
	return nil
}

// newcomers strips 100 nodes of Eu-core, of those that have links, and asks for their lists.
func newcomers() error {
	const stripped, k, draws = 100, 10, 3
	both, err := openTabled("paper/email-Eu-core.csv", "attributes/email-Eu-core-nodes.csv")
	if err != nil {
		return err
	}
	var precision, promised [2]float64
	for i, g := range both {
		for draw := range uint64(draws) {
			nodes := slices.DeleteFunc(slices.Collect(g.NodeIDs()), func(u int64) bool { return g.From(u).Len() == 0 })
			rand.New(rand.NewPCG(draw, 0)).Shuffle(len(nodes), func(a, b int) {
				nodes[a], nodes[b] = nodes[b], nodes[a]
			})
			hits, total, err := suggestToStripped(g, nodes[:stripped], k)
			if err != nil {
				return err
			}
			precision[i], promised[i] = precision[i]+hits/(stripped*k*draws), promised[i]+total/(stripped*k*draws)
		}
	}
	contrast("Eu-core", "newcomers' precision at 10", precision)
	contrast("Eu-core", "newcomers' mean score", promised)
	return nil
}

func suggestToStripped(g *gravlink.Graph, nodes []int64, k int) (hits, promised float64, err error) {
	var changes gravlink.Changes
	for u, v := range g.Links() {
		if slices.Contains(nodes, u) || slices.Contains(nodes, v) {
			changes.RemoveLinks = append(changes.RemoveLinks, gravlink.NamedLink{U: g.Name(u), V: g.Name(v)})
		}
	}
	known, err := g.Apply(changes)
	if err != nil {
		return 0, 0, err
	}
	model, err := auto(ctx, known)
	if err != nil {
		return 0, 0, err
	}
	for _, u := range nodes {
		list, err := gravlink.TopMissingFor(ctx, model, u, k)
		if err != nil {
			return 0, 0, err
		}
		for _, l := range list {
			hits, promised = hits+float64(csr.One(g.HasLink(l.U, l.V))), promised+l.Score
		}
	}
	return hits, promised, nil
}

func airports() error {
	both, err := openTabled("attributes/airports.csv", "attributes/airports-nodes.csv")
	if err != nil {
		return err
	}
	return contrastPrecision("Airports", both)
}

func weightedPaths() error {
	path, err := datasets.Path("weighted/krogan.csv.gz")
	if err != nil {
		return err
	}
	var both [2]*gravlink.Graph
	for i, weight := range []string{"none", "weight"} {
		if both[i], _, err = graphio.ReadFile(path, graphio.Options{Weight: weight}); err != nil {
			return err
		}
	}
	return contrastPrecision("Krogan, weights", both)
}

func contrastPrecision(name string, both [2]*gravlink.Graph) error {
	const splits = 2
	var precision, calibration [2]float64
	for i, g := range both {
		all, err := compare(g, eval.Missing, []string{"auto"}, eval.Repeats(splits), eval.Negatives(1000))
		if err != nil {
			return err
		}
		var promised, found float64
		for _, r := range all[0].Results {
			promised, found = promised+r.ScoreTotal, found+float64(r.Hits)
		}
		precision[i], calibration[i] = all[0].Precision.Mean, promised/found
	}
	contrast(name, "precision at L", precision)
	contrast(name, "promised / found", calibration)
	return nil
}
