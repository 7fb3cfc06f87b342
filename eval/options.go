package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/par"
)

// ErrTooFew means that a graph lacks the links or unlinked pairs that a test
// needs. Other bad input wraps one of package gravlink's errors.
var ErrTooFew = errors.New("too few pairs to test")

// The defaults of the options with these names.
const (
	DefaultShare     = 0.1
	DefaultRepeats   = 5
	DefaultNegatives = 20_000
)

// Under [Future], the defaults of [Share] and [Repeats]. After each cut-off the log then grows by a quarter.
const (
	DefaultFutureShare = 0.2
	DefaultCutOffs     = 3
)

// maxSample keeps a mistyped sample size from exhausting memory.
const maxSample = 1 << 25

// Option changes a test. One list can serve [NewSplit], [Measure] and [Compare],
// and an option that does not apply to the test is an error. Of two values for
// one option, the later counts. The zero value changes nothing.
type Option struct {
	set func(*settings)
	err error
}

// settings are the options. A number is 0 until it is set.
type settings struct {
	damage
	sampling
	test   []gravlink.Pair
	labels []gravlink.Label // not nil under TestLabels

	listLength, perNode, comparisons int
	onlyAUC                          bool
	job                              par.Job
}

// damage is what decides a split's positives, besides any test links.
type damage struct {
	share, horizon     float64
	seed               uint64
	repeats            int
	noise              Noise
	connected, ownTest bool
}

// sampling is what decides a split's negatives.
type sampling struct {
	negatives               int
	degreeMatched, reversed bool
}

// with returns s changed by options, checked for the task and with its defaults.
func (s settings) with(task Task, options []Option) (settings, error) {
	for _, option := range options {
		if option.err != nil {
			return s, option.err
		} else if option.set != nil {
			option.set(&s)
		}
	}
	if err := s.check(task); err != nil {
		return s, err
	}
	switch {
	case s.ownTest:
		s.repeats = cmp.Or(s.repeats, 1)
		return s, nil
	case !task.looksAhead():
		s.share, s.repeats = cmp.Or(s.share, DefaultShare), cmp.Or(s.repeats, DefaultRepeats)
	case s.horizon == 0:
		s.share = cmp.Or(s.share, DefaultFutureShare)
	}
	if task == Spurious && s.degreeMatched {
		s.noise = ByDegree
	} else if task == Spurious {
		s.noise = cmp.Or(s.noise, Uniform)
	}
	return s, nil
}

func (s settings) check(task Task) error {
	switch {
	case task != Missing && task != Spurious && !task.looksAhead():
		return invalid("the task is %q, and must be %s, %s, %s or %s", task, Missing, Spurious, Future, Next)
	case task.looksAhead() && s.ownTest:
		return invalid("a test on the future takes its test links from the log; give your own under %s", Missing)
	case s.horizon != 0 && (!task.looksAhead() || s.share != 0):
		return invalid("a horizon applies only to a test on the future, in place of a share")
	case s.ownTest && s.share != 0:
		return invalid("a share does not apply when the test links are given")
	case s.connected && (s.ownTest || task != Missing):
		return invalid("keeping the graph connected applies only when links are hidden at random")
	case s.noise != "" && (s.ownTest || task != Spurious):
		return invalid("a kind of false link applies only when false links are added")
	case s.degreeMatched && task == Spurious && (s.ownTest || cmp.Or(s.noise, ByDegree) != ByDegree):
		return invalid("degree matching does not apply when the false links are chosen in another way")
	case s.reversed && (task == Spurious || s.degreeMatched):
		return invalid("reversed links cannot be the negatives with degree matching, or of a test of false links")
	case s.labels != nil && s.sampling != sampling{}:
		return invalid("the labels give the negatives, so none are drawn, matched or reversed")
	case s.perNode != 0 && task == Spurious:
		return invalid("each node's list is measured only for links that are missing")
	case s.listLength != 0 && s.onlyAUC:
		return invalid("a list length does not apply when only the AUC is measured")
	}
	return nil
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", gravlink.ErrArgument, fmt.Sprintf(format, args...))
}

func always(set func(*settings)) Option { return Option{set: set} }

// onlyIf returns an Option that is an error unless ok.
func onlyIf(ok bool, set func(*settings), format string, args ...any) Option {
	if !ok {
		return Option{err: invalid(format, args...)}
	}
	return always(set)
}

func atLeast(least, n int, what string, set func(*settings)) Option {
	return onlyIf(n >= least, set, "%s is %d, and must be at least %d", what, n, least)
}

