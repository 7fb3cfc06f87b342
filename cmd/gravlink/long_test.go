//go:build long

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/internal/samples"
)

func TestSavedModelPrintsTheSameBytes(t *testing.T) {
	table := tempFile(t, "people.csv", "name,team,age\n1,red,30\n2,red,\n3,blue,40\nnewcomer,red,25\n")
	for _, c := range []struct {
		network, pairs   string
		reading, fitting []string
	}{
		{awkwardNetwork(30), "n20,n21\nalone,Zoë\n", nil,
			[]string{"--seed", "3", "--missing-share", "0.3", "--false-share", "0.2"}},
		{ratings(), "product_id,customer_id\n1,2\n7,29\n", nil, nil}, // the columns are swapped back
		{messages(true), "1,2\nnewcomer,3\n",
			[]string{"--directed", "--time", "sent", "--weight", "size", "--nodes", table}, nil},
	} {
		file, pairs := tempFile(t, "links.csv", c.network), tempFile(t, "pairs.csv", c.pairs)
		model := fitted(t, c.network, slices.Concat(c.reading, c.fitting)...)
		for _, args := range [][]string{{"missing", "--per-node", "-k", "2"}, {"spurious"}, {"score", pairs}} {
			command, rest := args[:1], args[1:]
			want := succeed(t, "", slices.Concat(command, []string{file}, rest, c.reading, c.fitting)...).stdout
			wantEqual(t, args[0]+" alone", succeed(t, "", slices.Concat(args, []string{"--model", model})...).stdout,
				want)
			wantEqual(t, args[0]+" with FILE", succeed(t, "",
				slices.Concat(command, []string{file, "--model", model}, rest, c.reading)...).stdout, want)
		}
	}
}

func TestSparkPartsAddUpToOneProcess(t *testing.T) {
	temp := useFakeSpark(t, runThreeParts)
	t.Chdir(filepath.Dir(tempFile(t, "nodes", "n20\nn21\nn25\nn26\nn30\n")))
	if err := os.WriteFile("pairs", []byte("n20,n21\nn25,n30\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, network := range map[string]string{
		"missing --method ra --node n22 --among nodes":              awkwardNetwork(60),
		"missing --method ra --for nodes --per-node --except pairs": awkwardNetwork(60),
		"missing --method cn --among nodes --except pairs":          awkwardNetwork(60),
		"spurious --method ra --for nodes -k 2 --except pairs":      awkwardNetwork(60),
		"missing --per-node -k 3 --seed 5":                          awkwardNetwork(60),
		"missing --method lpca -k 30":                               awkwardNetwork(100),
		"spurious --method katz --param beta=0.1 -k 1000000":        awkwardNetwork(100),
		// This takes several blocks and chunks.
		"missing --method ra --per-node -k 4": awkwardNetwork(15000),
		"missing --method cn --per-node":      "10,-20\n-20,9000000000\n", // one part is empty
	} {
		args, folder := strings.Fields(line), filepath.Join(t.TempDir(), "out")
		o := succeed(t, network, append(args, "--spark", "fake", "-o", folder+"/")...)
		wantSameAsOneProcess(t, folder, network, args, o)
		wantEqual(t, "beside the output", listing(t, filepath.Dir(folder)), "out")
		wantEqual(t, "scratch", listing(t, temp), "")
	}
}

func TestSparkPassesOnEveryLayer(t *testing.T) {
	useFakeSpark(t, runThreeParts)
	table := tempFile(t, "people.csv", "name,team,age\n1,red,30\n2,red,\n3,blue,40\nnewcomer,red,25\n")
	for line, network := range map[string]string{
		"missing --per-node -k 2 --method rp3":                                                     ratings(),
		"spurious --method l3 --node 3 --node 4 -k 2":                                              ratings(),
		"missing --directed --method cosine":                                                       messages(false),
		"spurious --directed --method ra --node 3 --node 4 -k 2":                                   messages(false),
		"missing --time sent --method recent":                                                      messages(true),
		"missing --per-node -k 2 --directed --time sent --horizon 30d --weight size --nodes TABLE": messages(true),
	} {
		args, folder := strings.Fields(line), filepath.Join(t.TempDir(), "out")
		if args[len(args)-1] == "TABLE" {
			args[len(args)-1] = table
		}
		wantSameAsOneProcess(t, folder, network, args,
			succeed(t, network, append(args, "--spark", "fake", "-o", folder)...))
	}
	useFakeSpark(t, "exit 1")
	invoke(t, ratings(), "missing", "--method", "ra", "--spark", "fake", "-o",
		filepath.Join(t.TempDir(), "out")).wantFailure(t, exitFailure, "--sides one")
}

func TestSparkShipsTheModel(t *testing.T) {
	useFakeSpark(t, `tail -n +2 gravlink-job > "$SHIPPED"`+"\n"+runThreeParts)
	network, shipped := awkwardNetwork(60), filepath.Join(t.TempDir(), "shipped")
	t.Setenv("SHIPPED", shipped)
	args, folder := []string{"missing", "--per-node", "-k", "2"}, filepath.Join(t.TempDir(), "out")
	succeed(t, network, append(args, "--seed", "4", "--spark", "fake", "-o", folder)...)
	wantEqual(t, "from the shipped model", succeed(t, "", append(args, "--model", shipped)...).stdout,
		succeed(t, network, append(args, "--seed", "4")...).stdout)

	// A worker that fitted for itself would not have the saved model's seed and share.
	args, folder = append(args, "--model", fitted(t, network, "--seed", "9", "--missing-share", "0.3"), "-"),
		filepath.Join(t.TempDir(), "out")
	network += "n20,n40\nnewcomer,n21\n"
	wantSameAsOneProcess(t, folder, network, args,
		succeed(t, network, append(args, "--spark", "fake", "-o", folder)...))
}

func TestEveryCommandTakesAModel(t *testing.T) {
	model, pairs := fitted(t, samples.Karate), tempFile(t, "pairs.csv", "1,34\n")
	arguments := map[string][]string{"score": {pairs}, "explain": {"1", "34"}}
	for _, cmd := range new(app).rootCommand().Commands() {
		if name := cmd.Name(); !cmd.Hidden && !slices.Contains(strings.Fields("fit compare info report next"), name) {
			args := append([]string{name}, arguments[name]...)
			wantEqual(t, name, succeed(t, "", append(args, "--model", model)...).stdout, onKarate(t, args...).stdout)
		}
	}
	// A model can be piped, and the pairs can.
	want := succeed(t, "1,34\n", "score", "--model", model, "-").stdout
	wantEqual(t, "piped", succeed(t, onKarate(t, "fit").stdout, "score", "--model", "-", pairs).stdout, want)
}
