package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector has garbage collected when it reaches 32 MiB plus a quarter of the live heap, or 512 MiB. Go's
// default collects a small run dozens of times, and doubles the memory of a large one, whose arrays are quick to mark.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), 4<<20) // the collector's own minimum
	debug.SetGCPercent(int(1 + 100*min(32<<20+live/4, 512<<20)/live))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