// Share sets how many links a split hides or adds, as a share of the graph's
// links, rounded to the nearest count. It must lie strictly between 0 and 1.
// Under [Future] it is the share of events to hold back; those of one time stay together.
func Share(share float64) Option {
	return onlyIf(share > 0 && share < 1, func(s *settings) { s.share = share },
		"the share is %v, and must be above 0 and below 1", share)
}

// Horizon has a [Future] split hold back a span of time, in the units of the log,
// and not a share of the events.
func Horizon(span float64) Option {
	return onlyIf(span > 0 && span <= math.MaxFloat64, func(s *settings) { s.horizon = span },
		"the horizon is %v, and must be finite and above 0", span)
}

// Seed chooses the random splits and samples. The default is 0.
func Seed(seed uint64) Option { return always(func(s *settings) { s.seed = seed }) }

// Connected has a [Missing] split pass over any link whose loss would cut a
// connected piece in two. A leaf's link is then never hidden, which makes the
// test easier.
func Connected() Option { return always(func(s *settings) { s.connected = true }) }

// DegreeMatched has a split draw unlinked pairs with both ends in proportion to
// their degree, so that a method gains nothing by merely liking hubs. Those
// pairs are the AUC's negatives under [Missing], and the false links under [Spurious].
// With direction, the start goes by out-degree and the end by in-degree.
func DegreeMatched() Option { return always(func(s *settings) { s.degreeMatched = true }) }

// Reversed has the AUC test direction: it sets the positives that run one way
// only against their own reverses. A method that knows no direction gets 0.5.
// The graph must be directed.
func Reversed() Option { return always(func(s *settings) { s.reversed = true }) }

// Plant sets the kind of false link that a [Spurious] split adds. The default is [Uniform].
func Plant(kind Noise) Option {
	return onlyIf(slices.Contains(Noises(), kind), func(s *settings) { s.noise = kind },
		"the kind of false link is %q, and must be one of %v", kind, Noises())
}

// TestLinks gives a split your own positives, and leaves the graph as it is.
// Under [Missing] they are true links that the graph lacks, and under [Spurious]
// links of the graph that are false. Repeats are ignored, and so is the order of
// the ends unless the graph is directed.
// [MatchLinks] takes them from a second graph.
func TestLinks(links []gravlink.Pair) Option {
	links = slices.Clone(links)
	return always(func(s *settings) { s.ownTest, s.test, s.labels = true, links, nil })
}

// Negatives sets how many negatives a split samples; if there are no more than
// n, it takes all. The default is [DefaultNegatives] or the number of positives,
// whichever is larger. A sample of more than 2²⁵ is an error.
func Negatives(n int) Option {
	return atLeast(1, n, "the number of negatives", func(s *settings) { s.negatives = n })
}

// ListLength sets the L of precision and recall at L. The default is the number
// of positives, which makes the two equal.
func ListLength(l int) Option {
	return atLeast(1, l, "the list length", func(s *settings) { s.listLength = l })
}

// PerNode also measures each node's own list of k, as a recommender is measured:
// see NodeRecall and NodeNDCG in [Result].
func PerNode(k int) Option {
	return atLeast(1, k, "the length of a node's list", func(s *settings) { s.perNode = k })
}

// Comparisons replaces the exact AUC by [SampledAUC] with n comparisons.
func Comparisons(n int) Option {
	return atLeast(1, n, "the number of comparisons", func(s *settings) { s.comparisons = n })
}

// OnlyAUC skips the ranking of all pairs, which is often most of the work.
// Every figure of a [Result] but AUC, Time and those of [PerNode] is then zero.
func OnlyAUC() Option { return always(func(s *settings) { s.onlyAUC = true }) }

// Repeats sets how many splits [Compare] makes. The default is [DefaultRepeats],
// or 1 with [TestLinks]; under [Future] it is [DefaultCutOffs], or as many as the
// log has room for. [NewSplit] returns the first of them.
func Repeats(n int) Option {
	return atLeast(1, n, "the number of repeats", func(s *settings) { s.repeats = n })
}

// Workers sets the number of goroutines that score and rank, which never
// changes a figure. The default, and 0, is one for each core.
func Workers(n int) Option {
	return atLeast(0, n, "the number of workers", func(s *settings) { s.job.Workers = n })
}

// Progress has report called as work is done, by one goroutine at a time.
func Progress(report func(done, total int)) Option {
	return always(func(s *settings) { s.job.Progress = report })
}
