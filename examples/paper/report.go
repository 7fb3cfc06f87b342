package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/chart"
)

// markdown collects headed tables.
type markdown struct{ strings.Builder }

func (m *markdown) table(heading string, columns ...string) {
	fmt.Fprintf(m, "\n### %s\n\n", heading)
	m.row(columns...)
	m.row(slices.Repeat([]string{"---"}, len(columns))...)
}

func (m *markdown) row(cells ...string) { fmt.Fprintf(m, "| %s |\n", strings.Join(cells, " | ")) }

func formatAll(format string, values []float64) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = fmt.Sprintf(format, value)
	}
	return cells
}

func tables(all []findings) string {
	var m markdown
	headings := map[eval.Task]string{eval.Missing: "Missing links (Table 4)", eval.Spurious: "Spurious links (Table 5)"}
	for _, task := range tasks {
		m.table(headings[task], append([]string{"Network", "AUC"}, tableMethods...)...)
		for _, f := range all {
			measured := []string{f.name, fmt.Sprintf("measured, %d splits", f.tableRepeats)}
			for _, s := range f.table[task] {
				measured = append(measured, fmt.Sprintf("%.3f ±%.3f", s.AUC.Mean, s.AUC.SD))
			}
			m.row(measured...)
			blanks := make([]string, len(tableMethods)-len(paperMethods))
			m.row(slices.Concat([]string{"", "*published*"}, formatAll("*%.4f*", f.published[task]), blanks)...)
		}
	}
	m.table("AUC of SI by α", append([]string{"Network"}, formatAll("%g", alphas)...)...)
	for _, f := range all {
		m.row(append([]string{f.name}, formatAll("%.3f", f.byAlpha)...)...)
	}
	return m.String()
}

func writePlots(folder string, all []findings) error {
	for _, plot := range []struct {
		file, xLabel string
		x            []float64
		lines        func(findings) []chart.Line
	}{
		{"paper-missing.png", "share of links hidden", curveShares,
			func(f findings) []chart.Line { return f.byShare[eval.Missing] }},
		{"paper-spurious.png", "share of false links added", curveShares,
			func(f findings) []chart.Line { return f.byShare[eval.Spurious] }},
		{"paper-alpha.png", "α", alphas,
			func(f findings) []chart.Line { return []chart.Line{{Name: "si", Y: f.byAlpha}} }},
	} {
		figure := chart.Figure{XLabel: plot.xLabel, YLabel: "AUC", X: plot.x}
		for _, f := range all {
			figure.Panels = append(figure.Panels, chart.Panel{Title: f.name, Lines: plot.lines(f)})
		}
		err := graphio.ReplaceFile(filepath.Join(folder, plot.file), func(w io.Writer) error {
			return figure.Write(w, "png")
		})
		if err != nil {
			return err
		}
	}
	return nil
}
