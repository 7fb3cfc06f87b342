package explain

import (
	"fmt"
	"math"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/diag"
)

func (e *Explainer) ofLPCA(c *gravlink.Communities, u, v int64) ([]Reason, error) {
	t, err := c.Terms(u, v)
	if err != nil {
		return nil, err
	}
	first, second := e.name(u), e.name(v)
	reasons := []Reason{e.membership("both", t.CommunityU, u, v)}
	if t.CommunityU != t.CommunityV {
		reasons = []Reason{e.membership(first, t.CommunityU, u), e.membership(second, t.CommunityV, v)}
	}
	force := func(symbol string, effect float64, text string) Reason {
		values := map[string]float64{symbol: math.Abs(effect)}
		return Reason{Family: Force, Nodes: []int64{u, v}, Values: values, Effect: effect, Text: text}
	}
	values := map[string]float64{"distance": float64(t.Distance), "probability": t.Probability}
	return append(reasons,
		Reason{Family: Rule, Nodes: []int64{u, v}, Values: values, Text: rule(t)},
		force("f", t.Force, "the force between them"),
		force("S", t.Shared, "the forces between them and their shared neighbours"),
		force("F1", -t.TotalU, "the forces between "+first+" and its neighbours"),
		force("F2", -t.TotalV, "the forces between "+second+" and its neighbours"),
	), nil
}

// rule words the case of the method that applies to a pair.
func rule(t gravlink.Terms) string {
	together := t.CommunityU == t.CommunityV
	switch {
	case t.Linked && together:
		return "A link within a community never breaks."
	case t.Linked:
		return "Between communities it is (F1 + F2 - 3f - 2S) / (F1 + F2 - f), and at least 0."
	case t.Distance == 0:
		return "No path joins them."
	case !together:
		return "LPCA proposes no link between communities."
	case t.Distance == 2:
		return "Two hops apart in one community it is (f + S) / (F1 + F2), and at most 1."
	}
	return fmt.Sprintf("At %d hops it is the product of (f + S) / (F1 + F2) over the two-hop pieces "+
		"of the best shortest path.", t.Distance)
}

// A community is described by its size and its first core nodes.
type community struct {
	size  int
	cores []int64
}

func describe(c *gravlink.Communities) []community {
	const maxCores = 3
	list := make([]community, c.Len())
	for id := range c.Graph().NodeIDs() {
		number, _ := c.Of(id) // it is a node
		list[number].size++
		if len(list[number].cores) < maxCores && c.IsCore(id) {
			list[number].cores = append(list[number].cores, id)
		}
	}
	return list
}

func (e *Explainer) membership(who string, number int, ends ...int64) Reason {
	c := e.communities()[number]
	about, joint := diag.Count(c.size, "node"), " around "
	for _, id := range c.cores {
		about, joint = about+joint+e.name(id), " and "
	}
	return Reason{
		Family: Community, Nodes: append(ends, c.cores...),
		Values: map[string]float64{"community": float64(number), "nodes": float64(c.size)},
		Text:   fmt.Sprintf("%s in community %d (%s)", who, number, about),
	}
}
