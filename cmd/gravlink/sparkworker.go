package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/spark"
)

// A sparkTask is all that a worker needs besides the graph or model.
type sparkTask struct {
	Version string
	Ranking ranking
	Method  methodFlags
	Workers int // 0 for the cores that Spark gives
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

// sparkJob returns what writes the job: the task as a line of JSON, and then the model, which
// is fitted here and only once, or else the graph, on which an index is quickly built.
func (a *app) sparkJob(ctx context.Context, g *gravlink.Graph, r ranking) (func(io.Writer) error, error) {
	ship := (*csr.Network)(g).Write
	// A method that does not apply fails here, or every worker would find it out.
	if method, _ := lookupMethod(a.method.Name); method.Name == autoMethod || !method.Applies(g) {
		scorer, err := a.fit(ctx, g)
		if err != nil {
			return nil, err
		}
		ship = scorer.(*ensemble.Model).Save
	}
	return func(w io.Writer) error {
		task := sparkTask{Version: version(), Ranking: r, Method: a.method, Workers: a.workers}
		if err := json.NewEncoder(w).Encode(task); err != nil {
			return err
		}
		return ship(w)
	}, nil
}

func (a *app) rankPart(ctx context.Context, job io.Reader, assigned spark.Assignment, emit listFunc) error {
	var task sparkTask
	shipped := bufio.NewReader(job)
	line, err := shipped.ReadBytes('\n')
	if err := cmp.Or(err, json.Unmarshal(line, &task)); err != nil {
		return fmt.Errorf("cannot read the shipped task: %w", err)
	}
	if task.Version != version() {
		return fmt.Errorf("the job comes from gravlink %s, but --spark-binary is %s", task.Version, version())
	}
	a.method, a.workers = task.Method, min(cmp.Or(task.Workers, assigned.Cores), runtime.GOMAXPROCS(0))
	runtime.GOMAXPROCS(a.workers) // also bounds loading
	scorer, err := a.shippedScorer(ctx, shipped)
	if err != nil {
		return err
	}
	task.Ranking.shard = gravlink.Shard(assigned.Part, assigned.Parts)
	if task.Ranking.streams() {
		return a.streamLists(ctx, scorer, task.Ranking, emit)
	}
	top, err := a.topList(ctx, scorer, task.Ranking)
	for piece := range slices.Chunk(top, spark.ChunkLinks) {
		if err := emit(piece); err != nil {
			return err
		}
	}
	return err
}

func (a *app) shippedScorer(ctx context.Context, shipped io.Reader) (gravlink.Scorer, error) {
	if a.method.Name == autoMethod {
		return ensemble.Load(shipped)
	}
	net, err := csr.Read(shipped)
	if err != nil {
		return nil, fmt.Errorf("cannot read the shipped graph: %w", err)
	}
	return a.fitMethod(ctx, (*gravlink.Graph)(net))
}
