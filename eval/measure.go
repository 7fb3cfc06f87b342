package eval

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Fit is a method: it returns a Scorer whose Graph is g, and that knows nothing else of the network.
type Fit func(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error)

// Result is how one method did on one split.
type Result struct {
	// AUC is the chance that a positive is ranked ahead of one of the split's
	// negatives, with a tie counted as half.
	AUC float64
	// AveragePrecision is against all negatives. Those at the top of the method's
	// list are counted, and the rest estimated from a uniform sample.
	AveragePrecision float64

	// The other figures describe the method's own top L, as [gravlink.TopMissing]
	// or [gravlink.TopSpurious] returns it.

	Precision  float64 // Hits / L: places that a short list leaves empty are misses
	Recall     float64 // Hits / the number of positives
	Hits       int     // the positives in the list
	Listed     int     // the length of the list, at most L
	ScoreTotal float64 // the sum of the list's scores; under Missing, near Hits if they are probabilities
	Tied       int     // the places that node IDs decided, because their score goes on past the cut-off

	Time time.Duration // to fit, score and rank
}

// Measure fits a method on the split's training graph and tests it. It scores
// the positives and the sampled negatives and, unless [OnlyAUC] is given, ranks
// all pairs once.
func Measure(ctx context.Context, split *Split, fit Fit, options ...Option) (Result, error) {
	s, err := newSettings(options)
	if err != nil {
		return Result{}, err
	}
	if split == nil || split.training == nil || fit == nil {
		return Result{}, invalid("Measure needs a split from NewSplit and a method")
	}
	return s.measure(ctx, split, fit, s.job)
}

func (s settings) measure(ctx context.Context, split *Split, fit Fit, job par.Job) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	start := time.Now()
	scorer, err := fit(ctx, split.training)
	if err != nil {
		return Result{}, err
	}
	// A Scorer made beforehand, on the whole graph, has seen the answers.
	if scorer == nil || scorer.Graph() != split.training {
		return Result{}, invalid("the method must return a Scorer of the training graph that it is given")
	}
	t := trial{split, scorer}

	// One batch, since some methods pay by the source node and not by the pair.
	uniform, scoring := split.uniform, job.Step(0, 0.5)
	if s.onlyAUC {
		if scoring = job.Step(0, 1); split.matched != nil {
			uniform = nil
		}
	}
	scores, err := t.suspicions(ctx, scoring, slices.Concat(split.positives, uniform, split.matched))
	if err != nil {
		return Result{}, err
	}
	positives, negatives := scores[:len(split.positives)], scores[len(split.positives):]
	sample := negatives[:len(uniform)]
	if split.matched != nil {
		negatives = negatives[len(uniform):]
	}

	var result Result
	if !s.onlyAUC {
		length := cmp.Or(s.listLength, len(positives))
		list, err := t.list(ctx, job.Step(0.5, 1), length)
		if err != nil {
			return Result{}, err
		}
		result = t.readList(list, length)
		result.AveragePrecision = averagePrecision(positives, t.strata(list, sample)...)
	}
	result.Time = time.Since(start)
	if s.comparisons > 0 {
		result.AUC, err = SampledAUC(positives, negatives, s.comparisons, split.seed)
	} else {
		result.AUC, err = AUC(positives, negatives)
	}
	if err != nil {
		return Result{}, err
	}
	job.Step(0, 1).Report(1, 1)
	return result, nil
}

// trial is a fitted method on a split.
type trial struct {
	*Split
	scorer gravlink.Scorer
}

func jobOptions(job par.Job) []gravlink.Option {
	return []gravlink.Option{gravlink.Workers(job.Workers), gravlink.Progress(job.Progress)}
}

// suspicion turns a score so that positives should be high under either task.
func (t trial) suspicion(score float64) float64 {
	if t.task == Spurious {
		return -score
	}
	return score
}

func (t trial) suspicions(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float64, error) {
	scores, err := gravlink.ScorePairs(ctx, t.scorer, t.export(pairs), jobOptions(job)...)
	for i, score := range scores {
		scores[i] = t.suspicion(score)
	}
	return scores, err
}

// list returns the method's top list, to at least one place past length so that
// a tie shows. A thin sample sees nothing of the top, where average precision is
// decided, so the list goes on to where the sample has some negatives.
func (t trial) list(ctx context.Context, job par.Job, length int) ([]rank.Link, error) {
	const sampledNegatives, deepest = 8, 1 << 20
	depth := int(min(sampledNegatives*t.population/float64(len(t.uniform)), deepest))
	top := gravlink.TopMissing
	if t.task == Spurious {
		top = gravlink.TopSpurious
	}
	links, err := top(ctx, t.scorer, max(min(length, math.MaxInt-1)+1, depth), jobOptions(job)...)
	if err != nil {
		return nil, err
	}
	list := make([]rank.Link, len(links))
	for i, link := range links {
		list[i].Score = link.Score
		if list[i].Pair, err = (*csr.Network)(t.training).Ends(link.U, link.V); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (t trial) readList(list []rank.Link, length int) Result {
	r := Result{Listed: min(len(list), length)}
	for _, link := range list[:r.Listed] {
		if r.ScoreTotal += link.Score; contains(t.positives, link.Pair) {
			r.Hits++
		}
		if len(list) > length && link.Score == list[length].Score {
			r.Tied++
		}
	}
	r.Precision = float64(r.Hits) / float64(length)
	r.Recall = float64(r.Hits) / float64(len(t.positives))
	return r
}

// strata describes all negatives: the listed ones stand for themselves, and the
// rest of the sample for all the others. That holds even if the list is drawn
// from candidates and is not the true top.
func (t trial) strata(list []rank.Link, sample []float64) []stratum {
	var listed, unlisted []float64
	inList := make([]bool, len(sample))
	for _, link := range list {
		if contains(t.positives, link.Pair) {
			continue
		}
		listed = append(listed, t.suspicion(link.Score))
		if i, sampled := slices.BinarySearchFunc(t.uniform, link.Pair, comparePairs); sampled {
			inList[i] = true
		}
	}
	for i, score := range sample {
		if !inList[i] {
			unlisted = append(unlisted, score)
		}
	}
	weight := (t.population - float64(len(listed))) / float64(max(len(unlisted), 1))
	return []stratum{{listed, 1}, {unlisted, weight}}
}
