//go:build unix

package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	parquetgo "github.com/parquet-go/parquet-go"
)

// useFakeSpark installs a spark-submit that runs script in the driver's scratch
// folder, and returns the temporary folder that holds that one.
func useFakeSpark(t *testing.T, script string) (temp string) {
	home, temp := t.TempDir(), t.TempDir()
	if err := os.Mkdir(filepath.Join(home, "bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"java", "spark-submit"} {
		text := "#!/bin/sh\ncd \"$TMPDIR\"/gravlink-spark-* || exit\n" + script
		if err := os.WriteFile(filepath.Join(home, "bin", name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("SPARK_HOME", home)
	t.Setenv("JAVA_HOME", home)
	t.Setenv("TMPDIR", temp)
	t.Setenv(asCommand, "1")
	return temp
}

// runThreeParts does what the driver does, without a cluster.
const runThreeParts = `mkdir chunks
separator=$(sed 's/.*"Separator":\([0-9]*\).*/\1/' request.json)
for part in 0 1 2; do echo "$part 3 1 $separator" | ./gravlink-worker spark-worker; done | awk '
	$2 >= 0 { print $3 > ("chunks/" $1 "-" $2) }
	$2 < 0 { printf "%s{\"Chunks\": %d, \"Data\": \"%s\"}", ($1 ? "," : "["), -1 - $2, $3 }
	END { print "]" }' > parts
`

// wantSameAsOneProcess compares a folder of parts with what args print.
func wantSameAsOneProcess(t *testing.T, folder, network string, args []string, onSpark outcome) {
	t.Helper()
	want := succeed(t, network, args...)
	header := want.stdout[:strings.Index(want.stdout, "\n")+1]
	wantContains(t, onSpark.stderr, strings.Split(want.stderr, "\n")...)
	names := strings.Fields(listing(t, folder))
	wantEqual(t, "marker", names[0], "_SUCCESS")
	got := header
	for _, name := range names[1:] {
		rows, ok := strings.CutPrefix(fileText(t, filepath.Join(folder, name)), header)
		if got += rows; !ok || filepath.Ext(name) != ".csv" {
			t.Errorf("%s is not CSV with a header", name)
		}
	}
	if slices.Contains(args, "--per-node") { // the parts interleave
		sorted := func(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }
		got, want.stdout = sorted(got), sorted(want.stdout)
	}
	if got != want.stdout || got == header {
		t.Errorf("%q: Spark's %d bytes are not the %d of one process", args, len(got), len(want.stdout))
	}
}

func TestSparkWritesParquetAsOneProcessDoes(t *testing.T) {
	useFakeSpark(t, runThreeParts)
	network, folder := awkwardNetwork(60), filepath.Join(t.TempDir(), "top")
	args := []string{"missing", "--method", "ra", "--format", "parquet"}
	succeed(t, network, append(args, "--spark", "fake", "-o", folder)...)
	wantEqual(t, "files", listing(t, folder), "_SUCCESS part-00000.parquet")
	wantEqual(t, "bytes", fileText(t, filepath.Join(folder, "part-00000.parquet")), succeed(t, network, args...).stdout)
}

func TestSparkKeepsANodesRowsInOneFile(t *testing.T) {
	useFakeSpark(t, runThreeParts)
	folder := filepath.Join(t.TempDir(), "lists")
	succeed(t, awkwardNetwork(60), "missing", "--method", "ra", "--per-node", "--format", "parquet", "--spark", "fake",
		"-o", folder)
	fileOf := map[string]string{}
	for _, file := range strings.Fields(listing(t, folder))[1:] {
		rows, err := parquetgo.ReadFile[struct {
			Source string `parquet:"source"`
		}](filepath.Join(folder, file))
		if err != nil || len(rows) == 0 {
			t.Fatalf("%s: %d rows, %v", file, len(rows), err)
		}
		for _, row := range rows {
			wantEqual(t, "the file of "+row.Source, cmp.Or(fileOf[row.Source], file), file)
			fileOf[row.Source] = file
		}
	}
	wantEqual(t, "nodes", len(fileOf), 60)
}

func TestSparkFailureLeavesNothing(t *testing.T) {
	for script, cause := range map[string]string{
		"echo 'java.lang.UnsupportedClassVersionError: Main'; exit 1": "install Java",
		`echo 'Cannot run program "python3"' >&2; exit 1`:             "install Python",
		"echo 'disk on fire' > cause; exit 1":                         "failed: disk on fire",
		`printf '<%s>' "$@"; exit 1`:                                  "<--conf><a=b,c #d ${e}>",
		"exit 0":                                                      "without a result",
		runThreeParts + "rm chunks/2-0":                               "part 2 came back incomplete",
	} {
		temp, parent := useFakeSpark(t, script), t.TempDir()
		invoke(t, kite, "missing", "--per-node", "--method", "cn", "--spark", "fake", "--spark-conf", "a=b,c #d ${e}",
			"-o", filepath.Join(parent, "out")).
			wantFailure(t, exitFailure, cause)
		wantEqual(t, "leftovers", listing(t, parent)+listing(t, temp), "")
	}
}

func TestSparkRunsInClassicModeWhateverTheEnvironment(t *testing.T) {
	useFakeSpark(t, `echo "$SPARK_API_MODE/$SPARK_REMOTE/ $*" > cause; exit 1`)
	t.Setenv("SPARK_CONNECT_MODE", "1")
	t.Setenv("SPARK_API_MODE", "connect")
	t.Setenv("SPARK_REMOTE", "local")
	invoke(t, kite, "missing", "--spark", "fake", "-o", filepath.Join(t.TempDir(), "out")).
		wantFailure(t, exitFailure, "classic// ", "--conf spark.api.mode=classic")
}

func TestSparkNamesTheSettingThatChosePython(t *testing.T) {
	useFakeSpark(t, `echo 'Cannot run program "python9"'; exit 1`)
	args := []string{"missing", "--spark", "fake", "-o", filepath.Join(t.TempDir(), "out")}
	for _, variable := range []string{"PYSPARK_PYTHON", "PYSPARK_DRIVER_PYTHON"} { // each outranks those before it
		t.Setenv("PYSPARK_DRIVER_PYTHON", "")
		t.Setenv(variable, "python9")
		invoke(t, kite, args...).wantFailure(t, exitFailure, "point "+variable+" at it")
	}
	invoke(t, kite, append(args, "--spark-conf", "spark.pyspark.python=python9")...).
		wantFailure(t, exitFailure, "point spark.pyspark.python at it")
}

func TestSparkNeverOverwrites(t *testing.T) {
	useFakeSpark(t, runThreeParts+`mkdir "$LATECOMER"`)
	folder := filepath.Join(t.TempDir(), "out")
	t.Setenv("LATECOMER", folder)
	for _, cause := range []string{"file exists", "already exists"} { // made during the job, then there before it
		invoke(t, kite, "missing", "--method", "cn", "--spark", "fake", "-o", folder).wantFailure(t, exitFailure, cause)
		wantEqual(t, "folders", listing(t, filepath.Dir(folder))+listing(t, folder), "out")
	}
}

func TestSparkSaysWhatToInstall(t *testing.T) {
	useFakeSpark(t, "")
	for _, c := range [][3]string{
		{"JAVA_HOME", t.TempDir(), "install Java"},
		{"SPARK_HOME", t.TempDir(), "install Apache Spark"},
		{"SPARK_HOME", "", "SPARK_HOME is not set"},
	} {
		t.Setenv(c[0], c[1])
		invoke(t, kite, "missing", "--spark", "local", "-o", filepath.Join(t.TempDir(), "out")).wantFailure(t,
			exitFailure, c[2])
	}
}

func TestAURIWithoutSparkSaysWhatItNeeds(t *testing.T) {
	invoke(t, "", "missing", "file:"+tempFile(t, "links.csv", kite)).wantFailure(t, exitFailure, "only --spark reads")
}

func TestSparkListsNextEventsAsOneProcessDoes(t *testing.T) {
	useFakeSpark(t, runThreeParts)
	for _, line := range []string{"next --time date -k 50", "next --time date --per-node --inward -k 3"} {
		args, folder := strings.Fields(line), filepath.Join(t.TempDir(), "out")
		o := succeed(t, shopLog(), append(slices.Clip(args), "--spark", "local", "-o", folder, "--spark-binary",
			executable(t))...)
		wantSameAsOneProcess(t, folder, shopLog(), args, o)
	}
}

func TestSparkListsFactsAsOneProcessDoes(t *testing.T) {
	useFakeSpark(t, runThreeParts)
	model := filepath.Join(t.TempDir(), "facts.model")
	succeed(t, peopleFacts(), "fit", "-o", model)
	for _, line := range []string{"missing -k 30", "spurious -k 30", "missing --per-node -k 2"} {
		args, folder := append(strings.Fields(line), "--model", model), filepath.Join(t.TempDir(), "out")
		o := succeed(t, "", append(slices.Clip(args), "--spark", "local", "-o", folder, "--spark-binary",
			executable(t))...)
		wantSameAsOneProcess(t, folder, "", args, o)
	}
}
