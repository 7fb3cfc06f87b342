package doubt

// A bad node chose a share ρ of its partners blindly. If a link's evidence is r
// times as likely for a blind partner as for a real one, the node's links together
// are Π(1 − ρ + ρ·r) times as likely if it is bad.

import (
	"errors"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/stored"
	"github.com/gravlink/gravlink/internal/task"
)

// A component of the mixture is a way to choose blindly, and the share of a node's partners so chosen.
const (
	shareLevels = 6
	components  = task.Choices * shareLevels
)

func component(h int) (choice int, share float64) {
	return h / shareLevels, [shareLevels]float64{0.15, 0.3, 0.5, 0.7, 0.85, 0.95}[h%shareLevels]
}

// byComponent is a number for each component.
type byComponent [components]float64

// ratios is a link's r for each choice.
type ratios [task.Choices]float64

// BadNodes is how to tell blind partners from real ones, and how common bad nodes are.
type BadNodes struct {
	Blind          task.Blind
	Prior          byComponent // the odds that a node with enough links is bad
	FalsePositives byComponent // the share of real nodes that only look so
	Share          float64     // of all links, those that bad nodes brought
}

// findsAny reports whether anything was learned.
func (b *BadNodes) findsAny() bool { return b.Blind != task.Blind{} }

// likelihoods returns the logarithm of the product for each component. The links of one
// node are not independent, so many say no more than a few dozen.
func likelihoods(links []ratios) (logs byComponent) {
	const independent = 40
	for h := range logs {
		choice, share := component(h)
		product := 1.0
		for _, r := range links {
			if product *= 1 - share + share*r[choice]; product > 1e100 {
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

// discounted returns likelihoods less what each component's number of false links costs.
func discounted(logs byComponent, links int) byComponent {
	for h := range logs {
		_, share := component(h)
		logs[h] += logTooFew(share*float64(links)) + logTooMany(share*float64(links))
	}
	return logs
}

// against returns how many times likelier the links are under each component than
// from a real node, which may be a false positive: nearly, but not quite, blind.
func (b *BadNodes) against(logs byComponent) (times byComponent) {
	const nearly, benefitOfDoubt, most = 0.8, 13, 600
	fromReal := 1.0
	for h, log := range logs {
		times[h] = math.Exp(min(log, most))
		fromReal += b.FalsePositives[h] * math.Pow(times[h], nearly)
	}
	for h := range times {
		times[h] /= benefitOfDoubt * fromReal
	}
	return times
}

// posterior returns the chance of each component.
func posterior(prior, times byComponent) (chances byComponent) {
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

// responsibility returns the chance that a link is one of those that its node chose blindly.
func (chances *byComponent) responsibility(r ratios) (total float64) {
	for h, chance := range chances {
		choice, share := component(h)
		total += chance * share * r[choice] / (1 - share + share*r[choice])
	}
	return total
}

// estimate returns how common each component is, by expectation and maximisation.
// Each component is open to some number of nodes, and starts with a pseudo-count.
func estimate(nodes []byComponent, open byComponent, pseudo float64) (rates byComponent) {
	const rounds, start = 20, 0.01 / components
	for h := range rates {
		rates[h] = start
	}
	for range rounds {
		var counts byComponent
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

// Validate refuses what was read if it is unsafe on features of this width.
func (b BadNodes) Validate(width int) error {
	rates := slices.Concat(b.Prior[:], b.FalsePositives[:], []float64{b.Share})
	invalid := func(m *learn.Model) bool { return m != nil && m.Validate(width) != nil }
	if !stored.Moderate(rates...) || slices.Min(rates) < 0 || slices.ContainsFunc(b.Blind[:], invalid) {
		return errors.New("what it knows of bad nodes is impossible")
	}
	return nil
}
