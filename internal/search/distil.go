package search

// The candidates of collaborative filtering are put in order by a small forest, a student, which is
// distilled from the model: on a sample of nodes, it learns which candidates the model would list.

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/simd"
)

// Students has one for each plane, or is empty.
type Students []boost.Forest

// NeedsStudents reports whether a network is so large and so branching that they save time.
func NeedsStudents(s *evidence.Source) bool { return s.Space().Links() > 10_000 && !s.LongWalks }

// Validate refuses loaded Students that are unsafe on the planes of s.
func (students Students) Validate(s *evidence.Source) error {
	invalid := func(f boost.Forest) bool { return !f.Valid(studentWidth) }
	if len(students) > 0 && len(students) != len(s.Planes()) || slices.ContainsFunc(students, invalid) {
		return errors.New("its order of candidates is impossible")
	}
	return nil
}

// A student sees each sum as a share of its total over the candidates, the same for each link of the
// candidate, that one's degree and common neighbours, and the degree and total votes of the source.
const studentWidth = 2*sumCount + 5

// eighths returns about 8·log₂(x).
func eighths(x float32) int32 { return int32(math.Float32bits(x)>>20) - 127<<3 }

func level(x int32) uint8 { return uint8(min(max(x, 0), math.MaxUint8)) }

// describe sets blocks to the features of the candidates of u.
func (c *collaborator) describe(u int32) {
	var totals [sumCount]float32
	for i := range c.sums {
		for k, sum := range &c.sums[i] {
			totals[k] += sum
		}
	}
	var scales [sumCount]int32
	for k, total := range totals {
		scales[k] = math.MaxUint8 - eighths(total+1e-20)
	}
	own := [...]uint8{
		level(-eighths(c.Inverse(u))), level(128 + eighths(totals[userVote])), level(128 + eighths(totals[itemVote])),
	}
	c.blocks = csr.Resize(c.blocks, (len(c.nodes)+simd.Block-1)/simd.Block*studentWidth)
	for i, v := range c.nodes {
		columns, row := c.blockOf(i), uint(i)%simd.Block
		degree := eighths(float32(c.Graph.Degree(v+c.Shift) + 1))
		for k, sum := range &c.sums[i] {
			share := eighths(sum) + scales[k]
			columns[k][row], columns[sumCount+k][row] = level(share), level(share-degree)
		}
		columns[2*sumCount][row], columns[2*sumCount+1][row] = level(degree), level(int32(c.sums[i][commonSum]))
		for k, x := range own {
			columns[2*sumCount+2+k][row] = x
		}
	}
}

func (c *collaborator) blockOf(i int) *[studentWidth]simd.Column {
	return (*[studentWidth]simd.Column)(c.blocks[i/simd.Block*studentWidth:])
}

// offer gives list the candidates of u with a student's estimates.
func (c *collaborator) offer(u int32, student *boost.Forest, list *shortlist) {
	c.describe(u)
	for i, v := range c.nodes {
		if i%simd.Block == 0 {
			clear(c.estimates[:])
			student.Add(&c.estimates, c.blockOf(i)[:])
		}
		if estimate := c.estimates[i%simd.Block]; list.admits(estimate) {
			list.offer(estimate, u, v)
		}
	}
}

// Distil returns the Students of the model whose log-odds teacher gives.
func (s *Searcher) Distil(ctx context.Context, job par.Job, teacher Score) (Students, error) {
	const mostSources, linksPerSource = 1000, 30
	g, hash := s.source.Network().Skeleton(), keyed.New(s.source.Seed, "students")
	// Nodes with more links have more missing ones.
	perLink := min(mostSources/float64(g.Links()), 1.0/linksPerSource) / 2
	sources := csr.Where(g.Nodes(), func(u int32) bool {
		return s.space.IsSource(u) && hash.With(s.source.Key(u)).Share() < perLink*float64(g.Degree(u))
	})
	students := make(Students, len(s.source.Planes()))
	for plane := range students {
		pairs, rows := make([][]csr.Pair, len(sources)), make([][][]uint8, len(sources))
		if err := s.pool.Each(ctx, job, len(sources), 1, func(c *generators, i, _ int) error {
			pairs[i], rows[i] = s.examplesOf(c.collaborators()[plane], sources[i], hash)
			return nil
		}); err != nil {
			return nil, err
		}
		logOdds, err := teacher(ctx, job, slices.Concat(pairs...))
		if err != nil {
			return nil, err
		}
		student, err := trainStudent(ctx, job, rows, logOdds, s.source.Seed)
		if err != nil {
			return nil, err
		}
		students[plane] = *student
	}
	return students, nil
}

// examplesOf returns the best candidates of u by each sum and a few at random, with their features.
func (s *Searcher) examplesOf(c *collaborator, u int32, hash keyed.Hash) (pairs []csr.Pair, rows [][]uint8) {
	const each = 12
	c.generate(u, s.popular())
	c.describe(u)
	var chosen []int32
	for k := resourceSum; k <= sumCount; k++ {
		list := newShortlist(each, func(_, _ int32) bool { return true })
		for i, v := range c.nodes {
			if k == sumCount {
				list.offer(float32(hash.Pair(s.source.Key(u), s.source.Key(v)).Share()), u, int32(i))
			} else if c.sums[i][k] > 0 {
				list.offer(c.sums[i][k], u, int32(i))
			}
		}
		chosen = append(chosen, csr.Map(list.take(each), func(best rank.Link) int32 { return best.V })...)
	}
	slices.Sort(chosen)
	for _, i := range slices.Compact(chosen) {
		pairs = append(pairs, s.space.Canonical(u, c.nodes[i]))
		own := func(levels simd.Column) uint8 { return levels[i%simd.Block] }
		rows = append(rows, csr.Map(c.blockOf(int(i))[:], own))
	}
	return pairs, rows
}

// trainStudent takes rows by source. A soft label says how far a row is above its source's tenth best.
func trainStudent(ctx context.Context, job par.Job, bySource [][][]uint8, logOdds []float64, seed uint64) (
	*boost.Forest, error) {
	const listed, sharpness = 10, 2
	var labels []float32
	var all []int
	for _, rows := range bySource {
		own := logOdds[len(labels):][:len(rows)]
		sorted := slices.Sorted(slices.Values(own))
		for _, x := range own {
			label := boost.Sigmoid(sharpness * (x - sorted[max(len(sorted)-listed, 0)]))
			all, labels = append(all, len(all)), append(labels, float32(label))
		}
	}
	rows := slices.Concat(bySource...)
	d := boost.NewDataset(job, studentWidth, func(i int) []uint8 { return rows[i] }, labels,
		make([]float32, len(labels)), seed)
	return d.Train(ctx, all, boost.Settings{
		Trees: 30, Leaves: 12, Depth: 6, Rate: 0.35, Penalty: 10, MinWeight: 3, RowBudget: 12_000, Seed: seed,
	})
}
