package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/summary"
)

func (a *app) infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "info [FILE]",
		Short:   "Describe a network: size, components, degrees and clustering",
		Example: "  gravlink info links.csv",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				facts, err := a.gatherFacts(cmd.Context(), files)
				if err != nil {
					return err
				}
				return writeFacts(w, a.outputFormat(), facts)
			})
		},
	}
	a.addUnusedMethodFlag(cmd, "", "info describes only the network")
	a.addFormatFlag(cmd)
	return cmd
}

// A fact is one column of info's row.
type fact struct {
	name  string
	value graphio.Cell
}

func (a *app) gatherFacts(ctx context.Context, files []string) ([]fact, error) {
	g, report, err := a.loadGraphWithReport(files)
	if err != nil {
		return nil, err
	}
	progress, finish := a.console.progress("counting triangles")
	defer finish()
	s, err := summary.Of(ctx, g, par.Job{Workers: a.workers, Progress: progress})
	return []fact{
		{"nodes", graphio.Int(report.Nodes)},
		{"links", graphio.Int(report.Links)},
		{"isolated", graphio.Int(report.Isolated)},
		{"components", graphio.Int(s.Components)},
		{"largest_component", graphio.Int(s.LargestComponent)},
		{"min_degree", graphio.Int(s.MinDegree)},
		{"median_degree", graphio.Float(s.MedianDegree)},
		{"mean_degree", graphio.Float(s.MeanDegree)},
		{"max_degree", graphio.Int(s.MaxDegree)},
		{"density", graphio.Float(s.Density)},
		{"triangles", graphio.Int(s.Triangles)},
		{"clustering", graphio.Float(s.Clustering)},
		{"transitivity", graphio.Float(s.Transitivity)},
		{"self_loops", graphio.Int(report.SelfLoops)},
		{"repeats", graphio.Int(report.Repeats)},
	}, err
}

// writeFacts writes one row, turned on its side in a table to fit a terminal.
func writeFacts(w io.Writer, format graphio.OutputFormat, facts []fact) error {
	// Flush returns the first error of any Write.
	if format == graphio.Table {
		rows := graphio.NewWriter(w, format, "measure", "value")
		for _, f := range facts {
			_ = rows.Write(graphio.Text(f.name), f.value)
		}
		return rows.Flush()
	}
	names, values := make([]string, len(facts)), make([]graphio.Cell, len(facts))
	for i, f := range facts {
		names[i], values[i] = f.name, f.value
	}
	rows := newRowWriter(w, format, names...)
	_ = rows.Write(values...)
	return rows.Close()
}
