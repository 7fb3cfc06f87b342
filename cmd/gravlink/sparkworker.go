package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/spark"
)

// A sparkTask is all that a worker needs besides the graph or model.
type sparkTask struct {
	Version   string
	Ranking   ranking
	Method    methodFlags
	Workers   int // 0 for the cores that Spark gives
	Format    graphio.OutputFormat
	TextNames [2]bool // of the input's report
}

func (a *app) sparkWorkerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    spark.WorkerCommand,
		Short:  "Rank one part of a job on a Spark executor",
		Hidden: true,
		Args:   arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return interruptibly(cmd.Context(), func() error {
				return spark.Work(cmd.Context(), a.stdin, a.stdout, a.rankPart)
			})
		},
	}
}

// sparkJob ships the task as a line of JSON, and then the model, which
// is fitted here and only once, or else the graph, on which an index is quickly built.
func (a *app) sparkJob(ctx context.Context, g *gravlink.Graph, r ranking) (spark.Job, error) {
	ship := (*csr.Network)(g).Flat().Write
	// A method that does not apply fails here, or every worker would find it out.
	if method, _ := lookupMethod(a.method.Name); r.Typed {
		model, err := a.fitTyped(ctx, g)
		if ship = model.Save; err != nil {
			return spark.Job{}, err
		}
	} else if method.Name == autoMethod || !method.Applies(g) {
		scorer, err := a.fit(ctx, g)
		if err != nil {
			return spark.Job{}, err
		}
		ship = scorer.(interface{ Save(io.Writer) error }).Save
	} else {
		a.noteSkeleton(g, method.Name)
	}
	task := sparkTask{version(), r, a.method, a.workers, a.outputFormat(), a.input.report.TextNames}
	job := spark.Job{LastByte: '\n', Write: func(w io.Writer) error {
		if err := json.NewEncoder(w).Encode(task); err != nil {
			return err
		}
		return ship(w)
	}}
	if r.streams() {
		if job.Ending = "." + string(task.Format); task.Format == parquet {
			job.LastByte = '1' // of PAR1
		}
	}
	return job, nil
}

// rankPart writes a finished file of the nodes' lists, or a top list to be merged.
func (a *app) rankPart(ctx context.Context, job io.Reader, assigned spark.Assignment, out io.Writer) (any, error) {
	var task sparkTask
	shipped := bufio.NewReader(job)
	line, err := shipped.ReadBytes('\n')
	if err := cmp.Or(err, json.Unmarshal(line, &task)); err != nil {
		return nil, fmt.Errorf("cannot read the shipped task: %w", err)
	}
	if task.Version != version() {
		return nil, fmt.Errorf("the job comes from gravlink %s, but --spark-binary is %s", task.Version, version())
	}
	a.method, a.workers = task.Method, min(cmp.Or(task.Workers, assigned.Cores), runtime.GOMAXPROCS(0))
	runtime.GOMAXPROCS(a.workers) // also bounds loading
	var scorer gravlink.Scorer
	var typed *ensemble.Typed
	lists := listWriter{ranking: task.Ranking}
	if lists.Typed {
		typed, err = ensemble.LoadTyped(shipped)
		lists.g = typed.Graph()
	} else if scorer, err = a.shippedScorer(ctx, shipped); err == nil {
		lists.g = scorer.Graph()
	}
	if err != nil {
		return nil, err
	} else if !lists.Typed || !lists.streams() {
		lists.shard = gravlink.Shard(assigned.Part, assigned.Parts)
	}
	if !lists.streams() {
		var top partList
		if lists.Typed {
			top.Facts, err = a.topFacts(ctx, typed, lists.ranking)
		} else {
			top.Links, err = a.topList(ctx, scorer, lists.ranking)
		}
		err = cmp.Or(err, gob.NewEncoder(out).Encode(top))
		_, unwritten := fmt.Fprintln(out)
		return nil, cmp.Or(err, unwritten)
	}
	a.format = task.Format
	if a.format == parquet {
		a.input.idTypes = idTypes(lists.g, graphio.Report{TextNames: task.TextNames})
	}
	lists.Apostrophes, err = a.writeQuietly(out, lists.columns(), func(rows *graphio.Writer) error {
		if lists.Typed {
			return a.streamFacts(ctx, typed, &lists, rows, assigned.Part, assigned.Parts)
		}
		return a.streamLists(ctx, scorer, &lists, rows)
	})
	return &lists.listCounts, err
}

// A partList is the top list of one part.
type partList struct {
	Links []gravlink.Link
	Facts []gravlink.Fact
}

func (a *app) shippedScorer(ctx context.Context, shipped io.Reader) (gravlink.Scorer, error) {
	if a.method.Next {
		return ensemble.LoadNext(shipped)
	} else if a.method.Name == autoMethod {
		return ensemble.Load(shipped)
	}
	net, err := csr.Read(shipped)
	if err != nil {
		return nil, fmt.Errorf("cannot read the shipped graph: %w", err)
	}
	return a.fitMethod(ctx, (*gravlink.Graph)(net))
}
