//go:build unix

package spark

import (
	"errors"
	"os/exec"
	"syscall"
	"time"
)

// runAsGroup runs cmd in a process group of its own, which ends with it. When
// cmd's context ends, Spark first gets time to stop its application.
func runAsGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 20 * time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nobody is left
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil // it succeeded, and only a straggler held its output open
	}
	return err
}
