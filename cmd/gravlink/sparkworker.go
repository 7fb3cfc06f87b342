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
	if method, _ := lookupMethod(a.method.Name); method.Name == autoMethod || !method.Applies(g) {
		model, err := a.fit(ctx, g)
		if err != nil {
			return spark.Job{}, err
		}
		ship = model.(interface{ Save(io.Writer) error }).Save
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
	s, err := a.shippedScorer(ctx, shipped, task.Ranking.Typed)
	if err != nil {
		return nil, err
	}
	lists := listWriter{ranking: task.Ranking, g: s.Graph()}
	if lists.shard = gravlink.Shard(assigned.Part, assigned.Parts); !lists.streams() {
		top, err := a.topList(ctx, s, lists.ranking)
		err = cmp.Or(err, gob.NewEncoder(out).Encode(top))
		_, unwritten := fmt.Fprintln(out)
		return nil, cmp.Or(err, unwritten)
	}
	a.format = task.Format
	if a.format == parquet {
		a.input.idTypes = idTypes(lists.g, graphio.Report{TextNames: task.TextNames})
	}
	lists.Apostrophes, err = a.writeQuietly(out, lists.columns(), func(rows *graphio.Writer) error {
		return a.streamLists(ctx, s, &lists, rows)
	})
	return &lists.listCounts, err
}

func (a *app) shippedScorer(ctx context.Context, shipped io.Reader, typed bool) (scorer, error) {
	if typed {
		return ensemble.LoadTyped(shipped)
	} else if a.method.Next {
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
