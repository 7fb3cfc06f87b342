package eval

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// Task is the question that a method is tested on.
type Task string

const (
	// Missing hides links. They are the positives, which should score high, and
	// the negatives are the pairs that are unlinked in the whole graph.
	Missing Task = "missing"
	// Spurious adds false links. They are the positives, which should score low,
	// and the negatives are the true links.
	Spurious Task = "spurious"
)

// Split is a damaged graph with the answers kept aside. It is immutable and
// safe for concurrent use.
type Split struct {
	task       Task
	training   *gravlink.Graph
	positives  []csr.Pair // ascending, like the two samples
	uniform    []csr.Pair // different negatives, all equally likely
	matched    []csr.Pair // the AUC's negatives, if they are not the uniform ones
	population float64    // the number of all negatives
	seed       uint64     // for sampled comparisons
}

// NewSplit hides a uniform random [Share] of the links of g, or adds that many
// uniform random false ones. Every node stays, with its ID and name. It is the
// first split that [Compare] makes with the same options.
//
// A split needs a positive, a negative and a link to learn from; without them
// the error is [ErrTooFew]. The cost is close to linear in the graph and the sample.
func NewSplit(g graph.Graph, task Task, options ...Option) (*Split, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	return s.split(gravlink.NewGraph(g), task, 0)
}

// Graph returns the training graph, which is all that a method may see.
func (s *Split) Graph() *gravlink.Graph { return s.training }

// Positives returns the hidden or false links, ascending, with U < V.
func (s *Split) Positives() []gravlink.Pair { return s.export(s.positives) }

// Negatives returns the pairs that the AUC sets against the positives,
// ascending, with U < V. Only degree-matched negatives can repeat.
func (s *Split) Negatives() []gravlink.Pair {
	if s.matched != nil {
		return s.export(s.matched)
	}
	return s.export(s.uniform)
}

func (s *Split) export(pairs []csr.Pair) []gravlink.Pair {
	ids := make([]gravlink.Pair, len(pairs))
	for i, p := range pairs {
		ids[i] = gravlink.Pair{U: (*csr.Network)(s.training).ID(p.U), V: (*csr.Network)(s.training).ID(p.V)}
	}
	return ids
}

func tooFew(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrTooFew, fmt.Sprintf(format, args...))
}

func (s settings) checkSplit(task Task) error {
	switch {
	case task != Missing && task != Spurious:
		return invalid("the task is %q, and must be %s or %s", task, Missing, Spurious)
	case s.ownTest && s.share != 0:
		return invalid("a share does not apply when the test links are given")
	case s.connected && (s.ownTest || task == Spurious):
		return invalid("keeping the graph connected applies only when links are hidden at random")
	case s.degreeMatched && s.ownTest && task == Spurious:
		return invalid("degree matching does not apply when the false links are given")
	}
	return nil
}

func (s settings) split(g *gravlink.Graph, task Task, repeat int) (*Split, error) {
	if err := s.checkSplit(task); err != nil {
		return nil, err
	}
	random := newRandom(s.seed, repeat)
	split := &Split{task: task}
	var err error
	if s.ownTest {
		split.positives, err = ownPositives(g, task, s.test)
	} else {
		split.positives, err = s.drawPositives(random, (*csr.Network)(g).Skeleton(), task)
	}
	if err != nil {
		return nil, err
	}

	// One of the two graphs is g, and the other differs by the positives.
	training, truth := (*csr.Network)(g).Skeleton(), (*csr.Network)(g).Skeleton()
	switch {
	case task == Missing && s.ownTest:
		truth = withLinks(truth, split.positives)
	case task == Missing:
		training = withoutLinks(training, split.positives, s.job)
	case s.ownTest:
		truth = withoutLinks(truth, split.positives, s.job)
	default:
		training = withLinks(training, split.positives)
	}
	if training.Links() == 0 {
		return nil, tooFew("no link is left to learn from")
	}
	split.training = (*gravlink.Graph)((*csr.Network)(g).Relink(training))
	if err := s.drawNegatives(random, split, truth); err != nil {
		return nil, err
	}
	split.seed = random.Uint64()
	return split, nil
}

func (s settings) drawPositives(random *rand.Rand, g *csr.Graph, task Task) ([]csr.Pair, error) {
	share := cmp.Or(s.share, DefaultShare)
	k := int(math.Round(share * float64(g.Links())))
	if k == 0 {
		return nil, tooFew("a share of %v rounds to no link, since the graph has %d", share, g.Links())
	}
	var positives []csr.Pair
	var limit string
	switch {
	case s.connected:
		positives, limit = spareLinks(random, g, k), "can be hidden with the graph staying connected"
	case task == Missing:
		positives = choose(random, linksOf(g), k)
	case s.degreeMatched:
		positives, limit = matchedUnlinked(random, g, k), "can be added between nodes that have links"
	default:
		positives, limit = uniformUnlinked(random, g, k), "can be added"
	}
	if len(positives) < k {
		return nil, tooFew("a share of %v is %d of %d links, but only %d %s", share, k, g.Links(), len(positives), limit)
	}
	return positives, nil
}

func (s settings) drawNegatives(random *rand.Rand, split *Split, truth *csr.Graph) error {
	what := "unlinked pair"
	if split.population = truth.UnlinkedPairs(); split.task == Spurious {
		split.population, what = float64(truth.Links()), "true link"
	}
	if split.population == 0 {
		return tooFew("the graph has no %s to serve as a negative", what)
	}
	wanted := float64(cmp.Or(s.negatives, min(max(DefaultNegatives, len(split.positives)), maxSample)))
	size := min(wanted, split.population)
	if size > maxSample {
		return invalid("a sample of %.0f negatives is above the limit of %d", size, maxSample)
	}
	if split.task == Spurious {
		split.uniform = choose(random, linksOf(truth), int(size))
		return nil
	}
	split.uniform = uniformUnlinked(random, truth, int(size))
	if s.degreeMatched {
		l := newLottery(truth, truth.Degree)
		if l.tickets == 0 {
			return tooFew("every unlinked pair has an isolated end, so none can be matched by degree")
		}
		// Draws must repeat to keep their proportions, so a small graph gets several a pair.
		split.matched = l.draw(random, int(min(wanted, 8*split.population, maxSample)))
	}
	return nil
}

func contains(ascending []csr.Pair, p csr.Pair) bool {
	_, found := slices.BinarySearchFunc(ascending, p, comparePairs)
	return found
}
