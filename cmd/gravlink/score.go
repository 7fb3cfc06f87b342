package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
)

type scoreFlags struct {
	layout                *graphio.Options
	features, keepColumns bool
	minScore              *float64
}

func (a *app) scoreCommand() *cobra.Command {
	var f scoreFlags
	cmd := &cobra.Command{
		Use:   "score [FILE] PAIRS",
		Short: "Score the pairs that a second file lists, linked or not, in its order",
		Example: `  gravlink score links.csv pairs.csv
  gravlink score links.csv pairs.csv --features --keep-columns -o table.parquet`,
		Args: arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, pairsPath := args[:len(args)-1], args[len(args)-1]
			switch {
			case pairsPath == "-" && len(files) > 0 && files[0] == "-":
				return misusef("FILE and PAIRS cannot both be standard input")
			case pairsPath == "-" && a.model.path == "-":
				return misusef("MODEL and PAIRS cannot both be standard input")
			case pairsPath == "-" && a.labels.path == "-":
				return misusef("--labels and PAIRS cannot both be standard input")
			case f.features && (a.method.Name != autoMethod || a.method.Next):
				return misusef("--features applies only to --method auto, without --next")
			}
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				return a.scorePairs(cmd.Context(), w, files, pairsPath, f)
			})
		},
	}
	f.layout = a.addPairsFlags(cmd)
	cmd.Flags().BoolVar(&f.features, "features", false, "add a column for each feature that auto learns from")
	cmd.Flags().BoolVar(&f.keepColumns, "keep-columns", false, "add the other columns of PAIRS")
	addMinScoreFlag(cmd, &f.minScore, "leave out the pairs that score below `X`")
	a.addMethodFlags(cmd)
	a.addNextFlag(cmd)
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) scorePairs(ctx context.Context, w io.Writer, files []string, pairsPath string, f scoreFlags) error {
	stdin := a.stdin
	if err := f.layout.Validate(); err != nil {
		return misuse(err)
	} else if pairsPath == "-" { // it cannot hold the network too
		a.stdin = strings.NewReader("")
	} else if _, err := os.Stat(pairsPath); err != nil {
		return err
	}
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	} else if pairsPath == "-" {
		a.stdin = stdin
	}
	areFacts := a.usesTypes(g)
	if areFacts && f.features {
		return misusef("--features does not apply to facts; explain --format jsonl gives the reasons for one")
	}
	list, err := a.readPairs(pairsPath, f.layout, f.keepColumns, areFacts)
	if err != nil {
		return err
	}
	named, pairs, err := list.find(g, a.labels.skipUnknown)
	if err != nil {
		return err
	}
	s, err := a.fit(ctx, g)
	if err != nil {
		return err
	}
	scores, err := a.score(ctx, s, pairs, list.facts)
	if err != nil {
		return err
	}
	model, _ := s.(*ensemble.Model)
	var features ensemble.Features
	if f.features {
		features, _ = model.Features(ctx, nil) // only pairs can make it fail
	}
	columns := []string{"source", "target", "linked", "score"}
	if areFacts {
		columns = slices.Insert(columns, 1, "relation")
	}
	columns = a.withKept(columns, list.Columns, features.Names)
	return a.writeRows(w, columns, func(rows *graphio.Writer) (err error) {
		const batch = 1 << 16 // bounds the features held at once
		var row []graphio.Cell
		for i, place := 0, 0; i < len(pairs) && err == nil; i, place = i+1, place+1 {
			if f.features && i%batch == 0 {
				some := pairs[i:min(i+batch, len(pairs))]
				if features, err = model.Features(ctx, some, ensemble.Workers(a.workers)); err != nil {
					return err
				}
			}
			for list.Pairs[place] != named[i] { // past those that were skipped
				place++
			}
			p, u, v := pairs[i], named[i].U, named[i].V
			if a.outputFormat() == parquet { // whose integers cannot be spelled as typed
				u, v = g.Name(p.U), g.Name(p.V)
			}
			row = append(row[:0], graphio.Name(u), graphio.Name(v), graphio.Bool(g.HasLink(p.U, p.V)),
				graphio.Float(scores[i]))
			if areFacts {
				row[2] = graphio.Bool(g.HasFact(list.facts[i]))
				row = slices.Insert(row, 1, graphio.Name(list.facts[i].Relation))
			}
			for _, c := range list.Columns {
				row = append(row, c.Cells[place])
			}
			for j := range features.Names {
				row = append(row, graphio.Float(features.At(i%batch, j)))
			}
			if f.minScore == nil || scores[i] >= *f.minScore {
				err = rows.Write(row...)
			}
		}
		return err
	})
}

func (a *app) score(ctx context.Context, s scorer, pairs []gravlink.Pair, facts []gravlink.Fact) ([]float64, error) {
	progress, finish := a.console.progress("scoring")
	defer finish()
	options := ranking{}.options(a.workers, progress)
	if typed, ok := s.(*ensemble.Typed); ok {
		return gravlink.ScoreFacts(ctx, typed, facts, options...)
	}
	return gravlink.ScorePairs(ctx, s.(gravlink.Scorer), pairs, options...)
}

// withKept adds names that are not taken for the other columns of PAIRS, and then the last ones. It notes their types.
func (a *app) withKept(names []string, kept []graphio.PairColumn, last []string) []string {
	for _, c := range kept {
		name := cmp.Or(c.Name, fmt.Sprint("column_", c.Position))
		for slices.Contains(names, name) || slices.Contains(last, name) {
			name = "pairs_" + name
		}
		at := slices.IndexFunc(c.Cells, func(c graphio.Cell) bool { return !c.IsEmpty() })
		if names = append(names, name); a.input.idTypes != nil && at >= 0 {
			if a.input.idTypes[name] = c.Cells[at]; c.Cells[at].IsText() {
				a.input.idTypes[name] = graphio.Name("")
			}
		}
	}
	return append(names, last...)
}
