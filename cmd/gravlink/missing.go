package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func (a *app) missingCommand() *cobra.Command {
	var (
		r    ranking
		node string
	)
	cmd := &cobra.Command{
		Use:   "missing [FILE]",
		Short: "List the unlinked pairs most likely to be links, best first",
		Example: `  gravlink missing links.csv -k 100
  gravlink missing --node Cosette
  gravlink missing links.csv --per-node -k 5 -o suggestions.csv`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			a.noteUnused(cmd, linkedOnly, "false-share")
			oneNode := cmd.Flags().Changed("node")
			switch err := r.check(); {
			case err != nil:
				return err
			case oneNode && (r.PerNode || usesSpark(cmd)):
				return misusef("--node cannot be combined with --per-node or --spark")
			case oneNode:
				return a.printMissingFor(cmd.Context(), files, node, r)
			case usesSpark(cmd):
				return a.rankOnSpark(cmd.Context(), files, r)
			case r.PerNode:
				return a.printPerNode(cmd.Context(), files, r)
			}
			return a.printTop(cmd.Context(), files, r)
		},
	}
	cmd.Flags().IntVarP(&r.K, "top", "k", defaultK, "list `N` pairs")
	cmd.Flags().StringVar(&node, "node", "", "list only the pairs of the node with this `NAME`")
	cmd.Flags().BoolVar(&r.PerNode, "per-node", false, "list the top pairs of every node")
	a.addMethodFlags(cmd)
	a.addFormatFlag(cmd)
	a.addSparkFlags(cmd)
	return cmd
}

func (a *app) printMissingFor(ctx context.Context, files []string, name string, r ranking) error {
	return a.writeRows(ctx, linkColumns, func(rows *graphio.Writer) error {
		g, err := a.loadGraph(files)
		if err != nil {
			return err
		}
		node, err := findNode(g, name)
		if err != nil {
			return err
		}
		scorer, err := a.fit(ctx, g)
		if err != nil {
			return err
		}
		links, err := gravlink.TopMissingFor(ctx, scorer, node, r.asked())
		if err != nil {
			return err
		}
		return a.writeList(rows, g, links, r)
	})
}

func (a *app) printPerNode(ctx context.Context, files []string, r ranking) error {
	return a.writeRows(ctx, linkColumns, func(rows *graphio.Writer) error {
		scorer, err := a.loadScorer(ctx, files)
		if err != nil {
			return err
		}
		var progress func(done, total int)
		if !a.writesToTerminal() { // rows would run into the bar
			var finish func()
			progress, finish = a.console.progress("ranking")
			defer finish()
		}
		lists := nodeLists{ranking: r, g: scorer.Graph()}
		for s, err := range gravlink.TopMissingPerNode(ctx, scorer, r.asked(), a.rankOptions(progress)...) {
			if err == nil {
				err = lists.write(rows, s.Links)
			}
			if err != nil {
				return err
			}
		}
		if err := rows.Flush(); err != nil {
			return err
		}
		lists.note(a.console)
		return nil
	})
}
