//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	twoExecutors = "local-cluster[2,1,1024]"
	awkwardPath  = "a,b #c [d] {e} *f ${g} %41 'h' \"i\""
)

// useRealSpark skips without Spark, keeps it on loopback, and returns the
// temporary folder that the command will use.
func useRealSpark(t *testing.T) (temp string) {
	if os.Getenv("SPARK_HOME") == "" || testing.Short() {
		t.Skip("needs Apache Spark at SPARK_HOME; .ci/spark installs it")
	}
	settings := tempFile(t, "spark-defaults.conf", `
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.ui.enabled false
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1
spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1
`)
	temp = filepath.Join(t.TempDir(), awkwardPath)
	if err := os.Mkdir(temp, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SPARK_CONF_DIR", filepath.Dir(settings))
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")
	t.Setenv("SPARK_LOCAL_HOSTNAME", "localhost")
	t.Setenv("TMPDIR", temp)
	t.Setenv("GRAVLINK", executable(t))
	t.Setenv(asCommand, "1")
	return temp
}

// watchedWorker returns a --spark-binary that records its executor in $NOTES,
// and runs script before the real worker.
func watchedWorker(t *testing.T, script string) (binary string, executors func() []string) {
	notes := t.TempDir()
	t.Setenv("NOTES", notes)
	binary = tempFile(t, "worker",
		"#!/bin/sh\necho $PPID >> \"$NOTES/executors\"\n"+script+"\nexec \"$GRAVLINK\" \"$@\"\n")
	return binary, func() []string {
		text, _ := os.ReadFile(filepath.Join(notes, "executors")) // absent until a worker starts
		return slices.Compact(slices.Sorted(strings.FieldsSeq(string(text))))
	}
}

// killThirdExecutor lets two parts start. The next worker writes a row and then
// kills its own executor, which takes a finished part with it.
const killThirdExecutor = `
if ! mkdir "$NOTES/1" && ! mkdir "$NOTES/2" && mkdir "$NOTES/3"; then
	"$GRAVLINK" "$@" | head -n 1
	ps -ww -o args= -p $PPID | grep -q CoarseGrainedExecutorBackend && kill -9 $PPID
	exit 1
fi 2> /dev/null`

func TestRealSparkMatchesOneProcess(t *testing.T) {
	for _, c := range []struct {
		line string
		kill bool
		site bool // with the settings of a site that prefers Spark Connect and JSON logs
		uri  bool
	}{
		{line: "spurious --method lpca -k 40"},
		{line: "missing --method lpca -k 300", kill: true},
		{line: "missing --method ra --per-node -k 5", kill: true, site: true},
		{line: "missing --method cn --per-node -k 5", kill: true, uri: true},
		{line: "missing --method auto -k 200 --seed 3 --missing-share 0.2", kill: true},
	} {
		t.Run(c.line, func(t *testing.T) {
			temp := useRealSpark(t)
			network, args := awkwardNetwork(300), strings.Fields(c.line)
			folder := filepath.Join(t.TempDir(), awkwardPath+"\t\n")
			script, onSpark := "", []string{"--spark", twoExecutors, "-o", folder}
			if c.uri {
				onSpark[3] = "file:" + folder
			}
			if c.kill {
				script, onSpark = killThirdExecutor, append(onSpark, "--spark-parts", "4")
			}
			if c.site {
				t.Setenv("SPARK_CONNECT_MODE", "1")
				onSpark = append(onSpark, "--spark-conf", "spark.log.structuredLogging.enabled=true")
			}
			binary, executors := watchedWorker(t, script)

			o := succeed(t, network, slices.Concat(args, onSpark, []string{"--spark-binary", binary})...)
			wantSameAsOneProcess(t, folder, network, args, o)
			if len(executors()) < 2 {
				t.Errorf("executors %v, want at least two\n%s", executors(), o.stderr)
			}
			if c.kill {
				wantContains(t, o.stderr, "Lost executor")
			}
			wantEqual(t, "scratch", listing(t, temp), "")
		})
	}
}

func TestRealSparkWritesParquetToAURI(t *testing.T) {
	temp := useRealSpark(t)
	network, args := awkwardNetwork(40), []string{"missing", "--method", "ra", "-k", "1000", "--format"}
	parent := t.TempDir()
	folder := filepath.Join(parent, "out, #1")
	onSpark := slices.Concat(args,
		[]string{"parquet", "--spark", "local[2]", "--spark-parts", "2", "-o", "file:" + folder})
	succeed(t, network, onSpark...)
	invoke(t, network, onSpark...).wantFailure(t, exitFailure, "already exists")
	wantEqual(t, "output", listing(t, folder), "_SUCCESS part-00000.parquet")
	wantEqual(t, "leftovers", listing(t, parent)+listing(t, temp), "out, #1")

	type row struct {
		Source, Target string
		Score          float64
	}
	var got, want struct {
		Schema string
		Rows   []row
	}
	saved := filepath.Join(parent, "saved.json")
	read := exec.Command(filepath.Join(os.Getenv("SPARK_HOME"), "bin", "spark-submit"), "--master", "local[1]",
		"testdata/read_parquet.py", folder, saved)
	if log, err := read.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	lines := strings.TrimSpace(succeed(t, network, append(args, "jsonl")...).stdout)
	if err := json.Unmarshal([]byte("["+strings.ReplaceAll(lines, "\n", ",")+"]"), &want.Rows); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(fileText(t, saved)), &got); err != nil {
		t.Fatal(err)
	}
	want.Schema = "struct<source:string,target:string,score:double>"
	wantEqual(t, "table", fmt.Sprint(got), fmt.Sprint(want))
}

