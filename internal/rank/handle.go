package rank

import (
	"fmt"

	"github.com/gravlink/gravlink/internal/csr"
)

// Handle is embedded in a built-in Scorer to connect it to its Ranker.
type Handle struct {
	owner  any
	ranker *Ranker
}

// NewHandle returns the handle for owner, a pointer to the embedding Scorer.
func NewHandle(owner any, ranker *Ranker) Handle { return Handle{owner, ranker} }

func (h *Handle) handleOfBuiltIn() *Handle { return h }

// HasHandle is a type that embeds one.
type HasHandle interface{ handleOfBuiltIn() *Handle }

// Of returns the Ranker of a built-in Scorer, or nil. A user's type that embeds
// one inherits its Handle but may override Score, so it gets nil too.
func Of(scorer any) *Ranker {
	if s, ok := scorer.(HasHandle); ok && s.handleOfBuiltIn().owner == scorer {
		return s.handleOfBuiltIn().ranker
	}
	return nil
}

// Within returns the Ranker of a built-in Scorer, or of a copy of one.
func Within(s HasHandle) *Ranker { return s.handleOfBuiltIn().ranker }

// Score implements the Score method of a built-in Scorer.
func Score(h *Handle, u, v int64) (float64, error) {
	if h.ranker == nil {
		return 0, fmt.Errorf("%w: the Scorer is a zero value", csr.ErrArgument)
	}
	return h.ranker.Score(u, v)
}
