package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/derived"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Task is the question that a method is tested on.
type Task string

const (
	// Missing hides links. They are the positives, which should score high, and
	// the negatives are the possible pairs that are unlinked in the whole graph.
	Missing Task = "missing"
	// Spurious adds false links. They are the positives, which should score low,
	// and the negatives are the true links.
	Spurious Task = "spurious"
	// Future holds back the end of a timed graph's log. The positives are the pairs
	// of known nodes that first link in it, and the negatives those that still have
	// not. A node is known if it has a link by the cut-off; no other is in the split.
	// Each further repeat does the same to what the one before it knew.
	Future Task = "future"
	// Next is [Future] for every event: the positives are the pairs of known nodes with
	// any event after the cut-off, linked before or not. A method's lists hold links too.
	Next Task = "next"
)

func (t Task) looksAhead() bool { return t == Future || t == Next }

// Split is a damaged graph with the answers kept aside. It is immutable and
// safe for concurrent use. A nil or zero Split is empty.
type Split struct {
	settings
	task      Task
	training  *gravlink.Graph
	truth     pairs.Space  // the same nodes, with the true links
	positives []csr.Pair   // ascending, like the two samples
	badNodes  []int32      // ascending
	stream    rand.ChaCha8 // as it was after the positives were drawn

	uniform        []csr.Pair // different negatives, all equally likely
	contrast       []csr.Pair // the AUC's negatives, if they are not the uniform ones
	population     float64    // the number of all negatives
	comparisonSeed uint64
}

// NewSplit hides a uniform random [Share] of the links of g, or adds that many
// false ones, of the kind that [Plant] says. Every node stays, with its ID and
// name, and so does every layer, but for attributes that were computed from the links.
// With direction, u→v is hidden apart from v→u.
// Under [Future] it cuts the log instead.
// It is the first split that [Compare] makes with the same options.
//
// A split needs a positive, a negative and a link to learn from; without them
// the error is [ErrTooFew]. The cost is close to linear in the graph and the sample.
func NewSplit(g graph.Graph, task Task, options ...Option) (*Split, error) {
	s, err := settings{}.with(task, options)
	if err != nil {
		return nil, err
	}
	return s.split(gravlink.NewGraph(g), task, 0)
}

// Graph returns the training graph, which is all that a method may see.
func (s *Split) Graph() *gravlink.Graph { return s.orZero().training }

// Positives returns the hidden, false or future links, ascending, and with their ends in
// the order of [gravlink.Graph.Links].
func (s *Split) Positives() []gravlink.Pair { return s.export(s.orZero().positives) }

// Negatives returns the pairs that the AUC sets against the positives,
// in the same order. Only degree-matched negatives can repeat.
func (s *Split) Negatives() []gravlink.Pair {
	if s = s.orZero(); s.contrast != nil {
		return s.export(s.contrast)
	}
	return s.export(s.uniform)
}

// BadNodes returns the nodes that the false links were planted on, ascending.
// Only the kinds [BadNodes] and [BadNodesByDegree] have any.
func (s *Split) BadNodes() []int64 {
	var ids []int64
	for _, u := range s.orZero().badNodes {
		ids = append(ids, s.truth.Network().ID(u))
	}
	return ids
}

func (s *Split) orZero() *Split {
	if s == nil {
		return new(Split)
	}
	return s
}

func (s *Split) export(list []csr.Pair) []gravlink.Pair {
	net := s.orZero().truth.Network()
	return csr.Map(list, func(p csr.Pair) gravlink.Pair { return gravlink.Pair{U: net.ID(p.U), V: net.ID(p.V)} })
}

func tooFew(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrTooFew, fmt.Sprintf(format, args...))
}

func (s settings) split(g *gravlink.Graph, task Task, repeat int) (_ *Split, err error) {
	split := &Split{settings: s, task: task, stream: *newStream(s.seed, repeat)}
	// A column that was computed from the links has seen the answers.
	whole := derived.WithoutColumns(s.job, (*csr.Network)(g).Flat())
	var training, truth *csr.Network
	if task.looksAhead() {
		training, truth, err = split.cutOff(whole.Unlabelled().Unsettled(), repeat) // none of that has a time
	} else {
		training, truth, err = split.alter(whole)
	}
	if err != nil {
		return nil, err
	}
	if training.Links() == 0 {
		return nil, tooFew("no link is left to learn from")
	}
	own := *training // so that a Scorer of g is never taken for one of the training graph
	split.training, split.truth = (*gravlink.Graph)(&own), pairs.Of(truth)
	if err := split.drawNegatives(); err != nil {
		return nil, err
	}
	return split, nil
}

// alter sets the positives. One of the two networks is whole, and the other differs by them.
func (s *Split) alter(whole *csr.Network) (training, truth *csr.Network, err error) {
	if s.labels != nil {
		err = s.divideLabels(whole)
	} else if s.ownTest {
		s.positives, err = ownPositives(pairs.Of(whole), s.task, s.test)
	} else {
		err = s.drawPositives(pairs.Of(whole))
	}
	switch {
	case err != nil:
		return nil, nil, err
	case s.task == Missing && s.ownTest:
		return whole, whole.With(s.positives), nil
	case s.task == Missing:
		return whole.Without(s.positives), whole, nil
	case s.ownTest:
		return whole, whole.Without(s.positives), nil
	}
	return whole.With(s.positives), whole, nil
}

// with returns the split as NewSplit would have made it with these options too.
func (s *Split) with(options []Option) (_ *Split, err error) {
	changed := *s
	if changed.settings, err = s.settings.with(s.task, options); err != nil {
		return nil, err
	}
	if changed.damage != s.damage || !slices.Equal(changed.test, s.test) || !slices.Equal(changed.labels, s.labels) {
		return nil, invalid("an option asks for other positives or repeats than the split was made with; " +
			"give it to NewSplit or Compare")
	}
	if changed.sampling != s.sampling {
		err = changed.drawNegatives()
	}
	return &changed, err
}

func (s *Split) drawPositives(space pairs.Space) error {
	k := int(math.Round(s.share * float64(space.Links())))
	if k == 0 {
		return tooFew("a share of %v rounds to no link, since the graph has %d", s.share, space.Links())
	}
	random, limit := rand.New(&s.stream), ""
	switch {
	case s.task == Spurious:
		s.positives, s.badNodes = plant(random, space, s.noise, k)
		limit = fmt.Sprintf("false links of the kind %q could be found", s.noise)
	case s.connected:
		s.positives, limit = spareLinks(random, space, k), "can be hidden with the graph staying connected"
	default:
		s.positives = choose(random, linksOf(space), k)
	}
	if len(s.positives) < k {
		return tooFew("a share of %v is %d of %d links, but only %d %s",
			s.share, k, space.Links(), len(s.positives), limit)
	}
	return nil
}

func contains(ascending []csr.Pair, p csr.Pair) bool {
	_, found := slices.BinarySearchFunc(ascending, p, csr.ComparePairs)
	return found
}
