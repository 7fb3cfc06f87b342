package spark

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	installSpark = "install Apache Spark 4 (for example with: pip install pyspark) " +
		"and set SPARK_HOME to the folder that holds bin/spark-submit"
	installJava = "install Java 17 or 21 (on Debian: apt-get install default-jre-headless), " +
		"and put it on PATH or set JAVA_HOME"
	buildWorker = "the executors cannot run this binary; build gravlink for them with CGO_ENABLED=0, " +
		"GOOS and GOARCH, and name it with --spark-binary"
)

// findSpark returns the path of spark-submit.
func findSpark() (string, error) {
	if runtime.GOOS == "windows" {
		return "", errors.New("--spark needs Linux or macOS; on Windows, run it under WSL")
	}
	home := os.Getenv("SPARK_HOME")
	if home == "" {
		return "", errors.New("SPARK_HOME is not set; " + installSpark)
	}
	program, err := exec.LookPath(filepath.Join(home, "bin", "spark-submit"))
	if err != nil {
		return "", fmt.Errorf("cannot find Spark in %s; %s", home, installSpark)
	}
	java := "java"
	if javaHome := os.Getenv("JAVA_HOME"); javaHome != "" {
		java = filepath.Join(javaHome, "bin", "java")
	}
	if _, err := exec.LookPath(java); err != nil && !hasOwnEnvironment(home) {
		return "", fmt.Errorf("cannot find %s, which Spark needs; %s", java, installJava)
	}
	return program, nil
}

// hasOwnEnvironment reports whether Spark has a script that may set JAVA_HOME.
func hasOwnEnvironment(home string) bool {
	folder := cmp.Or(os.Getenv("SPARK_CONF_DIR"), filepath.Join(home, "conf"))
	_, err := os.Stat(filepath.Join(folder, "spark-env.sh"))
	return err == nil
}

// A driverJob is what driver.py is asked to do.
type driverJob struct {
	Step  string
	URI   string // of the output, if it has one
	Owner int    // the driver stops if this process is killed

	Input, Copy string // for fetch

	Parts     int // for rank, as are the next
	Separator byte
	Ending    string // set if executors write the files
}

// fixedSettings are those that the driver cannot do without. It calls into the
// JVM, which Spark Connect hides; and under Hive's catalog, TRANSFORM would use
// another row format and need a metastore.
func fixedSettings(master string) []string {
	return []string{"spark.master=" + master, "spark.submit.deployMode=client", "spark.api.mode=classic",
		"spark.sql.catalogImplementation=in-memory"}
}

// Overrides reports whether a job would replace this setting by its own.
func (c Config) Overrides(key, value string) bool {
	return key == "spark.remote" || slices.ContainsFunc(fixedSettings(c.Master), func(fixed string) bool {
		return strings.HasPrefix(fixed, key+"=") && fixed != key+"="+value
	})
}

// classicEnvironment is this process's, without what would select Spark Connect.
func classicEnvironment() []string {
	return append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "SPARK_REMOTE=") || strings.HasPrefix(variable, "SPARK_CONNECT_MODE")
	}), "SPARK_API_MODE=classic")
}

// submitLocally is for a step that needs this machine's files, which the cluster's executors may not see.
func (s *Session) submitLocally(ctx context.Context, job driverJob) error {
	return s.submit(ctx, "local[1]", job, "spark.task.cpus=1")
}

// submit runs the driver to its end. Overrides win over the user's settings.
func (s *Session) submit(ctx context.Context, master string, job driverJob, overrides ...string) error {
	job.URI, job.Owner = s.outputURI(), os.Getpid()
	// A file keeps the job away from Spark's handling of commas, globs and ${variables}.
	request, err := json.Marshal(job)
	if err == nil {
		err = os.WriteFile(s.path(requestFile), request, 0o600)
	}
	if err != nil {
		return err
	}
	args := []string{"--master", master, "--deploy-mode", "client"}
	defaults := []string{"spark.app.name=gravlink", "spark.log.level=WARN"}
	for _, setting := range slices.Concat(defaults, s.Settings, fixedSettings(master), overrides) {
		args = append(args, "--conf", setting)
	}
	script := url.URL{Scheme: "file", Path: s.path(driverFile)}
	cmd := exec.CommandContext(ctx, s.submitProgram, append(args, script.String())...)
	log := &driverLog{notice: s.Notice, verbose: s.sets("spark.log.level")}
	cmd.Stdout, cmd.Stderr, cmd.Env = log, log, classicEnvironment()

	if err = runAsGroup(cmd); err == nil {
		return nil
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	cause, _ := os.ReadFile(s.path(causeFile)) // absent if the driver never ran, or was killed
	if len(cause) == 0 {
		cause = fmt.Appendf(nil, "spark-submit: %v: %s", err, log.lastLines())
	}
	return fmt.Errorf("the Spark job failed: %s", s.withAdvice(string(cause)))
}

// withAdvice puts a cause on one line, and adds the cure if it is a known one.
func (c Config) withAdvice(cause string) string {
	cause = strings.Join(strings.Fields(cause), " ")
	for _, known := range [...]struct{ symptom, advice string }{
		{"JAVA_HOME is not set", installJava},
		{"UnsupportedClassVersionError", installJava},
		{`Cannot run program "/bin/bash"`, "the executors need /bin/bash"},
		{"Cannot run program", c.installPython()},
		{"Exec format error", buildWorker},
		{"cannot execute", buildWorker},
		{"GLIBC_", buildWorker},
	} {
		if strings.Contains(cause, known.symptom) {
			return cause + "; " + known.advice
		}
	}
	return cause
}

// installPython names the setting that chose the driver's Python, in Spark's order of precedence.
func (c Config) installPython() string {
	const install = "install Python 3.10 or later on this machine, and "
	names := []string{"spark.pyspark.driver.python", "spark.pyspark.python", "PYSPARK_DRIVER_PYTHON", "PYSPARK_PYTHON"}
	for _, name := range names {
		if c.sets(name) || os.Getenv(name) != "" {
			return install + "point " + name + " at it"
		}
	}
	return install + "put python3 on PATH or set PYSPARK_PYTHON"
}

func (c Config) sets(key string) bool {
	return slices.ContainsFunc(c.Settings, func(setting string) bool { return strings.HasPrefix(setting, key+"=") })
}
