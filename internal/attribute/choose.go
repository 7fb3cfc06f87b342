package attribute

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// minZScore lets about one column of noise in 300 pass.
const minZScore = 4

type candidate struct {
	Spec
	zScore float64
}

func (c candidate) significant() bool { return c.zScore >= minZScore }

// Choose returns the attributes that predict a network's links: groups of
// columns first, and then single ones, the strongest first.
func Choose(job par.Job, net *csr.Network, keys []uint64) (specs []Spec) {
	if net.Table() == nil || len(net.Table().Columns) == 0 || net.Links() == 0 {
		return nil
	}
	columns := net.Table().Columns
	s := newPairSample(net, keys, min(max(32_000/len(columns), 250), 2000))
	singles := make([]candidate, len(columns))
	job.Spread(len(columns), 1, func(i, _ int) { singles[i] = s.scored(s.single(&columns[i])) })
	slices.SortFunc(singles, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.zScore, a.zScore), cmp.Compare(a.Columns[0].Name, b.Columns[0].Name))
	})
	chosen, singles := s.places(singles)
	for _, sides := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		var numbers, terms []candidate
		for _, c := range singles {
			switch {
			case c.Sides != sides || c.Single(csr.Features):
			case c.Kind == Point && !s.sparse(c.Columns[0].In(s.table)):
				numbers = append(numbers, c)
			default:
				terms = append(terms, c)
			}
		}
		chosen = append(chosen, s.pool(numbers, 2, s.joinNumbers), s.pool(terms, 4, joinTerms))
	}
	// A column that is far weaker than its group adds little to it.
	singles = slices.DeleteFunc(singles, func(c candidate) bool {
		return slices.ContainsFunc(chosen, func(group candidate) bool {
			return 3*c.zScore < group.zScore && slices.Contains(group.Columns, c.Columns[0])
		})
	})
	for _, c := range append(chosen, singles...) {
		if c.significant() {
			specs = append(specs, c.Spec)
		}
	}
	return specs
}

func (s *pairSample) single(c *csr.Column) Spec {
	spec := Spec{Kind: Point, Columns: []Ref{refOf(c)}}
	switch {
	case c.Kind == csr.Categories:
		spec.Kind = Category
	case c.Kind == csr.Numbers:
		spec.Axes = []Axis{newAxis(s.numbers(c)[0])}
	case c.Kind == csr.Text || c.Width > fewDimensions && s.sparse(c):
		spec.Kind = Terms
	default:
		spec.Axes = commonAxes(s.numbers(c))
		if c.Width > fewDimensions {
			spec.Kind = Direction
		}
	}
	return spec
}

// numbers returns the sample's values of each number in a column, without the missing ones.
func (s *pairSample) numbers(c *csr.Column) [][]float64 {
	const enough = 4096
	lists := make([][]float64, max(c.Width, 1))
	var raw []float64
	for _, u := range s.nodes {
		raw = appendNumbers(raw[:0], []Ref{refOf(c)}, []*csr.Column{c}, u)
		if !math.IsNaN(raw[0]) && len(lists[0]) < enough {
			for j, x := range raw {
				lists[j] = append(lists[j], x)
			}
		}
	}
	return lists
}

// sparse reports whether a column is mostly zeros, as counts of words are.
func (s *pairSample) sparse(c *csr.Column) bool {
	filled, all := 0, 0
	var raw []float64
	for _, u := range s.nodes[:min(s.count, 1024)] {
		raw = appendNumbers(raw[:0], []Ref{refOf(c)}, []*csr.Column{c}, u)
		for _, x := range raw {
			filled += csr.One(x > 0 || x < 0)
			all += csr.One(!math.IsNaN(x))
		}
	}
	return 5*filled < all
}

// newAxis gives values a mean of 0 and a deviation of 1, on a logarithmic scale if they have a long tail.
func newAxis(values []float64) Axis {
	if len(values) == 0 {
		return Axis{Spread: 1, Weight: 1}
	}
	slices.Sort(values)
	at := func(share float64) float64 { return values[int(share*float64(len(values)-1))] }
	a := Axis{Centre: at(0.5), Spread: cmp.Or(at(0.95)-at(0.05), at(1)-at(0), 1), Weight: 1}
	if low := at(0.5) - at(0.05); low > 0 && at(0.95)-at(0.5) > 3*low {
		a.Centre, a.Spread = at(0.05), low/2
	}
	a.Spread = min(a.Spread, math.MaxFloat64)
	for i, x := range values {
		values[i] = a.apply(x)
	}
	mean, deviation := stat.PopMeanStdDev(values, nil)
	a.Mean, a.Weight = mean, 1/max(deviation, 1e-3)
	return a
}

