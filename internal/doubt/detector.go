package doubt

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
)

// An end with fewer links, or a smaller chance of being bad, is taken to be sound.
const fewestLinks, leastChance = 8, 1e-3

// An end that is less likely than this to be bad leaves its links' scores alone. Such ends are many,
// and nearly always sound, so together they would put more true links in doubt than false ones.
const leastToBlame = 0.3

// Detector finds the bad nodes of one network. It examines an end when first asked,
// and the result depends on nothing else that was asked. It is safe for concurrent use.
type Detector struct {
	learned  *stored.Deferred[BadNodes]
	source   *evidence.Source
	logOdds  LogOdds
	refuted  refutations
	examined func() []atomic.Bool // by node, and by place if the network has direction
	suspects sync.Map             // from an End to its *byComponent
}

// NewDetector returns the Detector of the network of s.
func NewDetector(learned *stored.Deferred[BadNodes], s *evidence.Source, logOdds LogOdds) *Detector {
	d := &Detector{learned: learned, source: s, logOdds: logOdds, refuted: refutationsOf(s)}
	d.examined = sync.OnceValue(func() []atomic.Bool {
		return make([]atomic.Bool, s.Network().Skeleton().Nodes()<<csr.One(s.Network().Directed()))
	})
	return d
}

func (d *Detector) examiner(ctx context.Context, job par.Job) (examiner, error) {
	learned, err := d.learned.Get(ctx, job)
	return examiner{&learned, d.source, d.logOdds, d.refuted}, err
}

// posteriorOf returns the chance of each component, or nil for a sound end.
func (d *Detector) posteriorOf(ctx context.Context, x examiner, e evidence.End) (*byComponent, error) {
	place := int(e.Node)
	if d.source.Network().Directed() {
		place = 2*place + csr.One(e.Second)
	}
	if done := &d.examined()[place]; !done.Load() {
		list, err := x.examine(ctx, e, true)
		if err != nil {
			return nil, err
		}
		if list != nil {
			chances := posterior(x.Prior, x.against(discounted(likelihoods(list), x.linksOf(e))))
			if floats.Sum(chances[:]) >= leastChance {
				d.suspects.Store(e, &chances)
			}
		}
		done.Store(true)
	}
	found, _ := d.suspects.Load(e)
	chances, _ := found.(*byComponent)
	return chances, nil
}

// Responsibility is the part that one end has in a link's being false.
type Responsibility struct {
	Node float64 // the chance that the end is bad
	Link float64 // that it is, and chose this partner blindly
}

// Responsibility returns that of both ends of each link, given its log o, and the share of
// all links that bad nodes brought.
func (d *Detector) Responsibility(ctx context.Context, job par.Job, links []csr.Pair, logOdds []float64) (
	shares [][2]Responsibility, share float64, err error) {
	x, err := d.examiner(ctx, job)
	if err != nil {
		return nil, 0, err
	}
	if shares = make([][2]Responsibility, len(links)); !x.findsAny() {
		return shares, 0, nil
	}
	var ends []evidence.End
	placesOf := map[evidence.End][]int{} // twice a link's index, plus 1 for its V
	for i, link := range links {
		for side, e := range d.source.EndsOf(link) {
			if x.linksOf(e) >= fewestLinks {
				if placesOf[e] == nil {
					ends = append(ends, e)
				}
				placesOf[e] = append(placesOf[e], 2*i+side)
			}
		}
	}
	return shares, x.Share, job.Each(ctx, len(ends), 1, func(_, at, _ int) error {
		e, places := ends[at], placesOf[ends[at]]
		chances, err := d.posteriorOf(ctx, x, e)
		if chances == nil || floats.Sum(chances[:]) < leastToBlame {
			return err
		}
		partners := csr.Map(places, func(place int) int32 { return links[place/2].U ^ links[place/2].V ^ e.Node })
		for i, r := range x.ratiosOf(e, partners) {
			link, side := places[i]/2, places[i]%2
			r = x.withMainModel(r, e, partners[i], logOdds[link])
			shares[link][side] = Responsibility{floats.Sum(chances[:]), chances.responsibility(r)}
		}
		return nil
	})
}

// Suspects returns the chance of being bad of each node that is not taken to be sound.
func (d *Detector) Suspects(ctx context.Context, job par.Job) (map[int32]float64, error) {
	x, err := d.examiner(ctx, job)
	if err != nil || !x.findsAny() {
		return nil, err
	}
	ends := slices.DeleteFunc(endsWith(d.source, 1), func(e evidence.End) bool { return x.linksOf(e) < fewestLinks })
	posteriors := make([]*byComponent, len(ends))
	if err := job.Each(ctx, len(ends), 1, func(_, i, _ int) (err error) {
		posteriors[i], err = d.posteriorOf(ctx, x, ends[i])
		return err
	}); err != nil {
		return nil, err
	}
	suspects := map[int32]float64{}
	for i, chances := range posteriors {
		if chances != nil {
			suspects[ends[i].Node] += (1 - suspects[ends[i].Node]) * min(1, floats.Sum(chances[:]))
		}
	}
	return suspects, nil
}
