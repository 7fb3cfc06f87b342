package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func (a *app) scoreCommand() *cobra.Command {
	var layout graphio.Options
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
			layout.Encoding = cmp.Or(layout.Encoding, a.input.Encoding)
			if err := layout.Validate(); err != nil {
				return misusef("%s", withPairsFlags(err.Error()))
			}
			return a.writeRows(cmd.Context(), []string{"source", "target", "linked", "score"}, func(rows *graphio.Writer) error {
				return a.scorePairs(cmd.Context(), rows, files, pairsPath, layout)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&layout.Separator, "pairs-separator", "", "--separator for PAIRS")
	flags.StringVar(&layout.Header, "pairs-header", "auto", "--header for PAIRS")
	flags.StringSliceVar(&layout.Columns, "pairs-columns", nil, "--columns for PAIRS")
	flags.StringVar(&layout.Encoding, "pairs-encoding", "", "--encoding for PAIRS (default that of FILE)")
	a.addMethodFlags(cmd)
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) scorePairs(ctx context.Context, rows *graphio.Writer, files []string, pairsPath string, layout graphio.Options) error {
	named, report, err := a.loadPairs(pairsPath, layout)
	if err != nil {
		return err
	}
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	}
	a.printReport(report)
	pairs := make([]gravlink.Pair, len(named))
	for i, p := range named {
		if pairs[i], err = a.findPair(g, p.U, p.V); err != nil {
			if i == 0 && !report.Header && errors.Is(err, gravlink.ErrUnknownNode) {
				err = fmt.Errorf("%w; if this row names the columns, add --pairs-header yes", err)
			}
			return &graphio.Error{File: report.File, Line: p.Line, Err: err}
		}
	}
	scorer, err := a.fit(ctx, g)
	if err != nil {
		return err
	}
	progress, finish := a.console.progress("scoring")
	scores, err := gravlink.ScorePairs(ctx, scorer, pairs, a.rankOptions(progress)...)
	finish()
	for i := 0; i < len(pairs) && err == nil; i++ {
		linked := g.HasEdgeBetween(pairs[i].U, pairs[i].V)
		err = rows.Write(graphio.Name(named[i].U), graphio.Name(named[i].V), graphio.Bool(linked), graphio.Float(scores[i]))
	}
	return err
}

func (a *app) loadPairs(path string, layout graphio.Options) (pairs []graphio.NamedPair, report graphio.Report, err error) {
	if err := a.protectInput(path); err != nil {
		return nil, report, err
	}
	if path == "-" {
		layout.Name = stdinName
		pairs, report, err = graphio.ReadPairs(a.stdin, layout)
		a.stdin = strings.NewReader("") // it cannot hold the network too
	} else {
		pairs, report, err = graphio.ReadPairsFile(path, layout)
	}
	if err != nil {
		return nil, report, errors.New(withPairsFlags(err.Error()))
	}
	for i, notice := range report.Notices {
		report.Notices[i] = withPairsFlags(notice)
	}
	return pairs, report, nil
}

// withPairsFlags makes a message of the reader name the flags that apply to PAIRS.
func withPairsFlags(message string) string {
	for _, flag := range [...]string{"separator", "header", "columns", "encoding"} {
		message = strings.ReplaceAll(message, "--"+flag, "--pairs-"+flag)
	}
	return message
}
