package main

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/draw"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/names"
)

type drawFlags struct {
	k     int
	nodes []string
	whole bool
}

func (a *app) drawCommand() *cobra.Command {
	var f drawFlags
	cmd := &cobra.Command{
		Use:   "draw [FILE]",
		Short: "Write a Graphviz drawing with communities, missing links and spurious links",
		Long: `Write the network in Graphviz's DOT language, with a legend. The top missing
links are dashed, the top spurious links are red, and each community has a
colour. A large network is drawn as the surroundings of those findings.`,
		Example: `  gravlink draw links.csv | dot -Tsvg > links.svg
  gravlink draw --node Cosette | dot -Tpng > cosette.png`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := (ranking{K: f.k}).check(); err != nil {
				return err
			}
			if f.whole && f.nodes != nil {
				return misusef("--whole draws every node, and --node only some; choose one")
			}
			if kind := a.outputExtension(); slices.Contains([]string{".svg", ".png", ".pdf", ".jpg"}, kind) {
				return misusef("draw writes DOT text; for a picture, pipe it to: dot -T%s -o FILE%s", kind[1:], kind)
			}
			return a.writeOutput(cmd.Context(), func(w io.Writer) error { return a.draw(cmd.Context(), w, files, f) })
		},
	}
	cmd.Flags().IntVarP(&f.k, "top", "k", 5, "mark `N` missing and N spurious links")
	cmd.Flags().StringArrayVar(&f.nodes, "node", nil,
		"draw only the surroundings of the node `NAME`, with its own findings; repeatable")
	cmd.Flags().BoolVar(&f.whole, "whole", false, "draw every node, even of a large network")
	a.addMethodFlags(cmd)
	return cmd
}

func (a *app) draw(ctx context.Context, w io.Writer, files []string, f drawFlags) error {
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	}
	d := draw.Drawing{Modularity: a.method.Name != "lpca"}
	if !d.Modularity {
		d.Communities = gravlink.DetectCommunities(g)
	}
	if d.Around, err = findOnEitherSide(g, f.nodes); err != nil {
		return err
	}
	if f.k > 0 { // otherwise there is nothing to fit
		if err := a.mark(ctx, g, &d, f.k); err != nil {
			return err
		}
	}
	if d.Around == nil && !f.whole && draw.TooLarge(g) {
		d.OnlyFindings = len(d.Missing)+len(d.Spurious)+len(d.MissingFacts)+len(d.SpuriousFacts) > 0
		if d.OnlyFindings {
			a.console.notef("the network is too large to read whole, so drawing the surroundings of its findings; " +
				"--node NAME draws one node's, and --whole everything")
		} else {
			a.console.notef("with nothing marked, the whole network is drawn, and may be too large to read; " +
				"--node NAME draws one node's surroundings")
		}
	}
	return draw.WriteDOT(w, g, d)
}

// findOnEitherSide returns the named nodes, ascending. A name that both of two sides have is of the first.
func findOnEitherSide(g *gravlink.Graph, typed []string) (ids []int64, err error) {
	for _, name := range typed {
		id, err := g.IDOn(gravlink.FirstSide, name)
		if err != nil {
			if id, err = names.Find(g, name); err != nil {
				return nil, err
			}
		}
		ids = append(ids, id)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// mark gives a drawing the findings of the network, or of the nodes that it is around.
func (a *app) mark(ctx context.Context, g *gravlink.Graph, d *draw.Drawing, k int) error {
	s, err := a.fit(ctx, g)
	if err != nil {
		return err
	} else if typed, ok := s.(*ensemble.Typed); ok {
		return a.markFacts(ctx, typed, d, k)
	} else if d.Around != nil {
		return a.markAround(ctx, s.(gravlink.Scorer), d, k)
	}
	for kind, marks := range [...]*[]gravlink.Link{&d.Missing, &d.Spurious} {
		r := ranking{K: k, Spurious: kind == 1}
		top, err := a.topList(ctx, s, r)
		if err != nil {
			return err
		}
		a.noteCutOff(g, top, r)
		for _, f := range top[:min(k, len(top))] {
			*marks = append(*marks, gravlink.Link{U: f.U, V: f.V, Score: f.Score})
		}
	}
	return nil
}

// markAround marks up to k links of each kind for each node. Every node has a weakest
// link, so only those that are also among the weakest of the network turn red.
func (a *app) markAround(ctx context.Context, scorer gravlink.Scorer, d *draw.Drawing, k int) error {
	g, share := scorer.Graph(), ensemble.DefaultFalseShare
	if model, ok := scorer.(*ensemble.Model); ok {
		share = model.Fitting().FalseShare
	}
	doubted := max(int(share*float64(g.NumLinks())), 1)
	progress, finish := a.console.progress("ranking")
	weakest, err := gravlink.TopSpurious(ctx, scorer, doubted, ranking{}.options(a.workers, progress)...)
	if finish(); err != nil {
		return err
	}
	for _, node := range d.Around {
		var missing []gravlink.Link
		if g.Side(node) == gravlink.SecondSide {
			missing, err = gravlink.TopMissing(ctx, scorer, k, gravlink.Among(node), gravlink.Workers(a.workers))
		} else {
			missing, err = gravlink.TopMissingFor(ctx, scorer, node, k)
		}
		if err != nil {
			return err
		}
		for _, l := range missing {
			isReverse := func(m gravlink.Link) bool { return m.U == l.V && m.V == l.U }
			if g.Directed() || !slices.ContainsFunc(d.Missing, isReverse) {
				d.Missing = append(d.Missing, l)
			}
		}
		ofOthers := func(l gravlink.Link) bool { return l.U != node && l.V != node }
		own := slices.DeleteFunc(slices.Clone(weakest), ofOthers)
		d.Spurious = append(d.Spurious, own[:min(k, len(own))]...)
	}
	return nil
}
