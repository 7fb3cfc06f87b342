package typed

import (
	"math"

	"github.com/gravlink/gravlink/internal/keyed"
)

// Nodes that share a link with one end of a fact vote with their own answers: of the other people who were born in
// this city, what share speak this language? For the query's node that is counted from its links outwards, and for
// the answer from the known answers inwards. Both take the same samples, which are the starts of lists.

const (
	linksPerStep    = 24
	votersPerLink   = 200
	answersPerVoter = 100
)

// votes sum up the shares of the links of one end.
type votes struct {
	best, second float32
	links        float32
	sum, squares float64
}

// add takes the voters for one link, of all that have it.
func (v *votes) add(voters float32, all int) {
	share := voters / float32(min(all, votersPerLink)+2)
	v.best, v.second = larger(v.best, share), larger(v.second, min(v.best, share))
	v.links, v.sum, v.squares = v.links+1, v.sum+float64(share), v.squares+float64(share*share)
}

func (v *votes) appendTo(row []float32, degree int) []float32 {
	return append(row, v.best, v.second, float32(v.sum), float32(v.squares), float32(v.sum)/float32(degree+1))
}

// eachLink visits the sampled links of u.
func (d *describer) eachLink(u int32, visit func(list int32)) {
	for l := d.first[u]; l < d.first[u+1]; l++ {
		for _, e := range firstOf(d.edgesOf(l), linksPerStep) {
			if e.fact != d.omitted {
				visit(e.back)
			}
		}
	}
}

func (d *describer) gatherVotes() {
	d.eachLink(d.node, func(list int32) {
		voters := d.edgesOf(list)
		for _, voter := range firstOf(voters, votersPerLink) {
			if voter.node != d.node {
				for _, answer := range firstOf(d.along(voter.node, d.step), answersPerVoter) {
					d.byNode.Add(answer.node, 1)
				}
			}
		}
		d.byNode.Drain(func(v int32, count float32) {
			if d.wants(v) {
				d.of(v).alike.add(count, len(voters))
			}
		})
	})
	d.shared.Clear()
	for _, voter := range d.along(d.node, d.step) {
		if voter.rank < answersPerVoter && voter.fact != d.omitted {
			for _, e := range d.around(voter.node) {
				if e.rank < votersPerLink {
					d.shared.Add(e.back, 1)
				}
			}
		}
	}
}

// votesOf returns those of an answer's links for the query's node.
func (d *describer) votesOf(answer int32) (v votes) {
	d.eachLink(answer, func(list int32) {
		if count := d.shared.Values[list]; count > 0 {
			v.add(count, len(d.edgesOf(list)))
		}
	})
	return v
}

// candidates returns the answers to the last query that have the most evidence of any kind, the best first.
func (d *describer) candidates(count int, wants func(v int32) bool) []int32 {
	for _, v := range d.steps[d.step^1].popular {
		d.of(v)
	}
	for v := int32(0); v < d.nodes && int(d.nodes) <= 2*count; v++ {
		d.of(v)
	}
	signs := func(e *evidence) [5]float32 {
		return [...]float32{e.best[0], float32(e.sum), float32(e.mass[d.step&1]), float32(e.alike.squares),
			float32(e.walks[0] + e.walks[1] + e.walks[2])}
	}
	most, nodes := [5]float32{1e-20, 1e-20, 1e-20, 1e-20, 1e-20}, make([]int32, 0, len(d.found))
	for i := range d.found {
		if e := &d.found[i]; !e.isKnown && wants(e.node) {
			nodes = append(nodes, e.node)
			for k, x := range signs(e) {
				most[k] = larger(most[k], x)
			}
		}
	}
	for i, v := range d.steps[d.step^1].popular {
		d.byNode.Add(v, 2/float32(i+4))
	}
	defer d.byNode.Clear()
	return keyed.Best(nodes, count, d.key, func(v int32) float32 {
		sum := d.byNode.Values[v]
		for k, x := range signs(&d.found[d.slots[v]]) {
			sum += float32(math.Sqrt(float64(x / most[k])))
		}
		return sum
	})
}
