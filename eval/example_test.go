package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/eval"
)

// A guard for a unit test: the method must stay above an AUC on a graph.
func Example() {
	method := func(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
		return baselines.RA(g), nil
	}
	split, err := eval.NewSplit(lesMiserables(), eval.Missing)
	if err != nil {
		log.Fatal(err)
	}
	result, err := eval.Measure(context.Background(), split, method)
	fmt.Println(result.AUC > 0.85, err)
	// Output: true <nil>
}

func ExampleCompare() {
	methods := []eval.Method{{Name: "ra", Fit: fitRA}, {Name: "pa", Fit: fitPA}}
	summaries, err := eval.Compare(context.Background(), lesMiserables(), eval.Spurious, methods, eval.Repeats(20))
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range summaries {
		fmt.Printf("%s: AUC %.2f ± %.2f, precision %.2f\n", s.Method, s.AUC.Mean, s.AUC.SD, s.Precision.Mean)
	}
	// Output:
	// ra: AUC 0.92 ± 0.01, precision 0.48
	// pa: AUC 0.79 ± 0.04, precision 0.29
}
