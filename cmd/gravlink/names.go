package main

import (
	"fmt"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/names"
)

// finder looks names up on one side, which matters only if g has two.
func finder(g *gravlink.Graph, side gravlink.Side) func(name string) (int64, error) {
	return func(name string) (int64, error) {
		id, err := names.FindOn(g, side, name)
		if err != nil && g.TwoSided() {
			if other, elsewhere := names.Find(g, name); elsewhere == nil {
				return 0, fmt.Errorf("%w %q on the %s; it is of the %s, and --columns can swap the sides, "+
					"or --inward a list",
					gravlink.ErrUnknownNode, name, side, g.Side(other))
			}
		}
		return id, err
	}
}

// findPair returns the IDs of two different named nodes, for a command that
// takes more arguments than FILE.
func (a *app) findPair(g *gravlink.Graph, first, second string) (p gravlink.Pair, err error) {
	if p.U, err = finder(g, gravlink.FirstSide)(first); err == nil {
		p.V, err = finder(g, gravlink.SecondSide)(second)
	}
	if err != nil && a.usedSample { // most likely an argument was left out
		return p, misusef("%w; no FILE was given, so the network is Les Misérables", err)
	} else if err == nil && p.U == p.V {
		return p, fmt.Errorf("%w, not %q twice", gravlink.ErrSameNode, first)
	}
	return p, err
}
