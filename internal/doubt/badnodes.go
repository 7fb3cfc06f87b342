package doubt

// A bad node chose a share ρ of its partners blindly. If a link's evidence is r
// times as likely for a blind partner as for a real one, the node's links together
// are Π(1 − ρ + ρ·r) times as likely if it is bad.

import (
	"errors"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/stored"
)

// The ways to choose a partner blindly.
const (
	anyone = iota
	byDegree
	manners
)

// A habit is a manner of choosing, and the share of a node's partners so chosen.
const (
	shareLevels = 6
	habits      = manners * shareLevels
)

func habit(h int) (manner int, share float64) {
	return h / shareLevels, [shareLevels]float64{0.15, 0.3, 0.5, 0.7, 0.85, 0.95}[h%shareLevels]
}

// byHabit is a number for each habit.
type byHabit [habits]float64

// ratios is a link's r for each manner.
type ratios [manners]float64

const folds = 3

// BadNodes is how to tell blind partners from real ones, and how common bad nodes are.
type BadNodes struct {
	Bins    *boost.Bins      // of glances; nil if nothing could be learned
	Forests []*boost.Forest  // log r, by fold and then by manner; none saw the nodes that it judges
	Slopes  [manners]float64 // calibrate the forests' logits; 0 for a manner that does not show
	Prior   byHabit          // the odds that a node with enough links is bad
	Loose   byHabit          // the share of real nodes that only look so
	Share   float64          // of all links, those that bad nodes brought
}

// likelihoods returns the logarithm of the product for each habit. The links of one
// node are not independent, so many say no more than a few dozen.
func likelihoods(links []ratios) (logs byHabit) {
	const independent = 40
	for h := range logs {
		manner, share := habit(h)
		product := 1.0
		for _, r := range links {
			if product *= 1 - share + share*r[manner]; product > 1e100 {
				logs[h], product = logs[h]+math.Log(product), 1
			}
		}
		logs[h] = (logs[h] + math.Log(product)) * min(1, independent/float64(len(links)))
	}
	return logs
}

// A bad node brings dozens of links. Fewer are strays, and hundreds are what a real
// hub has, so outside these counts it takes ever more evidence.
const fewFalse, manyFalse = 20, 60

func logTooFew(count float64) float64  { return 8 * min(0, math.Log(count/fewFalse)) }
func logTooMany(count float64) float64 { return 12 * min(0, math.Log(manyFalse/count)) }

// discounted returns likelihoods less what each habit's number of false links costs.
func discounted(logs byHabit, links int) byHabit {
	for h := range logs {
		_, share := habit(h)
		logs[h] += logTooFew(share*float64(links)) + logTooMany(share*float64(links))
	}
	return logs
}

// against returns how many times likelier the links are under each habit than
// from a real node, which may be a loose one: nearly, but not quite, blind.
func (b *BadNodes) against(logs byHabit) (times byHabit) {
	const nearly, benefitOfDoubt, most = 0.8, 13, 600
	fromReal := 1.0
	for h, log := range logs {
		times[h] = math.Exp(min(log, most))
		fromReal += b.Loose[h] * math.Pow(times[h], nearly)
	}
	for h := range times {
		times[h] /= benefitOfDoubt * fromReal
	}
	return times
}

// posterior returns the chance of each habit.
func posterior(prior, times byHabit) (chances byHabit) {
	total := 1.0
	for h := range chances {
		chances[h] = prior[h] * times[h]
		total += chances[h]
	}
	for h := range chances {
		chances[h] /= total
	}
	return chances
}

// blame returns the chance that a link is one of those that its node chose blindly.
func (chances *byHabit) blame(r ratios) (total float64) {
	for h, chance := range chances {
		manner, share := habit(h)
		total += chance * share * r[manner] / (1 - share + share*r[manner])
	}
	return total
}

// estimate returns how common each habit is, by expectation and maximisation.
// Each habit is open to some number of nodes, and starts with a pseudo-count.
func estimate(nodes []byHabit, open byHabit, pseudo float64) (rates byHabit) {
	const rounds, start = 20, 0.01 / habits
	for h := range rates {
		rates[h] = start
	}
	for range rounds {
		var counts byHabit
		for _, times := range nodes {
			for h, chance := range posterior(rates, times) {
				counts[h] += chance
			}
		}
		for h := range rates {
			rates[h] = (counts[h] + pseudo) / open[h]
		}
	}
	return rates
}

func (b *BadNodes) validate(width int) error {
	if b.Bins == nil {
		width = 0
	}
	rates := slices.Concat(b.Prior[:], b.Loose[:], b.Slopes[:], []float64{b.Share})
	if b.Bins.Width() != width || len(b.Forests) != min(width, 1)*folds*manners || !stored.Moderate(rates...) || slices.Min(rates) < 0 ||
		slices.ContainsFunc(b.Forests, func(f *boost.Forest) bool { return f.Width() != width }) {
		return errors.New("what it knows of bad nodes is impossible")
	}
	return nil
}
