package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/samples"
)

func TestRunWritesTablesAndPlots(t *testing.T) {
	data := t.TempDir()
	folder := filepath.Join(data, "networks", "paper")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "karate.csv"), []byte(samples.Karate), 0o666); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	out := filepath.Join(data, "plots")
	if err := run(t.Context(), []network{{"Karate", "karate.csv", 2, 1, networks[0].published}}, data, out, 1,
		&text); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(text.String(), "| Karate |"); got != 3 {
		t.Errorf("%d rows for the network, want 3:\n%s", got, &text)
	}
	if plots, _ := filepath.Glob(filepath.Join(out, "*.png")); len(plots) != 3 {
		t.Errorf("plots: %v", plots)
	}
	if err := run(t.Context(), networks, data, out, 1, io.Discard); err == nil ||
		!strings.Contains(err.Error(), "dolphins.gml") {
		t.Errorf("a missing network gives %v", err)
	}
}

// The expected values are the means of a separate implementation, to two decimals.
func TestNeuralAgreesWithASeparateImplementation(t *testing.T) {
	data := os.Getenv("GRAVLINK_DATA")
	if data == "" {
		t.Skip("GRAVLINK_DATA is not set")
	}
	g, _, err := graphio.ReadFile(filepath.Join(data, "networks", "paper", "celegansneural.gml"), graphio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"lpca", "ra", "cn", "si"}
	list, err := named(names)
	if err != nil {
		t.Fatal(err)
	}
	for task, want := range map[eval.Task][]float64{eval.Missing: {.59, .88, .86, .91}, eval.Spurious: {.58, .88}} {
		summaries, err := eval.Compare(t.Context(), g, task, list[:len(want)],
			eval.Share(tableShare), eval.Repeats(20), eval.Negatives(3000), eval.OnlyAUC())
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range summaries {
			if want := want[slices.Index(names, s.Method)]; s.AUC.Mean < want-0.025 || s.AUC.Mean > want+0.025 {
				t.Errorf("%s, %s: AUC %.3f, want about %.2f", task, s.Method, s.AUC.Mean, want)
			}
		}
	}
}
