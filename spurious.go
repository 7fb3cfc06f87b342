package gravlink

// BreakProbability returns LPCA's probability that a link is false. Within a
// community it is 0, and between two it is
//
//	max(0, (F(u) + F(v) − 3·f(u,v) − 2·S(u,v)) / (F(u) + F(v) − f(u,v))),
//
// with the quantities of [Terms] (equation 4 of the LPCA paper). An unlinked
// pair gives [ErrNotLinked]. It costs O(d(u) + d(v)); for all links at once,
// [TopSpurious] with [LPCA] is faster.
func BreakProbability(c *Communities, u, v int64) (float64, error) {
	p, err := c.ends(u, v)
	if err != nil {
		return 0, err
	}
	if !c.g.skeleton().Linked(p.U, p.V) {
		return 0, c.g.net().PairError(p, ErrNotLinked)
	}
	return c.scorer().kernel.Break(p.U, p.V), nil
}