// Executors write Parquet through Spark's writer of text, which must leave every byte alone.
func TestRealSparkReadsAURIAndExecutorsWriteParquet(t *testing.T) {
	temp := useRealSpark(t)
	links, parent := filepath.Join(t.TempDir(), "links, #1"), t.TempDir()
	args := []string{"missing", "--method", "ra", "--per-node", "-k", "4", "--format", "parquet", "--spark-parts", "3"}
	onSpark := append(args, "file:"+links, "--spark", "local[2]", "-o", "file:"+parent+"/got")
	invoke(t, "", onSpark...).wantFailure(t, exitFailure, "links, #1", "does not exist")
	if err := os.Mkdir(links, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(links, "part-00000.csv"), []byte(awkwardNetwork(60_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	wantContains(t, succeed(t, "", onSpark...).stderr, "file:"+links+"/part-00000.csv: line 2")
	wantEqual(t, "leftovers", listing(t, parent)+listing(t, temp), "got")

	useFakeSpark(t, runThreeParts)
	succeed(t, "", append(args, links, "--spark", "fake", "-o", parent+"/want")...)
	wantEqual(t, "files", listing(t, parent+"/got"), listing(t, parent+"/want"))
	for name := range strings.FieldsSeq(listing(t, parent+"/want")) {
		if fileText(t, parent+"/got/"+name) != fileText(t, parent+"/want/"+name) {
			t.Errorf("%s is not what the worker wrote", name)
		}
	}
}

func TestRealSparkReportsAWorkerThatCannotRun(t *testing.T) {
	temp, parent := useRealSpark(t), t.TempDir()
	foreign := tempFile(t, "foreign", "\x7fELF\x00\x00 for some other machine")
	invoke(t, kite, "missing", "--spark", "local[1]", "--spark-binary", foreign, "-o", filepath.Join(parent, "out")).
		wantFailure(t, exitFailure, "failed: a worker exited with status 126", "cannot execute", "GOARCH")
	wantEqual(t, "leftovers", listing(t, parent)+listing(t, temp), "")
}

func TestRealSparkStopsOnASignal(t *testing.T) {
	temp, parent := useRealSpark(t), t.TempDir()
	// The worker holds this pipe open for as long as it lives.
	alive := filepath.Join(t.TempDir(), "alive")
	if err := syscall.Mkfifo(alive, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("ALIVE", alive)
	binary, executors := watchedWorker(t, `exec sleep 600 3> "$ALIVE"`)
	cmd := process(t, "missing", "--spark", twoExecutors, "--spark-parts", "1", "--spark-binary", binary, "-o",
		filepath.Join(parent, "out"))
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	start(t, cmd)
	for lines := bufio.NewScanner(stderr); !strings.Contains(lines.Text(), "Spark application"); {
		if !lines.Scan() {
			t.Fatal("the application did not start")
		}
	}
	worker, err := os.Open(alive) // waits for the worker
	if err != nil {
		t.Fatal(err)
	}
	defer worker.Close()

	stopWith(t, cmd, syscall.SIGTERM)
	_, _ = io.Copy(io.Discard, worker) // waits for its end
	wantEqual(t, "leftovers", listing(t, parent)+listing(t, temp), "")
	for _, pid := range executors() {
		for isRunning(pid) { // the test's time limit catches one that stays
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func isRunning(pid string) bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return err == nil && !strings.Contains(string(state), "Z")
}
