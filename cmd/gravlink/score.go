package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

type scoreFlags struct {
	layout      *graphio.Options
	skipUnknown bool
}

func (a *app) scoreCommand() *cobra.Command {
	var f scoreFlags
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
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				return a.scorePairs(cmd.Context(), w, files, pairsPath, f)
			})
		},
	}
	f.layout = a.addPairsFlags(cmd)
	cmd.Flags().BoolVar(&f.skipUnknown, "skip-unknown", false,
		"leave out, and count, the pairs with a node that is not in the network")
	a.addMethodFlags(cmd)
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) scorePairs(ctx context.Context, w io.Writer, files []string, pairsPath string, f scoreFlags) error {
	list, err := a.readPairs(pairsPath, f.layout)
	if err != nil {
		return err
	}
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	}
	named, pairs, err := list.find(g, f.skipUnknown)
	if err != nil {
		return err
	}
	scorer, err := a.fit(ctx, g)
	if err != nil {
		return err
	}
	progress, finish := a.console.progress("scoring")
	scores, err := gravlink.ScorePairs(ctx, scorer, pairs, gravlink.Workers(a.workers), gravlink.Progress(progress))
	if finish(); err != nil {
		return err
	}
	return a.writeRows(w, []string{"source", "target", "linked", "score"}, func(rows *graphio.Writer) (err error) {
		for i := 0; i < len(pairs) && err == nil; i++ {
			p, u, v := pairs[i], named[i].U, named[i].V
			if a.outputFormat() == parquet { // whose integers cannot be spelled as typed
				u, v = g.Name(p.U), g.Name(p.V)
			}
			err = rows.Write(graphio.Name(u), graphio.Name(v), graphio.Bool(g.HasLink(p.U, p.V)),
				graphio.Float(scores[i]))
		}
		return err
	})
}
