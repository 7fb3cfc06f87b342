// Package spark spreads a ranking over the executors of an Apache Spark cluster.
//
// Spark ships this program and the graph or model to every executor, runs one worker
// process for each part, retries failures, and brings the links back. Only node
// IDs and scores come back, so the caller writes names with its ordinary writer.
// The driver, driver.py, holds no formula and puts no user's text into SQL.
package spark

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gravlink/gravlink"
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

// Rank has the executors call their [RankFunc] with what job writes, and returns the
// number of parts, which [Session.ReadPart] can then read.
func (s *Session) Rank(ctx context.Context, job func(io.Writer) error) (parts int, err error) {
	err = createFile(s.path(jobFile), 0o600, job)
	if err == nil {
		err = s.submit(ctx, s.Master, driverJob{Step: "rank", Parts: s.Parts, URI: s.outputURI()})
	}
	if err != nil {
		return 0, err
	}
	text, err := os.ReadFile(s.path(partsFile))
	if err != nil {
		return 0, fmt.Errorf("the Spark driver ended without a result: %w", err)
	}
	return strconv.Atoi(string(text))
}

// ReadPart passes the lists of one part to visit, as the worker emitted them.
func (s *Session) ReadPart(ctx context.Context, part int, visit func([]gravlink.Link) error) error {
	for index := 0; ctx.Err() == nil; index++ {
		c, err := readChunk(s.path(chunksFolder, fmt.Sprintf("%d-%d", part, index)))
		if err != nil {
			return fmt.Errorf("part %d came back incomplete: %w", part, err)
		}
		for _, list := range c.Lists {
			if err := visit(list); err != nil {
				return err
			}
		}
		if c.Last {
			return nil
		}
	}
	return ctx.Err()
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
