package stored

import (
	"context"
	"errors"
	"testing"

	"github.com/gravlink/gravlink/internal/par"
)

func TestLearningOutlastsCancelledCalls(t *testing.T) {
	starts, finish := 0, make(chan struct{})
	d := Defer(func(ctx context.Context, _ par.Job) (int, error) {
		starts++
		<-finish
		return 7, ctx.Err()
	})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for range 2 {
		if _, err := d.Get(cancelled, par.Job{}); !errors.Is(err, context.Canceled) {
			t.Fatalf("a cancelled call gives %v", err)
		}
	}
	close(finish)
	if got, err := d.Get(t.Context(), par.Job{}); got != 7 || err != nil || starts != 1 {
		t.Errorf("got %d, %v after %d starts", got, err, starts)
	}
}
