package report

// Links, next events and facts have methods of different types. Here they get one form.

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/methods"
)

// A scorer is a gravlink.Scorer or a gravlink.FactScorer.
type scorer = explain.Method

// A model is an *ensemble.Model or an *ensemble.Typed.
type model interface {
	scorer
	Fitting() ensemble.Fitting
	Suspects(context.Context, int, ...ensemble.Option) ([]ensemble.Suspect, error)
}

func noticeOf(s scorer) string {
	if m, ok := s.(interface{ Notice() string }); ok {
		return m.Notice()
	}
	return ""
}

// A contender is a method in a test.
type contender struct {
	name, description string
	fit               func(context.Context, *gravlink.Graph, methods.Config) (scorer, error)
}

func newContender(m methods.Method) contender {
	fit := func(ctx context.Context, g *gravlink.Graph, c methods.Config) (scorer, error) {
		return m.Fit(ctx, g, c)
	}
	return contender{m.Name, m.Description, fit}
}

// contenders returns the report's own method, and then what one would try without a model: shared
// neighbours, three-step walks, popularity and recent activity, where they apply and are quick.
func (s *analysis) contenders() []contender {
	if s.ofFacts {
		return []contender{{"auto", s.method.Description, fitTyped}, {"frequency", frequentEnds, fitFrequency}}
	}
	quick, _ := methods.Affordable(s.g)
	rules := slices.DeleteFunc(quick, func(m methods.Method) bool {
		return m.Name == s.method.Name || !slices.Contains([]string{"ra", "rp3", "pa", "recent"}, m.Name)
	})
	return csr.Map(slices.Insert(rules, 0, s.method), newContender)
}

const frequentEnds = "the ends that are most frequent in each relation"

func fitTyped(ctx context.Context, g *gravlink.Graph, c methods.Config) (scorer, error) {
	return ensemble.FitTyped(ctx, g, c.Options()...)
}

func fitFrequency(_ context.Context, g *gravlink.Graph, _ methods.Config) (scorer, error) {
	return ensemble.Frequency(g)
}

// A subject is a link, a fact, or with U = V a node. It has no score.
type subject = gravlink.Fact

// A finding is a row of a list.
type finding struct {
	subject
	score  float64 // as the command gives it
	chance float64 // that it is right, if the method gives probabilities
}

// top returns a method's first k findings for a task.
func top(ctx context.Context, job par.Job, s scorer, task eval.Task, k int, filters ...gravlink.Option) (
	[]finding, error) {
	options := append(filters, gravlink.Workers(job.Workers), gravlink.Progress(job.Progress))
	topLinks, topFacts := gravlink.TopMissing, gravlink.TopMissingFacts
	if _, listsLinks := s.(*ensemble.Next); task == eval.Next && !listsLinks {
		topLinks = strongestLinks
	} else if task == eval.Spurious {
		topLinks, topFacts = gravlink.TopSpurious, gravlink.TopSpuriousFacts
	}
	if typed, ok := s.(gravlink.FactScorer); ok {
		facts, err := topFacts(ctx, typed, k, options...)
		return csr.Map(facts, func(f gravlink.Fact) finding {
			return newFinding(subject{U: f.U, Relation: f.Relation, V: f.V}, f.Score, task)
		}), err
	}
	links, err := topLinks(ctx, s.(gravlink.Scorer), k, options...)
	return csr.Map(links, func(l gravlink.Link) finding {
		return newFinding(subject{U: l.U, V: l.V}, l.Score, task)
	}), err
}

func newFinding(of subject, score float64, task eval.Task) finding {
	if task == eval.Spurious {
		return finding{of, score, 1 - score}
	}
	return finding{of, score, score}
}

// strongestLinks is the list of a rule that foresees only repeats.
func strongestLinks(ctx context.Context, s gravlink.Scorer, k int, options ...gravlink.Option) (
	[]gravlink.Link, error) {
	links, err := gravlink.TopSpurious(ctx, s, s.Graph().NumLinks(), options...)
	return gravlink.MergeMissing(k, links), err
}

// scoreAll returns the scores of some links or facts.
func scoreAll(ctx context.Context, job par.Job, s scorer, list []subject) ([]float64, error) {
	if typed, ok := s.(gravlink.FactScorer); ok {
		return gravlink.ScoreFacts(ctx, typed, list, gravlink.Workers(job.Workers))
	}
	pairs := csr.Map(list, func(f subject) gravlink.Pair { return gravlink.Pair{U: f.U, V: f.V} })
	return gravlink.ScorePairs(ctx, s.(gravlink.Scorer), pairs, gravlink.Workers(job.Workers))
}
