package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/internal/samples"
)

// asCommand makes the test binary act as gravlink, for tests that need a process.
const asCommand = "GRAVLINK_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func executable(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func process(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(executable(t), args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

type outcome struct {
	status         int
	stdout, stderr string
}

// invoke runs the command in this process.
func invoke(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	o := invoke(t, stdin, args...)
	if o.status != exitSuccess {
		t.Fatalf("%q: status %d\n%s", args, o.status, o.stderr)
	}
	return o
}

func onKarate(t *testing.T, args ...string) outcome {
	t.Helper()
	return succeed(t, samples.Karate, args...)
}

// wantFailure checks for a status, a cause, and no result.
func (o outcome) wantFailure(t *testing.T, status int, cause ...string) {
	t.Helper()
	if o.status != status || o.stdout != "" {
		t.Errorf("status %d, want %d; stdout %q; stderr %q", o.status, status, o.stdout, o.stderr)
	}
	wantContains(t, o.stderr, cause...)
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// dataRows parses CSV and checks its header.
func dataRows(t *testing.T, text, header string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 || strings.Join(rows[0], ",") != header {
		t.Fatalf("want CSV under %s, got %q (%v)", header, text, err)
	}
	return rows[1:]
}

func linkRows(t *testing.T, text string) [][]string {
	t.Helper()
	return dataRows(t, text, "source,target,score")
}

func parseFloat(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// tempFile writes text to a file in a folder of its own.
func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// listing returns the names in a folder, hidden ones included.
func listing(t *testing.T, folder string) string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

var awkwardNames = []string{
	"=1+1", "'=2", "O'Hara", `say "hi"`, "a,b", "tab\there", "two\nlines", "${spark.master}",
	"$(touch x)", `back\slash`, `\N`, "#tag", "007", "Zoë", "\x1b[2Jclear",
}

// awkwardNetwork returns a clustered network as CSV, with an isolated node and
// names that tempt a program to read them as something else.
func awkwardNetwork(nodes int) string {
	name := func(i int) string {
		if i < len(awkwardNames) {
			return awkwardNames[i]
		}
		return fmt.Sprint("n", i)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	rows := csv.NewWriter(&text)
	records := [][]string{{"source", "target"}, {"alone", ""}}
	for u := range nodes {
		for range 3 {
			records = append(records, []string{name(u), name((u + 1 + random.IntN(8)) % nodes)})
		}
	}
	_ = rows.WriteAll(records) // a Builder cannot fail
	return text.String()
}
