package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func (a *app) scoreCommand() *cobra.Command {
	var layout *graphio.Options
	var skipUnknown bool
	cmd := &cobra.Command{
		Use:     "score [FILE] PAIRS",
		Short:   "Score the pairs that a second file lists, linked or not, in its order",
		Example: "  gravlink score links.csv pairs.csv",
		Args:    arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, pairsPath := args[:len(args)-1], args[len(args)-1]
			if pairsPath == "-" && len(files) > 0 && files[0] == "-" {
				return misusef("FILE and PAIRS cannot both be standard input")
			}
			if pairsPath == "-" && a.model.path == "-" {
				return misusef("MODEL and PAIRS cannot both be standard input")
			}
			return a.writeRows(cmd.Context(), []string{"source", "target", "linked", "score"}, func(start func() *graphio.Writer) error {
				return a.scorePairs(cmd.Context(), start, files, pairsPath, layout, skipUnknown)
			})
		},
	}
	layout = a.addPairsFlags(cmd)
	cmd.Flags().BoolVar(&skipUnknown, "skip-unknown", false, "leave out, and count, the pairs with a node that is not in the network")
	a.addMethodFlags(cmd)
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) scorePairs(ctx context.Context, start func() *graphio.Writer, files []string, pairsPath string, layout *graphio.Options, skipUnknown bool) error {
	list, err := a.readPairs(pairsPath, layout)
	if err != nil {
		return err
	}
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	}
	named, pairs, err := list.find(g, skipUnknown)
	if err != nil {
		return err
	}
	scorer, err := a.fit(ctx, g)
	if err != nil {
		return err
	}
	progress, finish := a.console.progress("scoring")
	scores, err := gravlink.ScorePairs(ctx, scorer, pairs, a.rankOptions(progress)...)
	finish()
	rows := start()
	for i := 0; i < len(pairs) && err == nil; i++ {
		linked := g.HasLink(pairs[i].U, pairs[i].V)
		if a.outputFormat() == parquet { // whose integers cannot be spelled as typed
			named[i].U, named[i].V = g.Name(pairs[i].U), g.Name(pairs[i].V)
		}
		err = rows.Write(graphio.Name(named[i].U), graphio.Name(named[i].V), graphio.Bool(linked), graphio.Float(scores[i]))
	}
	return err
}
