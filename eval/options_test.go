package eval_test

import (
	"errors"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
)

type options = []eval.Option

func TestAnOptionActsAlikeAtEitherStage(t *testing.T) {
	measure := func(forSplit, forMeasure eval.Option) eval.Result {
		r := must(eval.Measure(t.Context(), must(eval.NewSplit(lesMiserables(), eval.Missing, forSplit)), fitRA,
			forMeasure))
		r.Time = 0
		return r
	}
	none := eval.Option{}
	for name, option := range map[string]eval.Option{
		"DegreeMatched": eval.DegreeMatched(), "Negatives": eval.Negatives(50), "ListLength": eval.ListLength(7),
		"PerNode": eval.PerNode(3), "Comparisons": eval.Comparisons(9), "OnlyAUC": eval.OnlyAUC(),
	} {
		both := measure(option, option)
		if both == measure(none, none) || both != measure(option, none) || both != measure(none, option) {
			t.Errorf("%s is ignored at one stage", name)
		}
	}
}

func TestMeasureRefusesToChangeThePositives(t *testing.T) {
	for name, c := range map[string]struct {
		task   eval.Task
		option eval.Option
	}{
		"Share":         {eval.Missing, eval.Share(0.3)},
		"Seed":          {eval.Missing, eval.Seed(1)},
		"Connected":     {eval.Missing, eval.Connected()},
		"Repeats":       {eval.Missing, eval.Repeats(3)},
		"TestLinks":     {eval.Missing, eval.TestLinks([]gravlink.Pair{{U: 0, V: 1}})},
		"Plant":         {eval.Spurious, eval.Plant(eval.TwoHops)},
		"DegreeMatched": {eval.Spurious, eval.DegreeMatched()},
	} {
		g := lesMiserables()
		if _, err := eval.Measure(t.Context(), must(eval.NewSplit(g, c.task)), fitRA, c.option); !errors.Is(err,
			gravlink.ErrArgument) {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := eval.Measure(t.Context(), must(eval.NewSplit(g, c.task, c.option)), fitRA, c.option); err != nil {
			t.Errorf("%s, as the split was made: %v", name, err)
		}
	}
}

func TestOptionsThatDoNotApplyAreErrors(t *testing.T) {
	own := eval.TestLinks([]gravlink.Pair{{U: 0, V: 1}})
	for task, lists := range map[eval.Task][]options{
		eval.Missing: {
			{eval.Plant(eval.Uniform)}, {eval.OnlyAUC(), eval.ListLength(5)}, {eval.PerNode(0)},
			{eval.Reversed(), eval.DegreeMatched()}, {own, eval.Connected()}, {eval.Horizon(1)},
		},
		eval.Future: {{own}, {eval.Connected()}, {eval.Horizon(0)}, {eval.Horizon(1), eval.Share(0.1)},
			{eval.Plant(eval.Uniform)}},
		eval.Spurious: {
			{eval.Plant("spam")}, {eval.Plant(eval.BadNodes), eval.DegreeMatched()}, {own, eval.Plant(eval.Uniform)},
			{own, eval.DegreeMatched()}, {eval.PerNode(5)}, {eval.Reversed()},
		},
	} {
		for i, list := range lists {
			if _, err := eval.NewSplit(messageLog(100, gravlink.Directed), task, list...); !errors.Is(err,
				gravlink.ErrArgument) {
				t.Errorf("%s, list %d: got %v", task, i, err)
			}
		}
	}
	if _, err := eval.NewSplit(lesMiserables(), eval.Missing, eval.Reversed()); !errors.Is(err, gravlink.ErrArgument) {
		t.Errorf("reversed links without direction: got %v", err)
	}
}
