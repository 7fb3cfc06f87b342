// Package spark spreads a ranking over the executors of an Apache Spark cluster.
//
// Spark ships this program and the graph or model to every executor, runs one worker
// process for each part, and retries failures. A worker's result is bytes, which Spark
// writes to a file at a Hadoop URI or brings back. The driver, driver.py, holds no
// formula and puts no user's text into SQL.
package spark

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
)

//go:embed driver.py
var driverScript []byte

// Names in the scratch folder, which driver.py knows too.
const (
	driverFile   = "driver.py"
	requestFile  = "request.json"
	workerFile   = "gravlink-worker"
	jobFile      = "gravlink-job"
	partsFile    = "parts"
	causeFile    = "cause"
	chunksFolder = "chunks"
	resultFolder = "result"
)

// Config says where and how a job runs.
type Config struct {
	Master   string
	Settings []string // as key=value
	Parts    int      // 0 for one part on each executor
	Binary   string   // the program for executors; empty for this one
	Output   string   // a local path or a Hadoop URI, which must not exist
	Notice   func(line string)
}

// A Session is one job, from Open through Rank and Publish to Close.
type Session struct {
	Config
	submitProgram string
	scratch       string
	staging       string // becomes a local Output; empty for a URI
	separator     byte
	summaries     []summary // by part
}

// Open checks what can be checked before any work is done.
func Open(config Config) (_ *Session, err error) {
	s := &Session{Config: config}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if s.submitProgram, err = findSpark(); err != nil {
		return nil, err
	}
	if err = s.stageOutput(); err != nil {
		return nil, err
	}
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	if s.scratch, err = os.MkdirTemp(temp, "gravlink-spark-"); err != nil {
		return nil, err
	}
	if err = s.copyWorker(); err != nil {
		return nil, fmt.Errorf("cannot copy the program for the executors: %w", err)
	}
	return s, os.WriteFile(s.path(driverFile), driverScript, 0o600)
}

// Close removes everything but a published Output.
func (s *Session) Close() {
	os.RemoveAll(s.scratch)
	os.RemoveAll(s.staging)
}

// Fetch returns a local path for an input, which it copies if it is a Hadoop URI.
func (s *Session) Fetch(ctx context.Context, input string) (string, error) {
	if !IsURI(input) {
		return input, nil
	}
	folder, err := os.MkdirTemp(s.scratch, "input-")
	if err != nil {
		return "", err
	}
	local := filepath.Join(folder, path.Base(input)) // its ending may tell the format
	return local, s.submitLocally(ctx, driverJob{Step: "fetch", Input: input, Copy: local})
}

// A Job is what the executors do.
type Job struct {
	Write    func(io.Writer) error // what their [RankFunc] reads
	LastByte byte                  // of every result that is not empty
	Ending   string                // if each result is a file of Output, such as ".csv"
}

// Rank runs a job and returns the number of its parts. If they are files and Output is a URI,
// the executors write them and Output is complete. Otherwise [Session.ReadPart] reads them.
func (s *Session) Rank(ctx context.Context, job Job) (parts int, complete bool, err error) {
	request := driverJob{Step: "rank", Parts: s.Parts, Separator: job.LastByte}
	s.separator, complete = job.LastByte, job.Ending != "" && s.outputURI() != ""
	if complete {
		request.Ending = job.Ending
	}
	if err = createFile(s.path(jobFile), 0o600, job.Write); err == nil {
		err = s.submit(ctx, s.Master, request)
	}
	if err != nil {
		return 0, false, err
	}
	text, err := os.ReadFile(s.path(partsFile))
	if err != nil {
		return 0, false, fmt.Errorf("the Spark driver ended without a result: %w", err)
	}
	err = json.Unmarshal(text, &s.summaries)
	return len(s.summaries), complete, err
}

// A summary is the last row of a part.
type summary struct {
	Chunks int
	Data   []byte
}

// ReadSummary decodes what the worker of a part returned.
func (s *Session) ReadSummary(part int, into any) error {
	return json.Unmarshal(s.summaries[part].Data, into)
}

// ReadPart copies the result of a part to w.
func (s *Session) ReadPart(ctx context.Context, part int, w io.Writer) error {
	for position := range s.summaries[part].Chunks {
		text, err := os.ReadFile(s.path(chunksFolder, fmt.Sprintf("%d-%d", part, position)))
		data, undecoded := base64.StdEncoding.AppendDecode(nil, text)
		if err := cmp.Or(err, undecoded); err != nil {
			return fmt.Errorf("part %d came back incomplete: %w", part, err)
		}
		if _, err := w.Write(append(data, s.separator)); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}

func (s *Session) path(names ...string) string {
	return filepath.Join(s.scratch, filepath.Join(names...))
}

// copyWorker gives the binary the one name that the driver's query holds.
func (s *Session) copyWorker() (err error) {
	path := s.Binary
	if path == "" {
		if path, err = os.Executable(); err != nil {
			return err
		}
	}
	binary, err := os.Open(path)
	if err != nil {
		return err
	}
	defer binary.Close()
	return createFile(s.path(workerFile), 0o700, func(w io.Writer) error {
		_, err := io.Copy(w, binary)
		return err
	})
}

func createFile(path string, mode os.FileMode, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
