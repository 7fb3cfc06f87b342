package evidence

// A profile is everything within two hops of one node u. It answers for any
// partner v in one scan of v's neighbours. If u and v are linked, the paths
// through that link end at exactly those neighbours, so the same scan takes
// them out again.

import "github.com/gravlink/gravlink/internal/csr"

// reached is the two-hop paths from u to one node.
type reached struct {
	resource, l3 float32
	count        float32 // an estimate where hubs were sampled
	paths        uint16  // the paths really followed; tells an exact zero from rounding
	adjacent     bool
	followed     bool // a neighbour of u whose own neighbours were counted
}

type profile struct {
	*Source
	u       int32
	at      []reached
	touched []int32
	each    float32 // how many neighbours of u each followed one stands for
	totals  totals
}

// totals are sums over all the nodes that a profile reaches.
type totals struct {
	reach, triangles, squares, open float64
	match, sharpMatch               float64
}

func newProfile(s *Source) *profile {
	return &profile{Source: s, u: -1, at: csr.Make[reached](s.g.Nodes())}
}

func (p *profile) build(u int32) {
	if p.u == u {
		return
	}
	for _, b := range p.touched {
		p.at[b] = reached{}
	}
	first, each := p.sample(u)
	p.u, p.each, p.totals = u, each, totals{}
	touched := append(p.touched[:0], first...)
	for _, a := range first {
		p.at[a].followed, p.at[a].adjacent = true, true
	}
	for _, a := range first {
		second, step := p.step(a)
		touched = follow(p.at, touched, second, step)
	}
	if p.g.Degree(u) > giant {
		for _, b := range touched {
			p.at[b].adjacent = p.g.Linked(u, b)
		}
	} else if each > 1 {
		for _, a := range p.g.Neighbours(u) {
			if r := &p.at[a]; !r.adjacent && r.paths == 0 {
				touched = append(touched, a)
			}
			p.at[a].adjacent = true
		}
	}
	for _, b := range touched {
		if b != u {
			p.totals.add(&p.at[b], p.nodes[b].resource, 1)
		}
	}
	p.touched = touched
}

// Marking all the neighbours of a node with more than this costs more than its profile.
const giant = mostHubSample * mostHubSample

// step returns the neighbours that a passes paths on to, and what each receives.
func (p *profile) step(a int32) ([]int32, reached) {
	second, each := p.sample(a)
	weight := each * p.each
	return second, reached{resource: weight * p.nodes[a].resource, l3: weight * p.nodes[a].l3, count: weight, paths: 1}
}

func follow(at []reached, touched, list []int32, step reached) []int32 {
	count := len(touched)
	touched = append(touched, list...)
	for _, b := range list {
		r := &at[b]
		touched[count] = b
		fresh := 0
		if r.paths == 0 {
			fresh = 1
		}
		if r.followed {
			fresh = 0
		}
		count += fresh
		r.paths++
		r.count += step.count
		r.resource += step.resource
		r.l3 += step.l3
	}
	return touched[:count]
}

func (r reached) minus(step reached) reached {
	if r.paths == 1 {
		return reached{adjacent: r.adjacent}
	}
	return reached{r.resource - step.resource, r.l3 - step.l3, r.count - step.count, r.paths - 1, r.adjacent, r.followed}
}

// add counts one node, given the inverse of its degree, or with sign −1 takes it out.
func (t *totals) add(r *reached, inverseDegree float32, sign float64) {
	count := float64(r.count)
	if r.adjacent {
		t.triangles += sign * count
	} else if r.paths > 0 {
		t.reach += sign
		t.open += sign * float64(r.resource)
	}
	match := count * count * float64(inverseDegree)
	t.squares += sign * count * (count - 1)
	t.match += sign * match
	t.sharpMatch += sign * match * match
}

func (p *profile) appendCommon(dst []int32, v int32) []int32 {
	if p.g.Degree(p.u) > giant {
		return p.g.AppendCommon(dst, p.u, v)
	}
	for _, z := range p.g.Neighbours(v) {
		if p.at[z].adjacent {
			dst = append(dst, z)
		}
	}
	return dst
}

// describe fills the columns of u, which start at end, for its pair with v.
func (p *profile) describe(row *Row, end int, v int32) {
	own := (*[endWidth]float32)(row[end:])
	du, dv := p.nodes[p.u].degree, p.nodes[v].degree
	if p.g.Linked(p.u, v) {
		du, dv = du-1, dv-1
	}
	own[Degree] = du
	if du == 0 {
		return
	}
	p.describeNeighbours(own, v, dv)

	// v is left out of the totals for every pair, since its degree depends on the link.
	rest := p.totals
	rest.add(&p.at[v], p.nodes[v].resource, -1)
	list, step := p.step(v)
	_, each := p.sample(v)
	throughLink := p.at[v].followed
	var covered, match, count, resource, l3, support, unsupported float32
	var vote, sharpVote float64
	for _, b := range list {
		r := p.at[b]
		if b == p.u || r.paths == 0 && !r.adjacent {
			continue
		}
		facts := &p.nodes[b]
		if throughLink {
			rest.add(&r, facts.resource, -1)
			r = r.minus(step)
			rest.add(&r, facts.resource, 1)
		}
		if r.adjacent {
			support += r.count * facts.resource
			own[BestAlly] = greater(own[BestAlly], (r.count+2)/greater(du+facts.degree-r.count, 1))
			if r.paths == 0 {
				unsupported++
			}
		} else if r.paths == 0 {
			continue
		}
		covered++
		count += r.count
		resource += r.resource * facts.resource
		l3 += r.l3 * facts.l3
		jaccard := r.count / greater(du+facts.degree-r.count, r.count)
		match += jaccard
		own[BestMatch] = greater(own[BestMatch], jaccard)
		own[BestResource] = greater(own[BestResource], r.resource)
		similarity := float64(r.count) * float64(r.count) * float64(facts.resource)
		vote += similarity
		sharpVote += similarity * similarity
	}
	if dv > 0 {
		own[Covered], own[MeanMatch] = covered*each/dv, match*each/dv
	}
	own[Support], own[Unsupported] = support*each, unsupported*each
	if vote > 0 {
		own[Vote], own[SharpVote] = float32(vote/rest.match)*each, float32(sharpVote/rest.sharpMatch)*each
	}
	if rest.reach > 0 {
		own[Reach], own[Openness] = float32(rest.reach), float32(rest.open)/du
	}
	if du > 1 {
		pairs := float64(du) * float64(du-1)
		own[Clustering], own[Squares] = float32(rest.triangles/pairs), float32(rest.squares/pairs)
	}
	if end == High {
		row[ThreeHop], row[ThreeHopWalk], row[L3] = count*each, resource*each, l3*each
	}
}

// greater is max without its care for NaN, which is slow.
func greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func (p *profile) describeNeighbours(own *[endWidth]float32, v int32, dv float32) {
	first, _ := p.sample(p.u)
	count, total, smaller, least, greatest := 0, 0, 0, p.g.Nodes(), 0
	for _, a := range first {
		if a == v {
			continue
		}
		degree := int(p.nodes[a].degree)
		count, total, least, greatest = count+1, total+degree, min(least, degree), max(greatest, degree)
		if degree <= int(dv) {
			smaller++
		}
	}
	own[MeanNeighbour], own[SmallerNeighbours] = float32(total)/float32(count), float32(smaller)/float32(count)
	own[LeastNeighbour], own[GreatestNeighbour] = float32(least), float32(greatest)
}
