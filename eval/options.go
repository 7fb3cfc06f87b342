package eval

import (
	"errors"
	"fmt"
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

// maxSample keeps a mistyped sample size from exhausting memory.
const maxSample = 1 << 25

// Option changes a test. A call ignores the options of the other stages, so one
// list can serve [NewSplit], [Measure] and [Compare]. The zero value changes nothing.
type Option struct{ apply func(*settings) error }

type settings struct {
	share         float64 // 0 until set, like the counts below
	seed          uint64
	connected     bool
	degreeMatched bool
	ownTest       bool
	test          []gravlink.Pair
	negatives     int
	listLength    int
	comparisons   int
	onlyAUC       bool
	repeats       int
	job           par.Job
}

func newSettings(options []Option) (s settings, err error) {
	for _, option := range options {
		if option.apply != nil && err == nil {
			err = option.apply(&s)
		}
	}
	return s, err
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", gravlink.ErrArgument, fmt.Sprintf(format, args...))
}

func always(set func(*settings)) Option {
	return Option{func(s *settings) error {
		set(s)
		return nil
	}}
}

func atLeast(least, n int, what string, set func(*settings)) Option {
	if n < least {
		return Option{func(*settings) error { return invalid("%s is %d, and must be at least %d", what, n, least) }}
	}
	return always(set)
}

// Share sets how many links a split hides or adds, as a share of the graph's
// links, rounded to the nearest count. It must lie strictly between 0 and 1.
func Share(share float64) Option {
	return Option{func(s *settings) error {
		if s.share = share; !(share > 0 && share < 1) {
			return invalid("the share is %v, and must be above 0 and below 1", share)
		}
		return nil
	}}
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
func DegreeMatched() Option { return always(func(s *settings) { s.degreeMatched = true }) }

// TestLinks gives a split your own positives, and leaves the graph as it is.
// Under [Missing] they are true links that the graph lacks, and under [Spurious]
// links of the graph that are false. Direction and repeats are ignored.
// [MatchLinks] takes them from a second graph.
func TestLinks(links []gravlink.Pair) Option {
	links = slices.Clone(links)
	return always(func(s *settings) { s.ownTest, s.test = true, links })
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

// Comparisons replaces the exact AUC by [SampledAUC] with n comparisons.
func Comparisons(n int) Option {
	return atLeast(1, n, "the number of comparisons", func(s *settings) { s.comparisons = n })
}

// OnlyAUC skips the ranking of all pairs, which is often most of the work.
// Every figure of a [Result] but AUC and Time is then zero.
func OnlyAUC() Option { return always(func(s *settings) { s.onlyAUC = true }) }

// Repeats sets how many splits [Compare] makes. The default is [DefaultRepeats],
// or 1 with [TestLinks].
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
