package rank

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// countingKernel counts its workers, which give way to others in mid-request.
type countingKernel struct {
	FromSmaller
	running, most atomic.Int64
}

func (c *countingKernel) NewWorker() Worker { return c }

func (c *countingKernel) Score(context.Context, int32, []int32, []float64) error { return nil }

func (c *countingKernel) Suggest(context.Context, int32, int32, *Top) error {
	running := c.running.Add(1)
	defer c.running.Add(-1)
	for most := c.most.Load(); most < running && !c.most.CompareAndSwap(most, running); {
		most = c.most.Load()
	}
	time.Sleep(time.Millisecond)
	return nil
}

func TestABurstOfRequestsHoldsLittleScratchSpace(t *testing.T) {
	g, _ := csr.Build(2)
	net, counter := csr.NewNetwork(g, csr.Nodes{}), &countingKernel{}
	ranker := NewRanker(net, Exact(net, counter))
	var done sync.WaitGroup
	for range 25 * cap(ranker.requests) {
		done.Add(1)
		go func() {
			defer done.Done()
			if _, err := ranker.TopFor(t.Context(), pairs.Of(net), 0, 1); err != nil {
				t.Error(err)
			}
		}()
	}
	done.Wait()
	if most := int(counter.most.Load()); most == 0 || most > cap(ranker.requests) {
		t.Errorf("%d requests ran at once, want 1 to %d", most, cap(ranker.requests))
	}
}
