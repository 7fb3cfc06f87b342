package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/chart"
)

// A measure is one figure of a Summary.
type measure struct {
	name string
	of   func(eval.Summary) float64
}

// measures are the figures that methods are ranked by, the deciding one first.
func (c comparison) measures() (list []measure) {
	if c.perNode {
		ndcg := func(s eval.Summary) float64 { return s.NodeNDCG.Mean }
		list = append(list, measure{fmt.Sprint("NDCG@", c.nodeListLength()), ndcg})
	}
	return append(list,
		measure{"Precision", func(s eval.Summary) float64 { return s.Precision.Mean }},
		measure{"AUC", func(s eval.Summary) float64 { return s.AUC.Mean }})
}

func (c comparison) bestFirst(a, b eval.Summary) (order int) {
	for _, m := range c.measures() {
		order = cmp.Or(order, cmp.Compare(m.of(b), m.of(a)))
	}
	return order
}

// fullRow is a method's row for programs.
func (c comparison) fullRow(s eval.Summary, share graphio.Cell) []field {
	spread := func(stat eval.Stat) (sd graphio.Cell) {
		if len(s.Results) > 1 {
			sd = graphio.Float(stat.SD)
		}
		return sd
	}
	row := []field{
		{"method", graphio.Text(s.Method)}, {"task", graphio.Text(string(c.task))}, {"share", share},
		{"auc", graphio.Float(s.AUC.Mean)}, {"auc_sd", spread(s.AUC)},
		{"precision", graphio.Float(s.Precision.Mean)}, {"precision_sd", spread(s.Precision)},
		{"recall", graphio.Float(s.Recall.Mean)}, {"average_precision", graphio.Float(s.AveragePrecision.Mean)},
	}
	if c.perNode {
		row = append(row, field{"node_recall", graphio.Float(s.NodeRecall.Mean)},
			field{"node_ndcg", graphio.Float(s.NodeNDCG.Mean)})
	}
	row = append(row, field{"repeats", graphio.Int(len(s.Results))})
	if !c.noTime {
		row = append(row, field{"seconds", graphio.Float(float64(s.Time.Microseconds()/100) / 1e4)})
	}
	return row
}

// shortRow is a method's row in 80 columns. It leaves out what all rows share.
func (c comparison) shortRow(s eval.Summary, share graphio.Cell) []field {
	row := []field{{"method", graphio.Text(s.Method)}}
	add := func(name, format string, values ...any) {
		row = append(row, field{name, graphio.Text(fmt.Sprintf(format, values...))})
	}
	addWithSpread := func(name string, stat eval.Stat) {
		if len(s.Results) > 1 {
			add(name, "%.3f ±%.3f", stat.Mean, stat.SD)
		} else {
			add(name, "%.3f", stat.Mean)
		}
	}
	if len(c.shares) > 1 {
		row = append(row, field{"share", share})
	}
	if c.perNode {
		addWithSpread(fmt.Sprint("ndcg@", c.nodeListLength()), s.NodeNDCG)
		add(fmt.Sprint("recall@", c.nodeListLength()), "%.3f", s.NodeRecall.Mean)
		add("precision", "%.3f", s.Precision.Mean)
	} else {
		if addWithSpread("precision", s.Precision); c.top > 0 {
			add("recall", "%.3f", s.Recall.Mean)
		}
		add("avg_precision", "%.3f", s.AveragePrecision.Mean)
	}
	if addWithSpread("auc", s.AUC); !c.noTime {
		add("seconds", "%7.3f", s.Time.Seconds())
	}
	return row
}

func (c comparison) writeTable(a *app, w io.Writer, byShare [][]eval.Summary) error {
	row := c.fullRow
	if a.outputFormat() == graphio.Table {
		row = c.shortRow
	}
	var rows [][]field
	for i, summaries := range byShare {
		var share graphio.Cell
		if len(c.shares) > 0 {
			share = graphio.Float(c.shares[i])
		}
		for _, s := range slices.SortedStableFunc(slices.Values(summaries), c.bestFirst) {
			rows = append(rows, row(s, share))
		}
	}
	return a.writeFields(w, rows...)
}

// figure plots each measure against the share. Of methods that
// were not asked for by name, it shows only as many as there are colours.
func (c comparison) figure(byShare [][]eval.Summary) chart.Figure {
	figure := chart.Figure{Title: fmt.Sprintf("Finding %s links", c.task), XLabel: "share of links hidden", X: c.shares}
	if c.task == eval.Spurious {
		figure.XLabel = "share of false links added"
	} else if c.looksAhead() {
		figure.XLabel = "share of the log held back"
	}
	order, totals := make([]int, len(byShare[0])), make([]float64, len(byShare[0]))
	for i := range order {
		order[i] = i
		for _, summaries := range byShare {
			totals[i] += c.measures()[0].of(summaries[i])
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(totals[j], totals[i]) })
	if len(order) > max(chart.Colours, len(c.names)) {
		figure.Title += fmt.Sprintf(": the best %d of %d methods", chart.Colours, len(order))
		order = order[:chart.Colours]
	}
	for _, m := range c.measures() {
		panel := chart.Panel{Title: m.name}
		for _, i := range order {
			line := chart.Line{Name: byShare[0][i].Method}
			for _, summaries := range byShare {
				line.Y = append(line.Y, m.of(summaries[i]))
			}
			panel.Lines = append(panel.Lines, line)
		}
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}

// describe says what a table leaves out.
func (c comparison) describe(splits int) string {
	text := fmt.Sprintf("finding %s links", c.task)
	if c.noise != "" {
		text += fmt.Sprintf(" (%s)", c.noise)
	}
	if len(c.shares) == 1 {
		text += fmt.Sprintf(" at a share of %v", c.shares[0])
	}
	if splits > 1 && c.looksAhead() {
		text += fmt.Sprintf("; mean ±SD of %d cut-offs", splits)
	} else if splits > 1 {
		text += fmt.Sprintf("; mean ±SD of %d splits", splits)
	}
	return text
}
