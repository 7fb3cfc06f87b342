package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/chart"
)

func (c comparison) columns() []string {
	columns := []string{"method", "task", "share", "auc", "auc_sd", "precision", "precision_sd", "recall", "average_precision", "repeats"}
	if c.noTime {
		return columns
	}
	return append(columns, "seconds")
}

func bestFirst(a, b eval.Summary) int {
	return cmp.Or(cmp.Compare(b.Precision.Mean, a.Precision.Mean), cmp.Compare(b.AUC.Mean, a.AUC.Mean))
}

func (c comparison) writeTable(rows *graphio.Writer, format graphio.OutputFormat, byShare [][]eval.Summary) error {
	figure := graphio.Float
	if format == graphio.Table { // further digits are noise, and widen the table
		figure = func(x float64) graphio.Cell { return graphio.Float(math.Round(x*1e4) / 1e4) }
	}
	for i, summaries := range byShare {
		var share graphio.Cell
		if c.testPath == "" {
			share = graphio.Float(c.shares[i])
		}
		for _, s := range slices.SortedStableFunc(slices.Values(summaries), bestFirst) {
			var aucSD, precisionSD graphio.Cell // one split has no spread
			if len(s.Results) > 1 {
				aucSD, precisionSD = figure(s.AUC.SD), figure(s.Precision.SD)
			}
			cells := []graphio.Cell{
				graphio.Text(s.Method), graphio.Text(string(c.task)), share, figure(s.AUC.Mean), aucSD,
				figure(s.Precision.Mean), precisionSD, figure(s.Recall.Mean), figure(s.AveragePrecision.Mean),
				graphio.Int(len(s.Results)), graphio.Float(float64(s.Time.Microseconds()/100) / 1e4),
			}
			if err := rows.Write(cells[:len(c.columns())]...); err != nil {
				return err
			}
		}
	}
	return nil
}

// figure lists the methods in the order of their lines at the right edge.
func (c comparison) figure(byShare [][]eval.Summary) chart.Figure {
	lines := make([]chart.Line, len(byShare[0]))
	for _, summaries := range byShare {
		for i, s := range summaries {
			lines[i] = chart.Line{Name: s.Method, Y: append(lines[i].Y, s.AUC.Mean)}
		}
	}
	last := len(byShare) - 1
	slices.SortStableFunc(lines, func(a, b chart.Line) int { return cmp.Compare(b.Y[last], a.Y[last]) })
	xLabel := "share of links hidden"
	if c.task == eval.Spurious {
		xLabel = "share of false links added"
	}
	panel := chart.Panel{Title: fmt.Sprintf("Finding %s links", c.task), Lines: lines}
	return chart.Figure{XLabel: xLabel, YLabel: "AUC", X: c.shares, Panels: []chart.Panel{panel}}
}
