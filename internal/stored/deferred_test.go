package stored

import (
	"context"
	"errors"
	"testing"

	"github.com/gravlink/gravlink/internal/par"
)

func TestLearningOutlastsCancelledCalls(t *testing.T) {
	started, finish := make(chan struct{}), make(chan struct{})
	d := Defer(func(ctx context.Context, _ par.Job) (int, error) {
		close(started) // which a second start could not do
		<-finish
		return 7, ctx.Err()
	})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := d.Get(cancelled, par.Job{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled call gives %v", err)
	}
	<-started
	close(finish)
	if got, err := d.Get(t.Context(), par.Job{}); got != 7 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
