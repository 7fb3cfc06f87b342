package spark

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// The command's tests run whole jobs, on a stand-in for Spark and on a real one.

func TestJobCarriesTheExactGraph(t *testing.T) {
	var b gravlink.Builder
	for u := range int64(2 * jobBlockIDs) {
		b.AddNode(-u)
		b.AddLink(u<<40, (u*u%1000)<<40)
	}
	want := graphtest.Must(b.Graph())
	var file bytes.Buffer
	if err := writeJob(t.Context(), &file, want, []byte("task")); err != nil {
		t.Fatal(err)
	}
	got, task, err := readJob(bytes.NewReader(file.Bytes()))
	if err != nil || string(task) != "task" {
		t.Fatalf("task %q, error %v", task, err)
	}
	links := func(g *gravlink.Graph) map[gravlink.Pair]bool {
		set := map[gravlink.Pair]bool{}
		for u, v := range g.Links() {
			set[gravlink.Pair{U: u, V: v}] = true
		}
		return set
	}
	if !slices.Equal(slices.Collect(got.NodeIDs()), slices.Collect(want.NodeIDs())) || !maps.Equal(links(got), links(want)) {
		t.Error("the graph changed on the way")
	}
	for _, length := range []int{0, file.Len() / 2, file.Len() - 1} {
		if _, _, err := readJob(bytes.NewReader(file.Bytes()[:length])); err == nil {
			t.Errorf("a job cut to %d bytes was accepted", length)
		}
	}
}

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
		if last := log.lastLines(); !strings.Contains(last, "Lost executor") || strings.Contains(last, "Frame") || strings.Contains(last, "INFO") {
			t.Errorf("last lines: %q", last)
		}
	}
}
