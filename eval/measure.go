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

	// With [PerNode], these are means over the nodes that have a positive, each
	// for its own top k. Without direction or sides, a positive counts for both ends.

	NodeRecall float64 // the share of the node's positives that are listed
	NodeNDCG   float64 // Σ 1/log₂(1 + place) over the hits, divided by the most that it could be

	Time time.Duration // to fit, score and rank
}

// Measure fits a method on the split's training graph and tests it. It scores
// the positives and the sampled negatives and, unless [OnlyAUC] is given, ranks
// all pairs once.
//
// The options add to those that the split was made with. Those that choose
// negatives act as they would in [NewSplit]. One that would change the
// positives, or the number of splits, is an error.
func Measure(ctx context.Context, split *Split, fit Fit, options ...Option) (Result, error) {
	if split == nil || split.training == nil || fit == nil {
		return Result{}, invalid("Measure needs a split from NewSplit and a method")
	}
	split, err := split.with(options)
	if err != nil {
		return Result{}, err
	}
	return split.measure(ctx, fit, split.job)
}

func (s *Split) measure(ctx context.Context, fit Fit, job par.Job) (Result, error) {
	if ctx == nil {
		return Result{}, invalid("the context is nil")
	} else if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	start := time.Now()
	scorer, err := fit(ctx, s.training)
	if err != nil {
		return Result{}, err
	}
	if _, err := gravlink.ScorePairs(ctx, scorer, nil); err != nil { // it is nil, or does not apply
		return Result{}, err
	}
	// A Scorer made beforehand, on the whole graph, has seen the answers.
	if scorer.Graph() != s.training {
		return Result{}, invalid("the method must return a Scorer of the training graph that it is given")
	}
	t := trial{Split: s, scorer: scorer}
	if t.old, err = t.oldLinks(ctx, job.Quiet()); err != nil {
		return Result{}, err
	}

	uniform := s.uniform
	if s.onlyAUC && s.contrast != nil {
		uniform = nil
	}
	// One batch, since some methods pay by the source node and not by the pair.
	scores, err := t.orientedScores(ctx, job.Step(0, 0.3), slices.Concat(s.positives, uniform, s.contrast))
	if err != nil {
		return Result{}, err
	}
	positives, negatives := scores[:len(s.positives)], scores[len(s.positives):]
	sample := negatives[:len(uniform)]
	if s.contrast != nil {
		negatives = negatives[len(uniform):]
	}

	var result Result
	if !s.onlyAUC {
		length := cmp.Or(s.listLength, len(positives))
		var list []rank.Link
		if s.labels != nil {
			list = t.labelledList(scores)
		} else if list, err = t.list(ctx, job.Step(0.3, 0.6), length); err != nil {
			return Result{}, err
		}
		result = t.readList(list, length)
		result.AveragePrecision = averagePrecision(positives, t.strata(list, sample)...)
	}
	if s.perNode > 0 {
		if result.NodeRecall, result.NodeNDCG, err = t.readNodeLists(ctx, job.Step(0.6, 1)); err != nil {
			return Result{}, err
		}
	}
	result.Time = time.Since(start)
	if result.AUC, err = s.auc(positives, negatives); err != nil {
		return Result{}, err
	}
	job.Step(0, 1).Report(1, 1)
	return result, nil
}

func (s *Split) auc(positives, negatives []float64) (float64, error) {
	if s.reversed {
		var oneWay []float64
		for i, p := range s.positives {
			if !s.truth.Linked(p.V, p.U) {
				oneWay = append(oneWay, positives[i])
			}
		}
		positives = oneWay
	}
	if s.comparisons > 0 {
		return SampledAUC(positives, negatives, s.comparisons, s.comparisonSeed)
	}
	return AUC(positives, negatives)
}

// trial is a fitted method on a split.
type trial struct {
	*Split
	scorer gravlink.Scorer
	old    []gravlink.Link // see oldLinks
}

func jobOptions(job par.Job) []gravlink.Option {
	return []gravlink.Option{gravlink.Workers(job.Workers), gravlink.Progress(job.Progress)}
}

// oriented turns a score so that positives should be high under either task.
func (t trial) oriented(score float64) float64 {
	if t.task == Spurious {
		return -score
	}
	return score
}

func (t trial) orientedScores(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float64, error) {
	scores, err := gravlink.ScorePairs(ctx, t.scorer, t.export(pairs), jobOptions(job)...)
	for i, score := range scores {
		scores[i] = t.oriented(score)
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
	depth = max(min(length, math.MaxInt-1)+1, depth)
	links, err := top(ctx, t.scorer, depth, jobOptions(job)...)
	if t.old != nil {
		links = gravlink.MergeMissing(depth, links, t.old)
	}
	return csr.Map(links, func(link gravlink.Link) rank.Link {
		p, _ := t.truth.Network().Ends(link.U, link.V) // they come from a list
		return rank.Link{Score: link.Score, Pair: p}
	}), err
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
		listed = append(listed, t.oriented(link.Score))
		if i, sampled := slices.BinarySearchFunc(t.uniform, link.Pair, csr.ComparePairs); sampled {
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
