package main

import (
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	parquetio "github.com/gravlink/gravlink/graphio/parquet"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// parquet is the output format that has a package of its own.
const parquet graphio.OutputFormat = "parquet"

// newRowWriter writes rows in any format, once the network is loaded. Close it after the last row.
func (a *app) newRowWriter(w io.Writer, columns []string) *graphio.Writer {
	if format := a.outputFormat(); format != parquet {
		return graphio.NewWriter(w, format, columns...)
	}
	like := make([]graphio.Cell, len(columns)) // so that a file with no rows has its types too
	for i, column := range columns {
		switch known, isKnown := a.input.idTypes[column]; {
		case isKnown:
			like[i] = known
		case column == "links", column == "doubtful", column == "side":
			like[i] = graphio.Int(0)
		case column == "linked":
			like[i] = graphio.Bool(false)
		case column == "score" || column == "share" || strings.HasSuffix(column, "_sd"):
			like[i] = graphio.Float(0)
		}
	}
	return parquetio.NewWriter(w, columns, like...)
}

// idTypes returns a cell for each column of nodes, so that Parquet output has
// the type that other tools find in the input. The cell is empty for text.
func idTypes(g *gravlink.Graph, report graphio.Report) map[string]graphio.Cell {
	either := idType(g, gravlink.NoSide, report.TextNames != [2]bool{})
	if !g.TwoSided() {
		return map[string]graphio.Cell{"node": either, "source": either, "target": either}
	}
	return map[string]graphio.Cell{
		"node":   either,
		"source": idType(g, gravlink.FirstSide, report.TextNames[0]),
		"target": idType(g, gravlink.SecondSide, report.TextNames[1]),
	}
}

// idType is idTypes for the nodes of one side, or with NoSide for all.
func idType(g *gravlink.Graph, side gravlink.Side, isText bool) graphio.Cell {
	like, negative, unsigned := graphio.Int(0), false, false
	for id := range g.NodeIDs() {
		if side != gravlink.NoSide && g.Side(id) != side {
			continue
		}
		name := g.Name(id)
		if n, ok := csr.ParseID(name); ok {
			negative = negative || n < 0
		} else if _, err := strconv.ParseUint(name, 10, 64); err == nil && name[0] != '0' { // as hashes are
			like, unsigned = graphio.Name(name), true
		} else {
			return graphio.Cell{}
		}
	}
	if isText || negative && unsigned {
		return graphio.Cell{}
	}
	return like
}

// addFormatFlag gives a command that prints rows its --format.
func (a *app) addFormatFlag(cmd *cobra.Command) {
	const usage = "write `table|csv|tsv|jsonl|parquet` (default a table on a terminal, otherwise CSV)"
	cmd.Flags().Func("format", usage, func(name string) (err error) {
		if strings.EqualFold(name, string(parquet)) {
			a.format = parquet
			return nil
		}
		if a.format, err = graphio.ParseOutputFormat(name); err != nil {
			return fmt.Errorf("%w, parquet", err)
		}
		return nil
	})
}

// outputFormat is --format, or what suits the destination.
func (a *app) outputFormat() graphio.OutputFormat {
	if a.writesToTerminal() {
		return cmp.Or(a.format, graphio.Table)
	}
	return cmp.Or(a.format, formatsByEnding[a.outputEnding()], graphio.CSV)
}

var formatsByEnding = map[string]graphio.OutputFormat{
	".tsv": graphio.TSV, ".jsonl": graphio.JSONLines, ".ndjson": graphio.JSONLines, ".parquet": parquet, ".pq": parquet,
}

func (a *app) outputExtension() string { return strings.ToLower(filepath.Ext(a.outputPath)) }

// outputEnding is that of -o, before any .gz.
func (a *app) outputEnding() string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(a.outputPath), ".gz"))
}

// checkOutputName refuses an -o whose ending promises what is not written.
func (a *app) checkOutputName(cmd *cobra.Command) error {
	text := map[string]string{"explain": ".txt", "draw": ".dot"}[cmd.Name()] // report and fit check their own
	writesRows := text == "" && cmd.Flags().Lookup("format") != nil
	if cmd.Name() == "explain" && (a.format != "" || a.outputFormat() == graphio.JSONLines) {
		text = "" // as with rows, --format says what the file holds
	}
	const packed = " .zst .xz .bz2 .zip .lz4 .br .7z .tar .tgz "
	const rows = ".csv .tsv .jsonl .ndjson .parquet .pq "
	const formats = " .json .xlsx .xlsm .xls .ods .feather .arrow .orc .avro .pkl .npy .h5 .db .sqlite .xml .html " +
		".graphml .gexf .gml .dot .net .mtx "
	switch ending := " " + a.outputEnding() + " "; {
	case strings.Contains(packed, ending):
		return misusef("-o %s: the only compression that is written is .gz", a.outputPath)
	case writesRows && a.format == "" && strings.Contains(formats, ending):
		return misusef("-o %s: that format is not written; end the name in .csv, .tsv, .jsonl or .parquet, "+
			"or say with --format what it should hold", a.outputPath)
	case text != "" && ending != " "+text+" " && strings.Contains(formats+rows, ending):
		return misusef("-o %s: that format is not written by %s; end the name in %s", a.outputPath, cmd.Name(), text)
	}
	return nil
}

func (a *app) writesToTerminal() bool { return a.outputPath == "" && isTerminal(a.stdout) }

// writeOutput runs produce on standard output or the -o file. A command does
// all its work in produce, loading included: a bad -o then fails before the
// work, and an interrupt is prompt and leaves no file.
func (a *app) writeOutput(ctx context.Context, produce func(io.Writer) error) error {
	write := func(w io.Writer) error {
		return interruptibly(ctx, func() error { return produce(w) })
	}
	if a.format == parquet && a.writesToTerminal() {
		return misusef("--format parquet is binary; name a file with -o, or redirect the output")
	} else if a.outputPath == "" {
		return write(a.stdout)
	} else if a.outputExtension() != ".gz" {
		return graphio.ReplaceFile(a.outputPath, write)
	}
	return graphio.ReplaceFile(a.outputPath, func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		if err := write(packed); err != nil {
			return err
		}
		return packed.Close()
	})
}

// writeRows writes what produce gives in the chosen format, once the network is loaded.
func (a *app) writeRows(w io.Writer, columns []string, produce func(*graphio.Writer) error) error {
	apostrophes, err := a.writeQuietly(w, columns, produce)
	if err == nil {
		a.noteApostrophes(apostrophes)
	}
	return err
}

// writeQuietly is writeRows with the notice left to the caller.
func (a *app) writeQuietly(w io.Writer, columns []string, produce func(*graphio.Writer) error) (int, error) {
	rows := a.newRowWriter(w, columns)
	if err := produce(rows); err != nil {
		return 0, err
	}
	return rows.Apostrophes(), rows.Close()
}

func (a *app) noteApostrophes(n int) {
	if n > 0 {
		a.console.notef("put an apostrophe before %s that a spreadsheet would evaluate; "+
			"gravlink's reader removes it, and --format tsv or jsonl is verbatim", diag.Count(n, "name"))
	}
}

// withSide adds a last column for a node's side if there are two, since a name can be on both.
func withSide(g *gravlink.Graph, columns ...string) []string {
	if g.TwoSided() {
		return append(columns, "side")
	}
	return columns
}
