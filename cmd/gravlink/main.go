// Command gravlink finds the missing and the spurious links of a network.
//
// Run "gravlink help" for its commands, or read docs/command.md.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	paceCollector()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// With a listener, a closed pipe is an error to handle and not a sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals, caught := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		caught <- <-signals
		cancel()
		// A later signal kills at once. The pause is for timeout(1), which sends two together.
		time.Sleep(time.Second)
		signal.Stop(signals)
	}()

	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if status == exitInterrupted {
		dieOf(<-caught)
	}
	os.Exit(status)
}

// dieOf ends the process by a signal where it can, which is how a shell knows
// to stop the script or loop around it.
func dieOf(s os.Signal) {
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
}
