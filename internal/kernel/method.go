package kernel

import "context"

// Method is a way to score pairs, as ranking sees it.
type Method interface {
	// NewWorker returns scratch space for one goroutine.
	NewWorker() Worker
	// Owns reports whether the pair is scored from u rather than from v.
	Owns(u, v int32) bool
}

// Worker scores around one source node at a time.
type Worker interface {
	// Score sets out[i] to the score of u and vs[i]; u owns those pairs.
	Score(ctx context.Context, u int32, vs []int32, out []float64) error
	// Suggest offers top the nodes greater than after that are not linked to u,
	// with the very scores that Score gives. It leaves out scores of 0, and may
	// leave out whatever top would refuse.
	Suggest(ctx context.Context, u, after int32, top *Top) error
}

// Searcher is a Method with a better way to its top list than asking every node.
type Searcher interface {
	TopMissing(ctx context.Context, job Job, k int) ([]Link, error)
}

// Batcher is a Method that shares work between pairs with different sources.
type Batcher interface {
	ScorePairs(ctx context.Context, job Job, pairs []Pair) ([]float64, error)
}

// Certifier is a Method under which a link with the full score is never spurious.
type Certifier interface {
	FullScore() float64
}

// FromHeavier gives each pair to its end of higher degree, which marks its
// neighbours once while the other ends scan their shorter lists.
type FromHeavier struct{ *Graph }

// Owns implements Method.
func (f FromHeavier) Owns(u, v int32) bool { return f.Heavier(u, v) }

// FromSmaller gives each pair to its smaller node.
type FromSmaller struct{}

// Owns implements Method.
func (FromSmaller) Owns(u, v int32) bool { return u < v }

// Resize returns s with length n, reusing its storage but not its contents.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}
