package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func (a *app) drawCommand() *cobra.Command {
	var r ranking
	cmd := &cobra.Command{
		Use:   "draw [FILE]",
		Short: "Write a Graphviz drawing with communities, missing links and spurious links",
		Long: `Write the network in Graphviz's DOT language. Each community has a colour and
core nodes are bold. The top missing links are dashed, and the top spurious
links are red.`,
		Example: "  gravlink draw links.csv | dot -Tsvg > links.svg",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := r.check(); err != nil {
				return err
			}
			if kind := strings.ToLower(filepath.Ext(a.outputPath)); slices.Contains([]string{".svg", ".png", ".pdf", ".jpg"}, kind) {
				return misusef("draw writes DOT text; for a picture, pipe it to: dot -T%s -o FILE%s", kind[1:], kind)
			}
			return a.writeOutput(cmd.Context(), func(w io.Writer) error { return a.draw(cmd.Context(), w, files, r.K) })
		},
	}
	cmd.Flags().IntVarP(&r.K, "top", "k", 5, "mark `N` missing and N spurious links")
	a.addMethodFlags(cmd)
	return cmd
}

func (a *app) draw(ctx context.Context, w io.Writer, files []string, k int) error {
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	}
	drawing := graphio.Drawing{Communities: gravlink.DetectCommunities(g)}
	if k == 0 { // nothing to mark, so nothing to fit
		return graphio.WriteDOT(w, g, drawing)
	}
	scorer, err := a.fit(ctx, g)
	if err != nil {
		return err
	}
	if drawing.Missing, err = a.marks(ctx, scorer, ranking{K: k}); err != nil {
		return err
	}
	if drawing.Spurious, err = a.marks(ctx, scorer, ranking{K: k, Spurious: true}); err != nil {
		return err
	}
	return graphio.WriteDOT(w, g, drawing)
}

func (a *app) marks(ctx context.Context, scorer gravlink.Scorer, r ranking) ([]gravlink.Link, error) {
	links, err := a.topList(ctx, scorer, r)
	if err != nil {
		return nil, err
	}
	a.noteCutOff(scorer.Graph(), links, r)
	kept, _ := gravlink.Cut(links, r.K)
	return kept, nil
}
