package main

// On a network with types, auto is a model of facts, and its rows have a relation.

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/draw"
	"github.com/gravlink/gravlink/ensemble"
)

// usesTypes reports whether the chosen method scores the facts of g.
func (a *app) usesTypes(g *gravlink.Graph) bool {
	_, isOfLinks := a.model.loaded.(*ensemble.Model)
	return g.Typed() && a.method.Name == autoMethod && !isOfLinks
}

func (a *app) noteSkeleton(g *gravlink.Graph, who string) {
	if g.Typed() {
		a.console.notef("%s uses only which nodes are linked, and not by which relation", who)
	}
}

// fitTyped is fit for facts.
func (a *app) fitTyped(ctx context.Context, g *gravlink.Graph) (model *ensemble.Typed, err error) {
	if a.method.Next {
		return nil, misusef("next events need times, which links with types cannot have")
	} else if model, _ = a.model.loaded.(*ensemble.Typed); model == nil {
		progress, finish := a.console.progress("fitting auto")
		model, err = ensemble.FitTyped(ctx, g, a.methodConfig(progress).Options()...)
		if finish(); err != nil {
			return nil, err
		}
	}
	if notice := model.Notice(); notice != "" {
		a.console.notef("%s", notice)
	} else {
		a.noteUnusedColumns(g, model.TableColumns(), "are text or vectors beside the facts")
	}
	return model, nil
}

// markFacts is mark for facts.
func (a *app) markFacts(ctx context.Context, model *ensemble.Typed, d *draw.Drawing, k int) (err error) {
	ends := []ranking{{K: k}}
	if d.Around != nil {
		ends = []ranking{{K: k, For: d.Around}, {K: k, Among: d.Around}}
	}
	for kind, marks := range [...]*[]gravlink.Fact{&d.MissingFacts, &d.SpuriousFacts} {
		for i := 0; i < len(ends) && err == nil; i++ {
			var found []gravlink.Fact
			ends[i].Spurious = kind == 1
			found, err = a.topList(ctx, model, ends[i])
			*marks = ends[i].merge(*marks, found)
		}
		// Every node has a weakest fact.
		*marks = slices.DeleteFunc((*marks)[:min(k, len(*marks))],
			func(f gravlink.Fact) bool { return kind == 1 && d.Around != nil && f.Score > 0.5 })
	}
	return err
}
