package main

import (
	"context"
	"errors"
	"fmt"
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
	result := sparkResult{app: a, session: session, lists: listWriter{ranking: *r, g: g}}
	if result.parts, err = session.Rank(ctx, job); err != nil {
		return err
	}
	write := result.writeTop
	if r.streams() {
		write = result.writePerNode
	}
	if err := session.Publish(ctx, func(folder string) error { return write(ctx, folder) }); err != nil {
		return err
	}
	a.noteCutOffs(result.lists)
	a.noteApostrophes(result.apostrophes)
	return nil
}

// A sparkResult is the links that came back from the cluster.
type sparkResult struct {
	*app
	session     *spark.Session
	lists       listWriter
	parts       int
	apostrophes int
}

// writeTop merges the parts into one file, in the order of a single process.
func (s *sparkResult) writeTop(ctx context.Context, folder string) error {
	merge := gravlink.MergeMissing
	if s.lists.Spurious {
		merge = gravlink.MergeSpurious
	}
	var top []gravlink.Link
	for part := range s.parts {
		var links []gravlink.Link
		if err := s.session.ReadPart(ctx, part, func(more []gravlink.Link) error {
			links = append(links, more...)
			return nil
		}); err != nil {
			return err
		}
		top = merge(s.lists.asked(), top, links)
	}
	return s.writeFile(folder, 0, func(rows *graphio.Writer) error { return s.lists.writeTop(rows, top) })
}

// writePerNode writes a file for each part.
func (s *sparkResult) writePerNode(ctx context.Context, folder string) error {
	for part := range s.parts {
		if err := s.writeFile(folder, part, func(rows *graphio.Writer) error {
			return s.session.ReadPart(ctx, part, func(list []gravlink.Link) error { return s.lists.write(rows, list) })
		}); err != nil {
			return err
		}
	}
	return nil
}

func (s *sparkResult) writeFile(folder string, number int, produce func(*graphio.Writer) error) error {
	format := s.outputFormat()
	f, err := os.Create(fmt.Sprintf("%s/part-%05d.%s", folder, number, format))
	if err != nil {
		return err
	}
	rows := s.newRowWriter(f, linkColumns)
	if err = produce(rows); err == nil {
		err = rows.Close()
	}
	s.apostrophes += rows.Apostrophes()
	return errors.Join(err, f.Sync(), f.Close())
}