// commonAxes centres features and scales them all alike, which keeps their geometry.
func commonAxes(lists [][]float64) []Axis {
	const linear = 10 // deviations
	axes, variance := make([]Axis, len(lists)), 0.0
	for j, values := range lists {
		if len(values) > 0 {
			mean, own := stat.PopMeanVariance(values, nil)
			axes[j].Centre = mean
			variance += max(own, 0) / float64(len(lists))
		}
	}
	for j := range axes {
		axes[j].Spread, axes[j].Weight = linear*cmp.Or(math.Sqrt(variance), 1), linear
	}
	return axes
}

// places takes out each latitude that has a longitude of the same name, and returns them as one attribute.
func (s *pairSample) places(singles []candidate) (places, rest []candidate) {
	latitude := regexp.MustCompile(`(?i)^(.*[^a-z]|)lat(?:itude)?([^a-z].*|)$`)
	longitude := regexp.MustCompile(`(?i)^(.*[^a-z]|)(?:lon|lng|long|longitude)([^a-z].*|)$`)
	angle := func(c candidate, name *regexp.Regexp, most float64) []string {
		parts := name.FindStringSubmatch(c.Columns[0].Name)
		outside := func(x float64) bool { return math.Abs(x) > most }
		if parts == nil || !c.Single(csr.Numbers) ||
			slices.ContainsFunc(s.numbers(c.Columns[0].In(s.table))[0], outside) {
			return nil
		}
		return parts[1:]
	}
	rest = slices.Clone(singles)
	for _, north := range singles {
		if around := angle(north, latitude, 90); around != nil {
			matches := func(c candidate) bool { return slices.Equal(angle(c, longitude, 360), around) }
			if i := slices.IndexFunc(singles, matches); i >= 0 {
				refs := []Ref{north.Columns[0], singles[i].Columns[0]}
				places = append(places, s.scored(Spec{Kind: Place, Columns: refs}))
				rest = slices.DeleteFunc(rest, func(c candidate) bool { return slices.Contains(refs, c.Columns[0]) })
			}
		}
	}
	return places, rest
}

// pool joins the significant members, if there are at least fewest. Many columns that
// are weak one by one may be significant together, so all members are tried too.
func (s *pairSample) pool(members []candidate, fewest int, join func([]candidate) Spec) (best candidate) {
	strong := slices.DeleteFunc(slices.Clone(members), func(c candidate) bool { return !c.significant() })
	if len(strong) >= fewest {
		best = s.scored(join(strong))
	}
	if len(members) > len(strong)+fewDimensions {
		if all := s.scored(join(members)); all.zScore > max(best.zScore, members[0].zScore) {
			return all
		}
	}
	return best
}

func joinTerms(members []candidate) Spec {
	spec := Spec{Kind: Terms}
	for _, c := range members {
		spec.Columns = append(spec.Columns, c.Columns...)
	}
	return spec
}

// joinNumbers weighs each of a few numbers by how much less it differs between
// related nodes than between any two: for Gaussian differences, the squared distance
// is then the logarithm of a likelihood ratio.
func (s *pairSample) joinNumbers(members []candidate) Spec {
	spec := joinTerms(members)
	for _, c := range members {
		spec.Axes = append(spec.Axes, c.Axes...)
	}
	if len(members) > fewDimensions {
		spec.Kind = Direction
		return spec
	}
	spec.Kind = Point
	weights := make([]float64, len(members))
	for j, c := range members {
		const anyTwo = 0.954 // the median difference of two standard normal numbers
		values := readPoints(par.Job{Workers: 1}, s.rows, &c.Spec)
		pairs, mean := s.relatedPairs(values), 0.0
		for _, p := range pairs {
			mean += float64(values.Distance(p.U, p.V)) / float64(len(pairs))
		}
		ratio := anyTwo / max(min(mean, float64(c.Near)), 1e-3)
		weights[j] = math.Sqrt(max(ratio*ratio-1, 0.01))
	}
	for j, weight := range weights {
		spec.Axes[j].Weight *= weight / slices.Max(weights)
	}
	return spec
}
