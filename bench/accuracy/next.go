package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/methods"
)

func readLog(name string) (*gravlink.Graph, error) {
	path, err := datasets.Path("timed/" + name + ".csv.gz")
	if err != nil {
		return nil, err
	}
	log, _, err := graphio.ReadFile(path, graphio.Options{Time: "time", Directed: true})
	return log, err
}

// nextEvents measures the forecast of every event on the last fifth of each log, beside the best rule in hindsight.
func nextEvents() error {
	fits, err := methods.ForEval(methods.Config{}, methods.ForNext()...)
	if err != nil {
		return err
	}
	for _, halfLife := range []float64{1.0 / 4, 1.0 / 64} {
		fits = append(fits, eval.Method{Name: fmt.Sprint("decayed ", halfLife),
			Fit: func(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
				return baselines.Decayed(g, halfLife)
			}})
	}
	report.Header("Log", "Precision at L: best rule", "`next`", "NDCG@10: best rule", "`next`", "Promised / found")
	for _, names := range [][]string{
		{"wikipedia", "uci", "enron", "email-eu", "retail", "flights"}, {"uci-forum", "manufacturing", "chess"},
	} {
		means := make([]float64, 4)
		for _, name := range names {
			log, err := readLog(name)
			if err != nil {
				return err
			}
			s, err := eval.Compare(ctx, log, eval.Next, fits, eval.Repeats(1), eval.PerNode(10))
			if err != nil {
				return err
			}
			row := []float64{0, s[0].Results[0].Precision, 0, s[0].Results[0].NodeNDCG}
			for _, rule := range s[1:] {
				row[0], row[2] = max(row[0], rule.Results[0].Precision), max(row[2], rule.Results[0].NodeNDCG)
			}
			floats.AddScaled(means, 1/float64(len(names)), row)
			report.Row(slices.Concat([]string{name}, csr.Map(row, figure), []string{promisedOverFound(s[0])})...)
		}
		report.Row(slices.Concat([]string{"mean"}, csr.Map(means, figure), []string{""})...)
	}
	return nil
}

// stream follows TGB's protocol: it learns from the first 70% of a log, and ranks the target of each
// event of the last 15%.
func stream() error {
	report.Header("Log", "MRR, updated after each event")
	for _, name := range []string{"wikipedia", "uci", "enron"} {
		log, err := readLog(name)
		if err != nil {
			return err
		}
		mrr, err := streamOf(log)
		if err != nil {
			return err
		}
		report.Row(name, figure(mrr))
	}
	return nil
}

func streamOf(log *gravlink.Graph) (mrr float64, err error) {
	events := slices.Collect(log.Events())
	cut, tested := events[len(events)*70/100].Time, events[len(events)*85/100].Time
	known, err := log.Until(cut)
	if err != nil {
		return 0, err
	}
	count := slices.IndexFunc(events, func(e gravlink.Event) bool { return e.Time > cut })
	// The question is of the very next event, so the horizon is the usual time between two.
	next, err := ensemble.FitNext(ctx, known, ensemble.Horizon((cut-events[0].Time)/float64(count)))
	var reciprocals []float64
	for events = events[count:]; len(events) > 0 && err == nil; events = events[count:] {
		var changes gravlink.Changes
		for count = 0; count < len(events) && events[count].Time == events[0].Time; count++ {
			e := events[count]
			changes.AddLinks = append(changes.AddLinks,
				gravlink.NamedLink{U: log.Name(e.U), V: log.Name(e.V), Values: gravlink.Values{Time: e.Time}})
		}
		for i := 0; i < count && events[0].Time > tested; i++ {
			rank, err := rankOf(log, next, events[i], events[:count])
			if err != nil {
				return 0, err
			}
			reciprocals = append(reciprocals, 1/rank)
		}
		next, err = next.Apply(changes)
	}
	return stat.Mean(reciprocals, nil), err
}

// rankOf returns that of an event's target among all but the source's other targets at that time. Ties take their mean.
func rankOf(log *gravlink.Graph, s gravlink.Scorer, e gravlink.Event, atOnce []gravlink.Event) (rank float64,
	err error) {
	pairs := []gravlink.Pair{{U: e.U, V: e.V}}
	for v := range log.NodeIDs() {
		isTrue := func(other gravlink.Event) bool { return other.U == e.U && other.V == v }
		if v != e.U && log.Side(v) != gravlink.FirstSide && !slices.ContainsFunc(atOnce, isTrue) {
			pairs = append(pairs, gravlink.Pair{U: e.U, V: v})
		}
	}
	scores, err := gravlink.ScorePairs(ctx, s, pairs)
	for _, score := range scores {
		rank += float64(1+cmp.Compare(score, scores[0])) / 2
	}
	return rank + 0.5, err
}
