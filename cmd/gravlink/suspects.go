package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
)

func (a *app) suspectsCommand() *cobra.Command {
	var k int
	var minScore *float64
	cmd := &cobra.Command{
		Use:   "suspects [FILE]",
		Short: "List the nodes whose links look false as a whole, highest score first",
		Long: `List the nodes whose links look false as a whole, such as spam accounts.

The score is the probability that a node chose many of its partners blindly, and
"doubtful" counts those of its links that are more likely false than true.
Nodes that score below 0.001 are left out.`,
		Example: "  gravlink suspects links.csv -k 50",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := (ranking{K: k}).check(); err != nil {
				return err
			}
			if a.method.Name != autoMethod {
				return misusef("only --method auto finds suspects; %s scores single links, which spurious lists",
					a.method.Name)
			}
			a.noteUnusedShare(cmd, true)
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				return a.listSuspects(cmd.Context(), w, files, k, minScore)
			})
		},
	}
	cmd.Flags().IntVarP(&k, "top", "k", defaultK, "list at most `N` nodes")
	addMinScoreFlag(cmd, &minScore, "list only nodes that score at least `X`")
	a.addMethodFlags(cmd)
	for _, name := range []string{"method", "param", "missing-share", "horizon"} {
		cmd.Flags().Lookup(name).Hidden = true
	}
	a.addFormatFlag(cmd)
	return cmd
}

type suspecter interface {
	Suspects(context.Context, int, ...ensemble.Option) ([]ensemble.Suspect, error)
}

func (a *app) listSuspects(ctx context.Context, w io.Writer, files []string, k int, minScore *float64) error {
	model, err := a.loadScorer(ctx, files)
	if err != nil {
		return err
	}
	g := model.Graph()
	progress, finish := a.console.progress("examining nodes")
	suspects, err := model.(suspecter).Suspects(ctx, k, ensemble.Workers(a.workers), ensemble.Progress(progress))
	if finish(); err != nil {
		return err
	}
	columns := withSide(g, "node", "links", "doubtful", "score")
	err = a.writeRows(w, columns, func(rows *graphio.Writer) error {
		for _, s := range suspects {
			if minScore != nil && s.Score < *minScore {
				break
			}
			cells := [...]graphio.Cell{graphio.Name(g.Name(s.Node)), graphio.Int(s.Links), graphio.Int(s.Doubtful),
				graphio.Float(s.Score), graphio.Int(int(g.Side(s.Node)))}
			_ = rows.Write(cells[:len(columns)]...) // Close returns the first error
		}
		return nil
	})
	if err == nil && k > 0 && (len(suspects) == 0 || suspects[0].Score < 0.5) {
		a.console.notef("no node is likely to be bad; spurious lists single doubtful links")
	}
	return err
}
