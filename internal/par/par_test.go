package par

import (
	"errors"
	"runtime"
	"testing"
)

func TestPanicReachesTheCaller(t *testing.T) {
	boom := errors.New("boom")
	for name, job := range map[string]Job{
		"one worker": {Workers: 1},
		"body":       {Workers: 4},
		"progress":   {Workers: 4, Progress: func(_, _ int) { panic(boom) }},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != boom {
					t.Errorf("recovered %v, want %v", got, boom)
				}
			}()
			_ = job.Each(t.Context(), 100, 1, func(_, lo, _ int) error {
				if lo == 50 && job.Progress == nil {
					panic(boom)
				}
				return nil
			})
		})
	}
}

func TestAWorkerThatExitsLeavesNoPartialResult(t *testing.T) {
	returned := make(chan bool)
	go func() {
		defer close(returned)
		Job{Workers: 2}.Spread(10, 1, func(_, _ int) { runtime.Goexit() })
		returned <- true
	}()
	if <-returned {
		t.Error("Spread returned as if its work were done")
	}
}

func TestPoolKeepsOneValueForEachCore(t *testing.T) {
	var pool Pool[int]
	for i := range 1000 {
		pool.Put(i)
	}
	if cores := runtime.GOMAXPROCS(0); len(pool.idle) != cores {
		t.Errorf("%d idle values on %d cores", len(pool.idle), cores)
	}
}
