package doubt

import (
	"context"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
)

// An end with fewer links, or a smaller chance of being bad, is taken to be sound.
const fewestLinks, leastChance = 8, 1e-3

// Judge finds the bad nodes of one network. It examines an end when first asked,
// and the verdict depends on nothing else that was asked. It is safe for concurrent use.
type Judge struct {
	learned  *Deferred
	source   *evidence.Source
	logOdds  LogOdds
	examined func() []atomic.Bool // by node, and by place if the network has direction
	suspects sync.Map             // from an End to its *byHabit
}

// NewJudge returns the Judge of the network of s.
func NewJudge(learned *Deferred, s *evidence.Source, logOdds LogOdds) *Judge {
	return &Judge{learned: learned, source: s, logOdds: logOdds, examined: sync.OnceValue(func() []atomic.Bool {
		return make([]atomic.Bool, s.Network().Skeleton().Nodes()<<csr.One(s.Network().Directed()))
	})}
}

func (j *Judge) examiner(ctx context.Context, job par.Job) (examiner, error) {
	learned, err := j.learned.get(ctx, job)
	return examiner{learned, j.source, j.logOdds}, err
}

// verdict returns the chance of each habit, or nil for a sound end.
func (j *Judge) verdict(ctx context.Context, x examiner, e evidence.End) (*byHabit, error) {
	place := int(e.Node)
	if j.source.Network().Directed() {
		place = 2*place + csr.One(e.Second)
	}
	if done := &j.examined()[place]; !done.Load() {
		list, err := x.examine(ctx, e, true)
		if err != nil {
			return nil, err
		}
		if list != nil {
			chances := posterior(x.Prior, x.against(discounted(likelihoods(list), j.source.LinksOf(e))))
			if floats.Sum(chances[:]) >= leastChance {
				j.suspects.Store(e, &chances)
			}
		}
		done.Store(true)
	}
	found, _ := j.suspects.Load(e)
	chances, _ := found.(*byHabit)
	return chances, nil
}

// Blame is the part that one end has in a link's being false.
type Blame struct {
	Node float64 // the chance that the end is bad
	Link float64 // that it is, and chose this partner blindly
}

// Blame returns that of both ends of each link, given its log o, and the share of
// all links that bad nodes brought.
func (j *Judge) Blame(ctx context.Context, job par.Job, links []csr.Pair, logOdds []float64) (blames [][2]Blame, share float64, err error) {
	x, err := j.examiner(ctx, job)
	if err != nil {
		return nil, 0, err
	}
	if blames = make([][2]Blame, len(links)); x.Bins == nil {
		return blames, 0, nil
	}
	var ends []evidence.End
	placesOf := map[evidence.End][]int{} // twice a link's index, plus 1 for its V
	for i, link := range links {
		for side, e := range j.source.EndsOf(link) {
			if j.source.LinksOf(e) >= fewestLinks {
				if placesOf[e] == nil {
					ends = append(ends, e)
				}
				placesOf[e] = append(placesOf[e], 2*i+side)
			}
		}
	}
	return blames, x.Share, job.Each(ctx, len(ends), 1, func(_, at, _ int) error {
		e, places := ends[at], placesOf[ends[at]]
		chances, err := j.verdict(ctx, x, e)
		if chances == nil {
			return err
		}
		partners := make([]int32, len(places))
		for i, place := range places {
			partners[i] = links[place/2].U ^ links[place/2].V ^ e.Node
		}
		for i, r := range x.glance(e, partners) {
			link, side := places[i]/2, places[i]%2
			blames[link][side] = Blame{floats.Sum(chances[:]), chances.blame(x.reconsider(r, e, partners[i], logOdds[link]))}
		}
		return nil
	})
}

// Suspects returns the chance of being bad of each node that is not taken to be sound.
func (j *Judge) Suspects(ctx context.Context, job par.Job) (map[int32]float64, error) {
	x, err := j.examiner(ctx, job)
	if err != nil || x.Bins == nil {
		return nil, err
	}
	ends := endsWith(j.source, fewestLinks)
	verdicts := make([]*byHabit, len(ends))
	if err := job.Each(ctx, len(ends), 1, func(_, i, _ int) (err error) {
		verdicts[i], err = j.verdict(ctx, x, ends[i])
		return err
	}); err != nil {
		return nil, err
	}
	suspects := map[int32]float64{}
	for i, chances := range verdicts {
		if chances != nil {
			suspects[ends[i].Node] += (1 - suspects[ends[i].Node]) * min(1, floats.Sum(chances[:]))
		}
	}
	return suspects, nil
}
