package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/spark"
)

// A sparkTask is all that a worker needs besides the graph.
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

func (a *app) rankPart(ctx context.Context, g *gravlink.Graph, encoded []byte, assigned spark.Assignment, emit func([]gravlink.Link) error) (notice string, err error) {
	var task sparkTask
	if err := json.Unmarshal(encoded, &task); err != nil {
		return "", err
	}
	if task.Version != version() {
		return "", fmt.Errorf("the job comes from gravlink %s, but --spark-binary is %s", task.Version, version())
	}
	a.method, a.workers = task.Method, min(cmp.Or(task.Workers, assigned.Cores), runtime.GOMAXPROCS(0))
	scorer, err := a.fit(ctx, g)
	if err != nil {
		return "", err
	}
	shard := gravlink.Shard(assigned.Part, assigned.Parts)
	if task.Ranking.streams() {
		return noticeOf(scorer), a.streamLists(ctx, scorer, task.Ranking, emit, shard)
	}
	top, err := a.topList(ctx, scorer, task.Ranking, shard)
	for piece := range slices.Chunk(top, spark.ChunkLinks) {
		if err := emit(piece); err != nil {
			return "", err
		}
	}
	return noticeOf(scorer), err
}
