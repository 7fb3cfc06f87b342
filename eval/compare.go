package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// Method is a [Fit] with a name to report it under.
type Method struct {
	Name string
	Fit  Fit
}

// Stat is the mean of a figure over the repeats, and its sample standard
// deviation, which is 0 for one repeat.
type Stat struct{ Mean, SD float64 }

// Summary is how one method did over all repeats.
type Summary struct {
	Method                                   string
	AUC, AveragePrecision, Precision, Recall Stat
	NodeRecall, NodeNDCG                     Stat
	Time                                     time.Duration // the mean of a repeat
	Results                                  []Result      // in the same order of splits for every method
}

// Compare makes [Repeats] splits of g, measures every method on each, and returns
// one Summary for each method, in the order given. Methods run one at a time, so
// that their times can be compared, and one split is held at a time. The first
// error ends the run.
func Compare(ctx context.Context, g graph.Graph, task Task, methods []Method, options ...Option) ([]Summary, error) {
	s, err := settings{}.with(task, options)
	if err != nil {
		return nil, err
	}
	if len(methods) == 0 {
		return nil, invalid("there is no method to compare")
	}
	summaries := make([]Summary, len(methods))
	for i, method := range methods {
		if summaries[i].Method = method.Name; method.Fit == nil {
			return nil, invalid("method %q has no Fit", method.Name)
		}
	}
	repeats := cmp.Or(s.repeats, DefaultCutOffs) // only Future leaves it open
	whole, runs := gravlink.NewGraph(g), float64(repeats)*float64(len(methods))
	for repeat := range repeats {
		split, err := s.split(whole, task, repeat)
		if s.repeats == 0 && repeat > 0 && errors.Is(err, ErrTooFew) {
			s.job.Step(0, 1).Report(1, 1)
			break
		} else if err != nil {
			return nil, err
		}
		for i, method := range methods {
			run := float64(repeat*len(methods) + i)
			result, err := split.measure(ctx, method.Fit, s.job.Step(run/runs, (run+1)/runs))
			if err != nil {
				return nil, fmt.Errorf("method %q: %w", method.Name, err)
			}
			summaries[i].Results = append(summaries[i].Results, result)
		}
	}
	for i := range summaries {
		summaries[i].summarise()
	}
	return summaries, nil
}

func (s *Summary) summarise() {
	s.AUC = s.stat(func(r Result) float64 { return r.AUC })
	s.AveragePrecision = s.stat(func(r Result) float64 { return r.AveragePrecision })
	s.Precision = s.stat(func(r Result) float64 { return r.Precision })
	s.Recall = s.stat(func(r Result) float64 { return r.Recall })
	s.NodeRecall = s.stat(func(r Result) float64 { return r.NodeRecall })
	s.NodeNDCG = s.stat(func(r Result) float64 { return r.NodeNDCG })
	s.Time = time.Duration(s.stat(func(r Result) float64 { return float64(r.Time) }).Mean)
}

func (s *Summary) stat(figure func(Result) float64) Stat {
	values := csr.Map(s.Results, figure)
	if len(values) == 1 {
		return Stat{Mean: values[0]}
	}
	mean, sd := stat.MeanStdDev(values, nil)
	return Stat{mean, sd}
}
