package ensemble

import (
	"context"
	"errors"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/evidence"
)

var familyNames = [evidence.Families]string{
	"degrees", "common-neighbours", "three-hop-paths", "look-alikes", "surroundings", "walks",
	"distance", "force", "si", "lpca-communities", "modularity", "eigenvectors",
}

// BenchmarkEvidence reports what each family is worth: the mean AUC and precision
// on the paper's networks when the trees lack it.
func BenchmarkEvidence(b *testing.B) {
	var every []evidence.Family
	for family := range evidence.Families {
		every = append(every, family)
	}
	b.Run("all", func(b *testing.B) { reportWithout(b, nil) })
	b.Run("none", func(b *testing.B) { reportWithout(b, every) })
	for family, name := range familyNames {
		b.Run("without-"+name, func(b *testing.B) { reportWithout(b, every[family:family+1]) })
	}
}

func reportWithout(b *testing.B, families []evidence.Family) {
	method := eval.Method{Name: "auto", Fit: func(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
		return Fit(ctx, g, Option{func(s *settings) { s.without = families }})
	}}
	var auc, precision float64
	for _, name := range datasets.Paper {
		g, err := datasets.Open(name)
		if errors.Is(err, datasets.ErrUnset) {
			b.Skip(err)
		} else if err != nil {
			b.Fatal(err)
		}
		repeats := min(max(9000/g.NumLinks(), 1), 20)
		summaries, err := eval.Compare(context.Background(), g, eval.Missing, []eval.Method{method}, eval.Repeats(repeats), eval.Negatives(3000))
		if err != nil {
			b.Fatal(err)
		}
		auc, precision = auc+summaries[0].AUC.Mean, precision+summaries[0].Precision.Mean
	}
	b.ReportMetric(auc/float64(len(datasets.Paper)), "AUC")
	b.ReportMetric(precision/float64(len(datasets.Paper)), "precision")
}
