package graphio

import "math"

const (
	maxLineBytes    = 16 << 20 // also for a row over several lines, and a GML or XML token
	maxRowLines     = 1000
	maxColumns      = 1 << 16
	maxNesting      = 200
	maxDOTBytes     = 32 << 20 // gonum's parser holds the whole file
	maxDOTTokens    = 5_000_000
	maxDOTLinks     = 10_000_000
	maxWaitingBytes = 256 << 20 // of rows whose dates could be either way round

	// Unpacking may take this many bytes, and so many more for each packed one.
	freeUnpackedBytes = 256 << 20
	maxExpansion      = 2000

	maxNodes = math.MaxInt32 - 1

	// A declared node costs memory but no text, so their number is tied to the
	// number of entries that the file really has.
	freeDeclaredNodes     = 2_000_000
	declaredNodesPerEntry = 64
)

func checkDeclaredNodes(line int, nodes, entries int64) error {
	if nodes > maxNodes {
		return errorAt(line, "%d nodes are declared; the limit is %d", nodes, maxNodes)
	}
	if limit := freeDeclaredNodes + declaredNodesPerEntry*min(entries, maxNodes); nodes > limit {
		return errorAt(line, "%d nodes are declared; the limit for a file with %d entries is %d", nodes, entries, limit)
	}
	return nil
}
