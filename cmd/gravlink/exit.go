package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

const (
	exitSuccess     = 0
	exitFailure     = 1
	exitMisuse      = 2
	exitInterrupted = 130
)

// A misuseError is a fault in the command line, whatever the files hold.
type misuseError struct{ error }

// misuse marks err, unless it is nil, as a fault in the command line.
func misuse(err error) error {
	if err == nil {
		return nil
	}
	return misuseError{err}
}

func misusef(format string, args ...any) error { return misuse(fmt.Errorf(format, args...)) }

// exitStatus reports how cmd ended.
func (a *app) exitStatus(ctx context.Context, cmd *cobra.Command, err error) int {
	switch {
	case err == nil || isClosedPipe(err):
		return exitSuccess
	case ctx.Err() != nil:
		a.console.notef("interrupted")
		return exitInterrupted
	case !a.started: // cobra spreads its suggestions over several lines
		err = misusef("%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	a.console.notef("error: %v", err)
	if errors.As(err, new(misuseError)) {
		a.console.notef("see '%s --help'", cmd.CommandPath())
		return exitMisuse
	}
	return exitFailure
}

func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}

// arguments accepts from least to most positional arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > most {
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		} else if len(args) < least {
			return fmt.Errorf("too few arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// interruptibly returns work's error, or returns as soon as ctx ends. Work that
// is blocked on a read or cannot be cancelled is then left to end with the process.
func interruptibly(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		if err != nil {
			return err
		}
	case <-ctx.Done():
	}
	return ctx.Err()
}
