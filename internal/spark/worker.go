package spark

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"
)

// WorkerCommand is the argument with which the driver starts the program on an
// executor. The program must then call [Work].
const WorkerCommand = "spark-worker"

// An Assignment is one worker's part of a job.
type Assignment struct {
	Part, Parts int
	Cores       int // what Spark gives the worker
}

// A RankFunc ranks a part of the job that [Session.Rank] shipped, writes the result to out,
// and returns a small summary that JSON can hold.
type RankFunc func(ctx context.Context, job io.Reader, assigned Assignment, out io.Writer) (summary any, err error)

// Work is the executor's side of a job. It reads its assignment from stdin and the job from the
// current folder, and writes rows of part, position and data. The last row has the summary, and
// the complement of its position. Its absence reveals a part that was cut short.
func Work(ctx context.Context, stdin io.Reader, stdout io.Writer, rank RankFunc) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go cancelIfOrphaned(ctx, cancel, os.Getppid())

	var assigned Assignment
	out := &chunkWriter{rows: stdout}
	if _, err := fmt.Fscanln(stdin, &assigned.Part, &assigned.Parts, &assigned.Cores, &out.separator); err != nil {
		return fmt.Errorf("%s is for Spark to run: %w", WorkerCommand, err)
	}
	job, err := os.Open(jobFile)
	if err != nil {
		return err
	}
	defer job.Close()

	out.part = assigned.Part
	summary, err := rank(ctx, job, assigned, out)
	if err != nil {
		return err
	}
	text, err := json.Marshal(summary)
	if err := cmp.Or(err, out.flush(0)); err != nil {
		return err
	} else if len(out.pending) > 0 {
		return fmt.Errorf("the result does not end in %q", out.separator)
	}
	return out.send(^out.chunks, text)
}

// A chunkWriter cuts a result into rows at a separator, which it leaves out. Spark can write no
// binary files, but it writes any bytes as lines of text, each followed by a separator of our choice.
type chunkWriter struct {
	rows         io.Writer
	part, chunks int
	separator    byte
	pending      []byte
}

func (w *chunkWriter) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	return len(p), w.flush(1 << 19)
}

// flush sends chunks of at least this length, or all that it can.
func (w *chunkWriter) flush(least int) error {
	for len(w.pending) > least {
		end := bytes.LastIndexByte(w.pending, w.separator)
		if least > 0 {
			end = least + bytes.IndexByte(w.pending[least:], w.separator)
		}
		if end < least {
			break
		}
		if err := w.send(w.chunks, w.pending[:end]); err != nil {
			return err
		}
		w.pending, w.chunks = w.pending[end+1:], w.chunks+1
	}
	return nil
}

func (w *chunkWriter) send(position int, data []byte) error {
	_, err := fmt.Fprintf(w.rows, "%d\t%d\t%s\n", w.part, position, base64.StdEncoding.EncodeToString(data))
	return err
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
