package main

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/names"
)

type suggestion struct {
	Node  string
	Score float64
}

func (s *service) suggest(r *http.Request, scorer gravlink.Scorer) (list []suggestion, err error) {
	g, query := scorer.Graph(), r.URL.Query()
	k, err := strconv.Atoi(cmp.Or(query.Get("k"), "10"))
	if err != nil || k < 0 || k > 1000 {
		return nil, badRequest{errors.New("k must be from 0 to 1000")}
	}
	own, other, inward := gravlink.FirstSide, gravlink.SecondSide, query.Has("inward")
	var options []gravlink.Option
	if inward {
		own, other, options = other, own, append(options, gravlink.Inward())
	}
	if query.Has("among") {
		options = append(options, gravlink.Among(known(g, other, query["among"])...))
	}
	if query.Has("except") {
		except := known(g, other, query["except"])
		options = append(options, gravlink.Where(func(_, v int64) bool { return !slices.Contains(except, v) }))
	}
	if _, isNext := scorer.(*ensemble.Next); isNext && !query.Has("basket") {
		isOrdered := g.Directed() || g.TwoSided()
		options = append(options, gravlink.Where(func(u, v int64) bool {
			_, out := s.rejected.Load([2]string{g.Name(u), g.Name(v)})
			_, in := s.rejected.Load([2]string{g.Name(v), g.Name(u)})
			return !(out && (!inward || !isOrdered) || in && (inward || !isOrdered))
		}))
	}
	var links []gravlink.Link
	if query.Has("basket") {
		links, err = gravlink.TopMissingForBasket(r.Context(), scorer, known(g, other, query["basket"]), k, options...)
	} else if node, unknown := names.FindOn(g, own, query.Get("node")); unknown != nil {
		return nil, unknown
	} else {
		links, err = gravlink.TopMissingFor(r.Context(), scorer, node, k, options...)
	}
	list = make([]suggestion, len(links))
	for i, link := range links {
		if list[i] = (suggestion{g.Name(link.V), link.Score}); inward {
			list[i].Node = g.Name(link.U)
		}
	}
	return list, err
}

// known skips the names that are not in g, since those can play no part.
func known(g *gravlink.Graph, side gravlink.Side, list []string) (ids []int64) {
	for _, name := range list {
		if id, err := g.IDOn(side, name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
