package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it.
var ballast []byte

// paceCollector has garbage collected when it reaches 32 MiB plus a quarter of the live heap. Go's default
// collects a small run dozens of times, and doubles the memory of a large one, whose arrays are quick to mark.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 128<<20)
		debug.SetGCPercent(25)
	}
}
