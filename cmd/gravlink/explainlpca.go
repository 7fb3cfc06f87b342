package main

import (
	"fmt"
	"strings"

	"github.com/gravlink/gravlink"
)

// describeLPCA writes the shared neighbours, both communities, and LPCA's
// probability with its terms.
func (e *explanation) describeLPCA() error {
	c := gravlink.DetectCommunities(e.g)
	t, err := c.Terms(e.U, e.V)
	if err != nil {
		return err
	}
	if err := e.listShared(); err != nil {
		return err
	}
	if t.CommunityU == t.CommunityV {
		e.linef("LPCA puts both in %s.", describeCommunity(c, t.CommunityU))
	} else {
		e.linef("LPCA puts %s in %s,", e.first, describeCommunity(c, t.CommunityU))
		e.linef("and %s in %s.", e.second, describeCommunity(c, t.CommunityV))
	}
	e.linef("")
	if t.Linked {
		e.linef("LPCA's probability that the link is false: %.6g (score %.6g)", t.Probability, 1-t.Probability)
	} else {
		e.linef("LPCA's probability that they should be linked: %.6g", t.Probability)
	}
	e.linef("  %s", lpcaRule(t))
	e.linef("  f  = %-10.8g the force between them", t.Force)
	e.linef("  S  = %-10.8g the forces between them and their shared neighbours", t.Shared)
	e.linef("  F1 = %-10.8g the forces between %s and its neighbours", t.TotalU, e.first)
	e.linef("  F2 = %-10.8g the forces between %s and its neighbours", t.TotalV, e.second)
	return nil
}

// lpcaRule words the case of the method that applies to a pair.
func lpcaRule(t gravlink.Terms) string {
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
	return fmt.Sprintf("At %d hops it is the product of (f + S) / (F1 + F2) over the two-hop pieces of the best shortest path.", t.Distance)
}

// describeCommunity names a community by its number, size and first core nodes.
func describeCommunity(c *gravlink.Communities, community int) string {
	const maxCores = 3
	var cores []string
	size := 0
	for id := range c.Graph().NodeIDs() {
		if of, err := c.Of(id); err == nil && of == community {
			size++
			if len(cores) < maxCores && c.IsCore(id) {
				cores = append(cores, c.Graph().Name(id))
			}
		}
	}
	return fmt.Sprintf("community %d (%s around %s)", community, count(size, "node"), strings.Join(cores, " and "))
}
