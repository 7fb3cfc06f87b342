//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
}

// stopWith signals cmd, and checks that it dies of that signal.
func stopWith(t *testing.T, cmd *exec.Cmd, s syscall.Signal) {
	t.Helper()
	if err := cmd.Process.Signal(s); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // the state says more
	wantEqual(t, "cause of death", cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(), s)
}

func TestSignalLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	cmd := process(t, "missing", "-", "-o", filepath.Join(folder, "new.csv"))
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	start(t, cmd)
	// More than a pipe holds, so this returns only when the command is reading.
	if _, err := io.WriteString(stdin, strings.Repeat("1 2\n", 1<<18)); err != nil {
		t.Fatal(err)
	}
	wantContains(t, listing(t, folder), ".gravlink-")
	stopWith(t, cmd, syscall.SIGTERM)
	wantEqual(t, "folder", listing(t, folder), "")
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	network := awkwardNetwork(5000)
	cmd := process(t, "missing", "--per-node", "--method", "ra")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(network), writer, &stderr
	start(t, cmd)
	writer.Close()
	header, _ := bufio.NewReader(reader).ReadString('\n')
	reader.Close()
	wantEqual(t, "header", header, "source,target,score\n")
	wantEqual(t, "exit", cmd.Wait(), nil)
	wantEqual(t, "stderr", stderr.String(), succeed(t, network, "info").stderr)
}
