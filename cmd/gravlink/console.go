package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gravlink/gravlink/internal/diag"
)

// A console is standard error: notices, and a progress bar on a terminal.
// It is safe for concurrent use.
type console struct {
	terminal bool

	mu  sync.Mutex
	w   io.Writer
	bar *progressbar.ProgressBar // the one on screen, if any
}

func newConsole(stderr io.Writer) *console {
	return &console{w: stderr, terminal: isTerminal(stderr) && os.Getenv("TERM") != "dumb"}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// notef prints one line.
func (c *console) notef(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.removeBar()
	fmt.Fprintln(c.w, "gravlink:", diag.Escape(fmt.Sprintf(format, args...)))
}

// progress shows a bar for a step that turns out to be slow, until finish is
// called. Away from a terminal report is nil, which the library takes for
// "no reports".
func (c *console) progress(label string) (report func(done, total int), finish func()) {
	if !c.terminal {
		return nil, func() {}
	}
	const steps, interval = 1000, 250 * time.Millisecond
	var position atomic.Int64
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for {
			select {
			case <-time.After(interval):
				c.drawBar(label, min(position.Load(), steps-1), steps)
			case <-stop:
				return
			}
		}
	})
	report = func(done, total int) { position.Store(int64(steps * float64(done) / float64(max(total, 1)))) }
	return report, sync.OnceFunc(func() {
		close(stop)
		drawing.Wait()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.removeBar()
	})
}

func (c *console) drawBar(label string, position, steps int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar == nil {
		c.bar = progressbar.NewOptions64(steps, progressbar.OptionSetWriter(c.w),
			progressbar.OptionSetDescription(label), progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true))
	}
	_ = c.bar.Set64(position) // a bar that cannot be drawn is no reason to fail
	_ = c.bar.RenderBlank()
}

func (c *console) removeBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// close silences work that an interrupt left running.
func (c *console) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.removeBar()
	c.w = io.Discard
}
