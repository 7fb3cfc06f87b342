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
	if err := cmp.Or(err, out.flush()); err != nil {
		return err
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

func (w *chunkWriter) Write(p []byte) (_ int, err error) {
	const least = 1 << 19
	for w.pending = append(w.pending, p...); len(w.pending) > least && err == nil; {
		more := bytes.IndexByte(w.pending[least:], w.separator)
		if more < 0 {
			break
		}
		err = w.cut(least + more)
	}
	return len(p), err
}

// cut sends what comes before the separator at end.
func (w *chunkWriter) cut(end int) error {
	err := w.send(w.chunks, w.pending[:end])
	w.pending, w.chunks = w.pending[end+1:], w.chunks+1
	return err
}

func (w *chunkWriter) flush() error {
	if len(w.pending) == 0 {
		return nil
	} else if w.pending[len(w.pending)-1] != w.separator {
		return fmt.Errorf("the result does not end in %q", w.separator)
	}
	return w.cut(len(w.pending) - 1)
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
