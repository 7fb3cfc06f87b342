package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
)

func (a *app) infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "info [FILE]",
		Short:   "Describe a network: size, components, degrees and clustering; with --model, how well that fits",
		Example: "  gravlink info links.csv",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				facts, err := a.gatherFacts(cmd.Context(), files)
				if err != nil {
					return err
				}
				return a.writeFacts(w, facts)
			})
		},
	}
	a.addUnusedMethodFlag(cmd, "", "info describes only the network")
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) gatherFacts(ctx context.Context, files []string) ([]field, error) {
	g, err := a.loadGraph(files)
	if err != nil {
		return nil, err
	}
	var ofModel []field
	if model, ok := a.model.loaded.(*ensemble.Model); !ok && a.model.loaded != nil {
		a.console.notef("a model of facts has no assessment; compare tests a new fit")
	} else if ok {
		if ofModel, err = a.assessmentFacts(ctx, model); err != nil {
			return nil, err
		}
	}
	progress, finish := a.console.progress("counting triangles")
	defer finish()
	s, err := gravlink.Summarize(ctx, g, gravlink.Workers(a.workers), gravlink.Progress(progress))
	report := a.input.report
	return append([]field{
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
	}, append(layerFacts(g), ofModel...)...), err
}

// layerFacts are the columns that only some kinds of network have.
func layerFacts(g *gravlink.Graph) []field {
	if g.Typed() {
		return []field{{"facts", graphio.Int(g.NumFacts())}, {"relations", graphio.Int(len(g.Relations()))}}
	} else if g.Directed() {
		returned := 0
		for u, v := range g.Links() {
			if g.HasLink(v, u) {
				returned++
			}
		}
		return []field{{"reciprocity", graphio.Float(float64(returned) / float64(max(g.NumLinks(), 1)))}}
	}
	if g.TwoSided() {
		first, second := (*csr.Network)(g).Flat().Sides()
		return []field{{"first_side", graphio.Int(len(first))}, {"second_side", graphio.Int(len(second))}}
	}
	return nil
}

// writeFacts writes one row, turned on its side in a table to fit a terminal.
func (a *app) writeFacts(w io.Writer, facts []field) error {
	if a.outputFormat() != graphio.Table {
		return a.writeFields(w, facts)
	}
	var rows [][]field
	for _, f := range facts {
		rows = append(rows, []field{{"measure", graphio.Text(f.name)}, {"value", f.value}})
	}
	return a.writeFields(w, rows...)
}
