package main

// On a network with types, auto is a model of facts, and its rows have a relation.

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/draw"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/names"
)

// usesTypes reports whether the chosen method scores the facts of g.
func (a *app) usesTypes(g *gravlink.Graph) bool {
	return g.Typed() && a.method.Name == autoMethod && a.model.loaded == nil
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
	} else if model = a.model.typed; model == nil {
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

func (a *app) loadWithTypedModel(model *ensemble.Typed, name string, files []string) (g *gravlink.Graph, err error) {
	if len(files) == 0 {
		a.model.typed, a.input.report = model, withCounts(graphio.Report{}, model.Graph())
		return model.Graph(), a.useOwnNetwork(model.Graph(), name)
	}
	if g, err = a.readNetwork(files); err == nil && g.Typed() {
		g, err = a.carryLabels(model.Graph(), g)
	}
	if err != nil {
		return nil, err
	} else if a.model.typed, err = model.On(g); err != nil {
		return nil, fmt.Errorf("%s: %w%s", name, err, remedyForKind(err))
	}
	a.console.notef("using the model in %s on this network, without learning again", name)
	return g, nil
}

// topFacts is topList for facts.
func (a *app) topFacts(ctx context.Context, model *ensemble.Typed, r ranking) ([]gravlink.Fact, error) {
	progress, finish := a.console.progress("ranking")
	defer finish()
	if r.Spurious {
		return gravlink.TopSpuriousFacts(ctx, model, r.asked(), r.options(a.workers, progress)...)
	}
	return gravlink.TopMissingFacts(ctx, model, r.asked(), r.options(a.workers, progress)...)
}

func mergeFacts(r ranking, lists ...[]gravlink.Fact) []gravlink.Fact {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b gravlink.Fact) int {
		if r.Spurious {
			a.Score, b.Score = b.Score, a.Score
		}
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.U, b.U), cmp.Compare(a.Relation, b.Relation),
			cmp.Compare(a.V, b.V))
	})
	all = slices.Compact(all)
	return all[:min(len(all), r.asked())]
}

// writeTopFacts writes a list of the whole network, or deals it out to the nodes of For.
func (w *listWriter) writeTopFacts(rows *graphio.Writer, top []gravlink.Fact) (err error) {
	if !w.PerNode {
		return w.writeFactList(rows, top)
	}
	byNode := map[int64][]gravlink.Fact{}
	for _, f := range top {
		own := [...]int64{f.U, f.V}[csr.One(w.Inward)]
		byNode[own] = append(byNode[own], f)
	}
	for i := 0; i < len(w.For) && err == nil; i++ {
		err = w.writeFactList(rows, byNode[w.For[i]])
	}
	return err
}

func (w *listWriter) writeFactList(rows *graphio.Writer, asked []gravlink.Fact) error {
	links, relations := make([]gravlink.Link, len(asked)), make([]string, len(asked))
	for i, f := range asked {
		links[i], relations[i] = gravlink.Link{U: f.U, V: f.V, Score: f.Score}, f.Relation
	}
	return w.write(rows, links, relations...)
}

// streamFacts writes the list of each node, or of those in one of some parts.
func (a *app) streamFacts(ctx context.Context, model *ensemble.Typed, lists *listWriter, rows *graphio.Writer, part,
	parts int) error {
	const batch = 256
	nodes, at := slices.Clone(lists.For), -1
	if nodes == nil {
		nodes = slices.Collect(model.Graph().NodeIDs())
	}
	nodes = slices.DeleteFunc(nodes, func(int64) bool { at++; return at%parts != part })
	options := lists.options(1, nil)
	for some := range slices.Chunk(nodes, batch) {
		found := make([][]gravlink.Fact, len(some))
		err := par.Job{Workers: a.workers}.Each(ctx, len(some), 1, func(_, i, _ int) (err error) {
			found[i], err = gravlink.TopMissingFactsFor(ctx, model, some[i], lists.asked(), options...)
			return err
		})
		for i := 0; i < len(found) && err == nil; i++ {
			err = lists.writeFactList(rows, found[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) rankFacts(ctx context.Context, lists *listWriter, rows *graphio.Writer) error {
	model, err := a.fitTyped(ctx, lists.g)
	if err != nil {
		return err
	} else if lists.streams() {
		return a.streamFacts(ctx, model, lists, rows, 0, 1)
	}
	top, err := a.topFacts(ctx, model, lists.ranking)
	if err != nil {
		return err
	}
	return lists.writeTopFacts(rows, top)
}

func (a *app) explainFact(ctx context.Context, w io.Writer, g *gravlink.Graph, words []string) error {
	if !a.usesTypes(g) {
		return misusef("%q would be A RELATION B, which only auto explains, on a network with types", words)
	}
	pair, err := a.findPair(g, words[0], words[2])
	relation, unknown := names.FindRelation(g, words[1])
	if err = cmp.Or(err, unknown); err != nil {
		return err
	}
	model, err := a.fitTyped(ctx, g)
	if err != nil {
		return err
	}
	x, err := model.Explain(pair.U, relation, pair.V)
	e := explanation{Pair: pair, g: g, relation: relation}
	if e.Score, e.Linked, e.Reasons = x.Probability, x.Linked, x.Reasons; err != nil {
		return err
	} else if a.outputFormat() == graphio.JSONLines {
		return e.writeJSONLines(w)
	}
	e.linef("%s %s %s is %s.", g.Name(pair.U), relation, g.Name(pair.V),
		map[bool]string{true: "stated", false: "not stated"}[x.Linked])
	e.linef("")
	e.linef("Probability that it is true: %.6g", e.Score)
	e.listFactors()
	_, err = io.WriteString(w, e.text.String())
	return err
}

// markFacts is mark for facts.
func (a *app) markFacts(ctx context.Context, g *gravlink.Graph, d *draw.Drawing, k int) error {
	model, err := a.fitTyped(ctx, g)
	ends := []ranking{{K: k}}
	if d.Around != nil {
		ends = []ranking{{K: k, For: d.Around}, {K: k, Among: d.Around}}
	}
	for kind, marks := range [...]*[]gravlink.Fact{&d.MissingFacts, &d.SpuriousFacts} {
		for i := 0; i < len(ends) && err == nil; i++ {
			var found []gravlink.Fact
			ends[i].Spurious = kind == 1
			found, err = a.topFacts(ctx, model, ends[i])
			*marks = mergeFacts(ends[i], *marks, found)
		}
		// Every node has a weakest fact.
		*marks = slices.DeleteFunc((*marks)[:min(k, len(*marks))],
			func(f gravlink.Fact) bool { return kind == 1 && d.Around != nil && f.Score > 0.5 })
	}
	return err
}
