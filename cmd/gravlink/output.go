package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink/graphio"
	parquetio "github.com/gravlink/gravlink/graphio/parquet"
)

// parquet is the output format that has a package of its own.
const parquet graphio.OutputFormat = "parquet"

// newRowWriter writes rows in any format. Close it after the last row.
func newRowWriter(w io.Writer, format graphio.OutputFormat, columns ...string) *graphio.Writer {
	if format != parquet {
		return graphio.NewWriter(w, format, columns...)
	}
	like := make([]graphio.Cell, len(columns)) // so that a file with no rows has the usual types
	for i, column := range columns {
		switch {
		case column == "linked":
			like[i] = graphio.Bool(false)
		case column == "score" || column == "share" || strings.HasSuffix(column, "_sd"):
			like[i] = graphio.Float(0)
		}
	}
	return parquetio.NewWriter(w, columns, like...)
}

// addFormatFlag gives a command that prints rows its --format.
func (a *app) addFormatFlag(cmd *cobra.Command) {
	cmd.Flags().Func("format", "write `table|csv|tsv|jsonl|parquet` (default a table on a terminal, otherwise CSV)", func(name string) (err error) {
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
	switch extension := strings.ToLower(filepath.Ext(a.outputPath)); {
	case a.format != "":
		return a.format
	case a.writesToTerminal():
		return graphio.Table
	case extension == ".tsv":
		return graphio.TSV
	case extension == ".jsonl":
		return graphio.JSONLines
	case extension == ".parquet":
		return parquet
	}
	return graphio.CSV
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
	}
	return graphio.ReplaceFile(a.outputPath, write)
}

// writeRows is writeOutput for rows in the chosen format.
func (a *app) writeRows(ctx context.Context, columns []string, produce func(*graphio.Writer) error) error {
	return a.writeOutput(ctx, func(w io.Writer) error {
		rows := newRowWriter(w, a.outputFormat(), columns...)
		if err := produce(rows); err != nil {
			return err
		}
		if err := rows.Close(); err != nil {
			return err
		}
		a.noteApostrophes(rows.Apostrophes())
		return nil
	})
}

func (a *app) noteApostrophes(n int) {
	if n > 0 {
		a.console.notef("put an apostrophe before %s that a spreadsheet would evaluate; gravlink's reader removes it, and --format tsv or jsonl is verbatim", count(n, "name"))
	}
}
