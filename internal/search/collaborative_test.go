package search

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/stored"
)

func sourceOf(net *csr.Network) *evidence.Source {
	return evidence.New(par.Job{}, net, evidence.Settings{Budget: evidence.BudgetFor(net)})
}

// naiveLookAlike returns the number of common neighbours, the squared cosine and the resource.
func naiveLookAlike(g *csr.Graph, a, b int32) (common, cosine, resource float64) {
	for _, z := range g.AppendCommon(nil, a, b) {
		common, resource = common+1, resource+1/float64(g.Degree(z))
	}
	return common, common * common / float64(max(g.Degree(a)*g.Degree(b), 1)), resource
}

func naiveSums(g *csr.Graph, u, v int32) (sums [sumCount]float64) {
	sums[commonSum], _, sums[resourceSum] = naiveLookAlike(g, u, v)
	for _, b := range g.Neighbours(v) {
		_, cosine, resource := naiveLookAlike(g, u, b)
		sums[userVote], sums[userWalk] = sums[userVote]+cosine, sums[userWalk]+resource/float64(g.Degree(b))
	}
	for _, a := range g.Neighbours(u) {
		_, cosine, resource := naiveLookAlike(g, a, v)
		sums[itemVote], sums[itemWalk] = sums[itemVote]+cosine, sums[itemWalk]+resource/float64(g.Degree(a))
	}
	return sums
}

// On a small graph no list is cut short, so the candidates are all the targets within three hops.
func TestCollaborativeSumsMatchTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := sourceOf((*csr.Network)(graphtest.DrawLog(t, graphtest.DrawLayers(t), 10).Graph()).Flat())
		plane, space, n := source.Relation(), source.Space(), int32(source.Network().Skeleton().Nodes())
		c := newCollaborator(plane, newLookAlikes(plane), source.Network().TwoSided())
		for u := range n {
			c.generate(u, nil)
			for v := int32(0); v < n && space.IsSource(u); v++ {
				want, at := naiveSums(plane.Graph, u, v+plane.Shift), slices.Index(c.nodes, v)
				if isOpen := space.Possible(u, v) && !space.Linked(u, v); isOpen &&
					want != [sumCount]float64{} != (at >= 0) ||
					!isOpen && at >= 0 {
					t.Fatalf("%d has the candidates %v, and the sums %v with %d", u, c.nodes, want, v)
				}
				for k := 0; at >= 0 && k < sumCount; k++ {
					if math.Abs(float64(c.sums[at][k])-want[k]) > 1e-4 {
						t.Fatalf("%d–%d has %v, want %v", u, v, c.sums[at], want)
					}
				}
			}
		}
	})
}

// The teachers disagree on hubs, so no fixed order of candidates could serve both.
func TestStudentsFindNearlyWhatScoringEveryPairDoes(t *testing.T) {
	const k = 10
	source := sourceOf((*csr.Network)(graphtest.Clustered(3000, 5, 1)).Flat())
	g, space := source.Network().Skeleton(), source.Space()
	var nodes []int32
	for u := int32(0); u < 3000; u += 75 {
		nodes = append(nodes, u)
	}
	for _, power := range []float64{0, -1} {
		scoreOf := func(p csr.Pair) float64 {
			_, _, resource := naiveLookAlike(g, p.U, p.V)
			return (resource + 1e-9) * math.Pow(float64(g.Degree(p.U)*g.Degree(p.V)), power)
		}
		scored := 0
		score := func(_ context.Context, _ par.Job, batch []csr.Pair) ([]float64, error) {
			scored += len(batch)
			return csr.Map(batch, scoreOf), nil
		}
		var s *Searcher
		s = New(source, make([]Screen, 1), stored.Defer(func(ctx context.Context, job par.Job) (Students, error) {
			return s.Distil(ctx, job, func(_ context.Context, _ par.Job, batch []csr.Pair) ([]float64, error) {
				return csr.Map(csr.Map(batch, scoreOf), math.Log), nil
			})
		}), score)
		var found, best float64
		lists := graphtest.Must(s.Lists(t.Context(), par.Job{}, space, nodes, k))
		for i, u := range nodes {
			top := rank.NewTopFor(space, u, k)
			for v := range int32(g.Nodes()) {
				if !g.Linked(u, v) {
					top.Offer(scoreOf(csr.Pair{U: u, V: v}), u, v)
				}
			}
			for place, link := range top.Sorted() {
				found, best = found+lists[i][place].Score, best+link.Score
			}
		}
		if found < 0.95*best || scored > 3*k*len(nodes) {
			t.Errorf("power %v: %.3f of the best total, from %d pairs", power, found/best, scored)
		}
		if alone := graphtest.Must(s.Lists(t.Context(), par.Job{Workers: 1}, space, nodes[7:8], k)); !reflect.DeepEqual(
			alone[0], lists[7]) {
			t.Errorf("power %v: a list differs when it is asked for alone", power)
		}
		few := space.Where(&pairs.Filter{Tests: []func(u, v int32) bool{func(_, v int32) bool { return v%200 == 199 }}})
		for _, list := range graphtest.Must(s.Lists(t.Context(), par.Job{}, few, nodes, k)) {
			if len(list) < k {
				t.Errorf("power %v: a filtered list has %d pairs", power, len(list))
			}
		}
	}
}

func TestLookAlikesPastTheCapAreFoundAndNotKept(t *testing.T) {
	plane := sourceOf((*csr.Network)(graphtest.Clustered(300, 5, 1)).Flat()).Relation()
	roomy := newCollaborator(plane, newLookAlikes(plane), false)
	full := newCollaborator(plane, newLookAlikes(plane), false)
	full.nearest.room.Store(0)
	for u := range int32(300) {
		roomy.generate(u, nil)
		full.generate(u, nil)
		if !slices.Equal(roomy.nodes, full.nodes) || !slices.Equal(roomy.sums, full.sums) {
			t.Fatalf("the candidates of %d depend on the cap", u)
		}
		if full.nearest.of[u].Load() != nil {
			t.Fatalf("the look-alikes of %d were kept", u)
		}
	}
}

func TestListsAmongAMinorityNeedNoStudents(t *testing.T) {
	source := sourceOf((*csr.Network)(graphtest.Clustered(1000, 5, 1)).Flat())
	students := stored.Defer(func(context.Context, par.Job) (Students, error) {
		return nil, errors.New("they were asked")
	})
	score := func(_ context.Context, _ par.Job, batch []csr.Pair) ([]float64, error) {
		return slices.Repeat([]float64{1}, len(batch)), nil
	}
	s := New(source, make([]Screen, 1), students, score)
	var among []int32
	for v := range int32(300) {
		among = append(among, v)
	}
	space := source.Space().Where(&pairs.Filter{Among: pairs.NewSet(among)})
	if lists, err := s.Lists(t.Context(), par.Job{}, space, []int32{500}, 10); err != nil || len(lists[0]) != 10 {
		t.Errorf("%v, %v", lists, err)
	}
}
