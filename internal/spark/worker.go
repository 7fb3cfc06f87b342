package spark

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gravlink/gravlink"
)

// WorkerCommand is the argument with which the driver starts the program on an
// executor. The program must then call [Work].
const WorkerCommand = "spark-worker"

// An Assignment is one worker's part of a job.
type Assignment struct {
	Part, Parts int
	Cores       int // what Spark gives the worker
}

// A RankFunc ranks a part of the job that [Session.Rank] shipped, and passes lists of links to emit.
type RankFunc func(ctx context.Context, job io.Reader, assigned Assignment, emit func([]gravlink.Link) error) error

// A chunk is a stretch of one part's lists, and one row to Spark.
type chunk struct {
	Lists [][]gravlink.Link
	Last  bool // its absence reveals a part that was cut short
}

// ChunkLinks is about how many links travel together. A list is never divided.
const ChunkLinks = 1 << 14

// Work is the executor's side of a job. It reads its assignment from stdin and the
// job from the current folder, and writes rows of part, index and chunk.
func Work(ctx context.Context, stdin io.Reader, stdout io.Writer, rank RankFunc) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go cancelIfOrphaned(ctx, cancel, os.Getppid())

	var assigned Assignment
	if _, err := fmt.Fscanln(stdin, &assigned.Part, &assigned.Parts, &assigned.Cores); err != nil {
		return fmt.Errorf("%s is for Spark to run: %w", WorkerCommand, err)
	}
	job, err := os.Open(jobFile)
	if err != nil {
		return err
	}
	defer job.Close()

	var pending chunk
	index, size := 0, 0
	send := func() error {
		var encoded bytes.Buffer
		if err := gob.NewEncoder(&encoded).Encode(pending); err != nil {
			return err
		}
		text := base64.StdEncoding.EncodeToString(encoded.Bytes())
		_, err := fmt.Fprintf(stdout, "%d\t%d\t%s\n", assigned.Part, index, text)
		pending.Lists, size = pending.Lists[:0], 0
		index++
		return err
	}
	err = rank(ctx, job, assigned, func(links []gravlink.Link) error {
		pending.Lists = append(pending.Lists, links)
		if size += 1 + len(links); size < ChunkLinks {
			return nil
		}
		return send()
	})
	if err != nil {
		return err
	}
	pending.Last = true
	return send()
}

// cancelIfOrphaned stops the work of an executor that has died or was stopped,
// since Spark does not.
func cancelIfOrphaned(ctx context.Context, cancel func(), executor int) {
	for os.Getppid() == executor {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	cancel()
}

func readChunk(path string) (c chunk, err error) {
	f, err := os.Open(path)
	if err != nil {
		return c, err
	}
	err = gob.NewDecoder(base64.NewDecoder(base64.StdEncoding, f)).Decode(&c)
	return c, errors.Join(err, f.Close())
}
