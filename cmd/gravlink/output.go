package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink/graphio"
)

// addFormatFlag gives a command that prints rows its --format.
func (a *app) addFormatFlag(cmd *cobra.Command) {
	cmd.Flags().Func("format", "write `table|csv|tsv|jsonl` (default a table on a terminal, otherwise CSV)", func(name string) (err error) {
		if strings.EqualFold(name, string(parquet)) {
			a.format = parquet
			return nil
		}
		a.format, err = graphio.ParseOutputFormat(name)
		return err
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
	if a.outputPath == "" {
		return write(a.stdout)
	}
	return graphio.ReplaceFile(a.outputPath, write)
}

// writeRows is writeOutput for rows in the chosen format.
func (a *app) writeRows(ctx context.Context, columns []string, produce func(*graphio.Writer) error) error {
	return a.writeOutput(ctx, func(w io.Writer) error {
		rows := graphio.NewWriter(w, a.outputFormat(), columns...)
		if err := produce(rows); err != nil {
			return err
		}
		if err := rows.Flush(); err != nil {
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
