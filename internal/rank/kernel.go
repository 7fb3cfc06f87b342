package rank

import (
	"context"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Kernel is an exact way to score pairs, around one source node at a time.
type Kernel interface {
	// NewWorker returns scratch space for one goroutine.
	NewWorker() Worker
	// Owns reports whether the pair is scored from u rather than from v.
	Owns(u, v int32) bool
}

// Worker is a Kernel with scratch space.
type Worker interface {
	// Score sets out[i] to the score of u and vs[i]; u owns those pairs.
	Score(ctx context.Context, u int32, vs []int32, out []float64) error
	// Suggest offers top the nodes greater than after that are not linked to u,
	// with the very scores that Score gives. It leaves out scores of 0, and may
	// leave out whatever top would refuse.
	Suggest(ctx context.Context, u, after int32, top *Top) error
}

// Pruner is a Kernel with a better way to its top list than asking every node.
type Pruner interface {
	// Prune offers best whatever Suggest would from the nodes of the job's shard.
	// It may instead return errors.ErrUnsupported at once, if that is no better on this graph.
	Prune(ctx context.Context, job par.Job, best *SharedTop) error
}

// Oriented is a Kernel that knows direction and sides, where any other sees only
// the skeleton and scores both orders of a pair alike. In an ordered space its
// Worker gets each pair from its source, and asks the space what is linked.
type Oriented interface{ Oriented() }

// Reversible is a Worker of an Oriented kernel that needs another for the list of a target.
type Reversible interface {
	// Reversed returns the Worker that takes each pair from its target.
	Reversed() Worker
}

// Certifier is a Kernel under which a link with the full score is never spurious.
type Certifier interface {
	FullScore() float64
}

// FromHeavier gives each pair to its end of higher degree, which marks its
// neighbours once while the other ends scan their shorter lists.
type FromHeavier struct{ *csr.Graph }

// Owns implements Kernel.
func (f FromHeavier) Owns(u, v int32) bool { return f.Heavier(u, v) }

// FromSmaller gives each pair to its smaller node.
type FromSmaller struct{}

// Owns implements Kernel.
func (FromSmaller) Owns(u, v int32) bool { return u < v }
