package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestEmbeddedNetworkStandsInForEmptyInput(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	pipe, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	writer.Close()
	for _, stdin := range []io.Reader{null, pipe} {
		var stdout, stderr strings.Builder
		wantEqual(t, "status", run(t.Context(), []string{"info"}, stdin, &stdout, &stderr), exitSuccess)
		wantContains(t, stdout.String(), "\n77,254,")
		wantContains(t, stderr.String(), "embedded Les Misérables")
	}
}

func TestRedirectedEmptyFileIsAnError(t *testing.T) {
	empty, err := os.Open(tempFile(t, "empty.csv", ""))
	if err != nil {
		t.Fatal(err)
	}
	defer empty.Close()
	wantEqual(t, "status", run(t.Context(), []string{"info"}, empty, io.Discard, io.Discard), exitFailure)
}

// A writerFunc lets a test act on what the command prints.
type writerFunc func(text string)

func (f writerFunc) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}

func TestSlowPipeIsWaitedFor(t *testing.T) {
	t.Parallel()
	stdin, producer := io.Pipe()
	stderr := writerFunc(func(text string) {
		if strings.Contains(text, "waiting for a network") {
			go func() {
				_, err := io.WriteString(producer, kite)
				producer.CloseWithError(err)
			}()
		}
	})
	var stdout strings.Builder
	wantEqual(t, "status", run(t.Context(), []string{"info"}, stdin, &stdout, stderr), exitSuccess)
	wantContains(t, stdout.String(), "\n5,5,")
}

func TestFormats(t *testing.T) {
	for format, want := range map[string]string{
		"csv":   "source,target,score\na,c,2\n",
		"tsv":   "source\ttarget\tscore\na\tc\t2\n",
		"jsonl": `{"source":"a","target":"c","score":2}` + "\n",
		"table": "source  target  score\na       c           2\n",
	} {
		wantEqual(t, format, succeed(t, kite, "missing", "-k1", "--method=cn", "--format", format, "-o", "-").stdout,
			want)
		if format != "table" {
			path := tempFile(t, "old."+format, "old")
			wantEqual(t, "stdout", succeed(t, kite, "missing", "-k1", "--method=cn", "-o", path).stdout, "")
			wantEqual(t, "file named "+format, fileText(t, path), want)
		}
	}
}

func TestFailureLeavesOutputAlone(t *testing.T) {
	path := tempFile(t, "old.tsv", "old")
	invoke(t, kite, "missing", "--node", "nobody", "-o", path).wantFailure(t, exitFailure, "nobody")
	invoke(t, awkwardNetwork(40), "communities", "-o", path).wantFailure(t, exitFailure, "TSV cannot hold")
	wantEqual(t, "file", fileText(t, path), "old")
	wantEqual(t, "folder", listing(t, filepath.Dir(path)), "old.tsv")

	o := invoke(t, kite, "missing", "-o", filepath.Join(t.TempDir(), "absent", "new.csv"))
	o.wantFailure(t, exitFailure, "new.csv")
	wantEqual(t, "lines before the work", strings.Count(o.stderr, "\n"), 1)
}

func TestOutputNeverReplacesAnInput(t *testing.T) {
	path := tempFile(t, "links.csv", kite)
	invoke(t, "", "missing", path, "-o", path).wantFailure(t, exitMisuse, "would replace the input")
	invoke(t, kite, "score", "-", path, "-o", path).wantFailure(t, exitMisuse, "would replace the input")
	redirected, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer redirected.Close()
	wantEqual(t, "status", run(t.Context(), []string{"info", "-o", path}, redirected, io.Discard, io.Discard),
		exitMisuse)
	wantEqual(t, "file", fileText(t, path), kite)
}

func TestInterruptWhileReadingLeavesNoFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, producer := io.Pipe()
	defer producer.Close()
	go func() {
		defer cancel()
		_, _ = io.WriteString(producer, kite) // returns once the command is reading
	}()
	folder := t.TempDir()
	status := run(ctx, []string{"missing", "-", "-o", filepath.Join(folder, "new.csv")}, stdin, io.Discard, io.Discard)
	wantEqual(t, "status", status, exitInterrupted)
	wantEqual(t, "folder", listing(t, folder), "")
}

func TestWorkersBoundTheWholeProcess(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var cores int
	stderr := writerFunc(func(string) { cores = runtime.GOMAXPROCS(0) })
	run(t.Context(), []string{"info", "--workers", "2"}, strings.NewReader(kite), io.Discard, stderr)
	wantEqual(t, "cores while loading", cores, 2)
}

func TestProgressBarMakesWayForNotices(t *testing.T) {
	var screen strings.Builder
	c := &console{w: &screen, terminal: true}
	c.drawBar("ranking", 250, 1000)
	c.notef("a notice")
	wantContains(t, screen.String(), "ranking", "25%", " \rgravlink: a notice\n")

	if report, _ := newConsole(&screen).progress("ranking"); report != nil {
		t.Error("progress is reported away from a terminal")
	}
}
