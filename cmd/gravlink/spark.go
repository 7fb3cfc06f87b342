package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/spark"
)

const maxSparkParts = 100_000

func (a *app) addSparkFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&a.spark.Master, "spark", "",
		"rank on the Apache Spark cluster at `MASTER`; -o is then a new folder")
	flags.StringArrayVar(&a.spark.Settings, "spark-conf", nil, "pass `KEY=VALUE` to Spark; repeatable")
	flags.Func("spark-parts", "split the work into `N` parts (default one for each executor)",
		countSetter(&a.spark.Parts, maxSparkParts))
	flags.StringVar(&a.spark.Binary, "spark-binary", "",
		"`PATH` of gravlink built for the executors' system (default this program)")
}

// usesSpark is true for any of Spark's flags, so that none is silently ignored.
func usesSpark(cmd *cobra.Command) bool {
	changed := cmd.Flags().Changed
	return changed("spark") || changed("spark-conf") || changed("spark-parts") || changed("spark-binary")
}

func (a *app) checkSparkFlags() error {
	switch {
	case a.spark.Master == "":
		return misusef("Spark needs --spark MASTER, such as spark://host:7077, yarn or local[*]")
	case a.outputPath == "":
		return misusef("--spark needs -o DIR, a folder that does not exist yet")
	case a.format == graphio.Table, strings.HasSuffix(a.outputPath, ".gz"):
		return misusef("--spark writes csv, tsv, jsonl or parquet, without compression")
	}
	given := map[string]string{}
	for _, setting := range a.spark.Settings {
		key, value, found := strings.Cut(setting, "=")
		switch earlier, repeated := given[key]; {
		case !found || key == "":
			return misusef("--spark-conf %q is not KEY=VALUE", setting)
		case repeated && earlier != value:
			return misusef("--spark-conf %s is given twice", key)
		case a.spark.Overrides(key, value):
			return misusef("--spark-conf cannot set %s to %q, since the job needs its own value", key, value)
		}
		given[key] = value
	}
	return nil
}

// rankOnSpark answers r, which load completes, in the folder that -o names.
func (a *app) rankOnSpark(ctx context.Context, load func() (*gravlink.Graph, error), r *ranking) error {
	if err := a.checkSparkFlags(); err != nil {
		return err
	}
	config := a.spark
	config.Output = a.outputPath
	config.Notice = func(line string) { a.console.notef("%s", line) }
	session, err := spark.Open(config)
	if err != nil {
		return err
	}
	defer session.Close()
	a.fetch = func(path string) (string, error) { return session.Fetch(ctx, path) }

	var g *gravlink.Graph
	if err := interruptibly(ctx, func() (err error) {
		g, err = load()
		return err
	}); err != nil {
		return err
	}
	job, err := a.sparkJob(ctx, g, *r)
	if err != nil {
		return err
	}
	parts, complete, err := session.Rank(ctx, job)
	lists := listWriter{ranking: *r, g: g}
	for part := 0; part < parts && err == nil; part++ {
		var counts listCounts
		err = session.ReadSummary(part, &counts)
		lists.add(counts)
	}
	if err == nil && !complete {
		err = session.Publish(ctx, func(folder string) (err error) {
			if !r.streams() {
				merge := func(w io.Writer) error { return a.mergeParts(ctx, w, session, parts, &lists) }
				return a.writePart(folder, 0, merge)
			}
			for part := 0; part < parts && err == nil; part++ {
				err = a.writePart(folder, part, func(w io.Writer) error { return session.ReadPart(ctx, part, w) })
			}
			return err
		})
	}
	if err == nil {
		a.noteCutOffs(lists)
		a.noteApostrophes(lists.Apostrophes)
	}
	return err
}

// mergeParts writes the top lists of all parts as one, in the order of a single process.
func (a *app) mergeParts(ctx context.Context, w io.Writer, session *spark.Session, parts int, lists *listWriter) error {
	var top []gravlink.Fact
	for part := range parts {
		var result bytes.Buffer
		var own []gravlink.Fact
		if err := cmp.Or(session.ReadPart(ctx, part, &result), gob.NewDecoder(&result).Decode(&own)); err != nil {
			return err
		}
		top = lists.merge(top, own)
	}
	write := func(rows *graphio.Writer) error { return lists.writeTop(rows, top) }
	apostrophes, err := a.writeQuietly(w, lists.columns(), write)
	lists.Apostrophes += apostrophes
	return err
}

func (a *app) writePart(folder string, part int, write func(io.Writer) error) error {
	f, err := os.Create(fmt.Sprintf("%s/part-%05d.%s", folder, part, a.outputFormat()))
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Sync(), f.Close())
}
