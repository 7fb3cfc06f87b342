package spark

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The command's tests run whole jobs, on a stand-in for Spark and on a real one.

func TestOnlyASchemeMakesAURI(t *testing.T) {
	for output, want := range map[string]bool{
		"hdfs://host/out": true, "s3a://bucket/out": true, "file:/out": true,
		"out": false, "/out": false, "run:12": false, "./file:/out": false, "runs/12:/out": false, ":/out": false,
	} {
		s := Session{Config: Config{Output: output}}
		if got := s.outputURI() != ""; got != want {
			t.Errorf("%q is a URI: %v, want %v", output, got, want)
		}
	}
}

func TestStructuredLogIsReadLikeThePlainOne(t *testing.T) {
	const text = `{"ts":"2027-01-01T10:00:00Z","level":"INFO","msg":"Running","logger":"SparkContext"}
{"ts":"2027-01-01T10:00:01Z","level":"WARN","msg":"Lost task 1.0: gone\n\tat org.apache.spark.Frame","context":{"task_id":"1"},"logger":"TaskSetManager"}
`
	var lines []string
	log := driverLog{notice: func(line string) { lines = append(lines, line) }}
	fmt.Fprint(&log, text)
	if !slices.Equal(lines, []string{"spark: Lost task 1.0: gone"}) || strings.Contains(log.lastLines(), "Running") {
		t.Errorf("notices %q, last lines %q", lines, log.lastLines())
	}
}

func TestLogPassesOnWhatMatters(t *testing.T) {
	const text = `10:00:00 INFO SparkContext: Running
10:00:01 WARN NativeCodeLoader: Unable to load
gravlink-notice: parts 2
10:00:02 ERROR TaskSchedulerImpl: Lost executor 1
	at org.apache.spark.Frame
`
	for verbose, want := range map[bool]int{false: 2, true: 5} {
		var lines []string
		log := driverLog{verbose: verbose, notice: func(line string) { lines = append(lines, line) }}
		for piece := range slices.Chunk([]byte(text), 7) {
			fmt.Fprintf(&log, "%s", piece)
		}
		if len(lines) != want || !verbose && !slices.Equal(lines, []string{"parts 2", "spark: Lost executor 1"}) {
			t.Errorf("verbose %v: %q", verbose, lines)
		}
		if last := log.lastLines(); !strings.Contains(last, "Lost executor") || strings.Contains(last, "Frame") ||
			strings.Contains(last, "INFO") {
			t.Errorf("last lines: %q", last)
		}
	}
}

func TestChunksAndSeparatorsAddUpToTheResult(t *testing.T) {
	var rows, got bytes.Buffer
	want, w := bytes.Repeat([]byte("\xff11 a\n\x001"), 200_000), chunkWriter{rows: &rows, separator: '1'}
	for piece := range slices.Chunk(want, 700_001) {
		fmt.Fprintf(&w, "%s", piece)
	}
	if err := w.flush(); err != nil || w.chunks < 3 {
		t.Fatalf("%d chunks, %v", w.chunks, err)
	}
	for row := range strings.Lines(rows.String()) {
		data, _ := base64.StdEncoding.DecodeString(strings.Split(row, "\t")[2])
		got.Write(append(data, '1'))
	}
	if !bytes.Equal(got.Bytes(), want) {
		t.Errorf("%d bytes came back of %d", got.Len(), len(want))
	}
}
