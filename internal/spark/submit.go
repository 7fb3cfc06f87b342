package spark

import (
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
	installSpark  = "install Apache Spark 4 (for example with: pip install pyspark) and set SPARK_HOME to the folder that holds bin/spark-submit"
	installJava   = "install Java 17 or 21 (on Debian: apt-get install default-jre-headless), and put it on PATH or set JAVA_HOME"
	installPython = "install Python 3.10 or later on this machine, and put python3 on PATH or set PYSPARK_PYTHON"
	buildWorker   = "the executors cannot run this binary; build gravlink for them with CGO_ENABLED=0, GOOS and GOARCH, and name it with --spark-binary"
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
	folder := os.Getenv("SPARK_CONF_DIR")
	if folder == "" {
		folder = filepath.Join(home, "conf")
	}
	_, err := os.Stat(filepath.Join(folder, "spark-env.sh"))
	return err == nil
}

// A driverJob is what driver.py is asked to do.
type driverJob struct {
	Step    string `json:"step"`
	Parts   int    `json:"parts"`
	URI     string `json:"uri"`
	Parquet bool   `json:"parquet"`
	Owner   int    `json:"owner"` // the driver stops if this process is killed
}

// submit runs the driver to its end. Overrides win over the user's settings.
func (s *Session) submit(ctx context.Context, master string, job driverJob, overrides ...string) error {
	job.Owner = os.Getpid()
	// A file keeps the job away from Spark's handling of commas, globs and ${variables}.
	request, err := json.Marshal(job)
	if err == nil {
		err = os.WriteFile(s.path(requestFile), request, 0o600)
	}
	if err != nil {
		return err
	}
	const logLevel = "spark.log.level="
	args := []string{"--master", master, "--deploy-mode", "client"}
	for _, setting := range slices.Concat([]string{"spark.app.name=gravlink", logLevel + "WARN"}, s.Settings, overrides) {
		args = append(args, "--conf", setting)
	}
	script := url.URL{Scheme: "file", Path: s.path(driverFile)}
	cmd := exec.CommandContext(ctx, s.submitProgram, append(args, script.String())...)
	log := &driverLog{notice: s.Notice, verbose: slices.ContainsFunc(s.Settings, func(setting string) bool {
		return strings.HasPrefix(setting, logLevel)
	})}
	cmd.Stdout, cmd.Stderr = log, log

	if err = runAsGroup(cmd); err == nil {
		return nil
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	cause, _ := os.ReadFile(s.path(causeFile)) // absent if the driver never ran, or was killed
	if len(cause) == 0 {
		cause = fmt.Appendf(nil, "spark-submit: %v: %s", err, log.lastLines())
	}
	return fmt.Errorf("the Spark job failed: %s", withAdvice(string(cause)))
}

// withAdvice puts a cause on one line, and adds the cure if it is a known one.
func withAdvice(cause string) string {
	cause = strings.Join(strings.Fields(cause), " ")
	for _, known := range [...]struct{ symptom, advice string }{
		{"JAVA_HOME is not set", installJava},
		{"UnsupportedClassVersionError", installJava},
		{`Cannot run program "/bin/bash"`, "the executors need /bin/bash"},
		{"Cannot run program", installPython},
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
