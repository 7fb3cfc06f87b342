package rank

import (
	"context"
	"fmt"
	"reflect"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Handle is embedded in a built-in Scorer to connect it to its Ranker.
type Handle struct {
	owner  any
	ranker *Ranker
}

// NewHandle returns the handle for owner, a pointer to the embedding Scorer.
func NewHandle(owner any, ranker *Ranker) Handle { return Handle{owner, ranker} }

// Of returns the Ranker of a built-in Scorer, or nil. Its own is false for a
// user's type that embeds one, which may override Score.
func Of(scorer any) (ranker *Ranker, own bool) {
	h := embedded(reflect.ValueOf(scorer), 0)
	if h == nil {
		return nil, false
	}
	return h.ranker, h.owner == scorer
}

// embedded looks through embedded fields, since a field of an interface type
// passes on only that interface's methods.
func embedded(v reflect.Value, depth int) *Handle {
	const deepest = 16 // a value can embed a pointer to itself
	switch kind := v.Kind(); {
	case depth > deepest || !v.IsValid():
	case kind == reflect.Pointer || kind == reflect.Interface:
		return embedded(v.Elem(), depth+1)
	case v.Type() == reflect.TypeFor[Handle]() && v.CanAddr():
		return (*Handle)(v.Addr().UnsafePointer())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if !v.Type().Field(i).Anonymous {
				continue
			}
			if h := embedded(v.Field(i), depth+1); h != nil {
				return h
			}
		}
	}
	return nil
}

// Score implements the Score method of a built-in Scorer.
func Score(h *Handle, u, v int64) (float64, error) {
	if h.ranker == nil {
		return 0, fmt.Errorf("%w: the Scorer is a zero value", csr.ErrArgument)
	}
	p, err := h.ranker.net.Ends(u, v)
	if err != nil {
		return 0, err
	}
	return h.ranker.Score(pairs.Of(h.ranker.net).Canonical(p.U, p.V))
}

// Candidates implements the Candidates method of an exact built-in Scorer.
func Candidates(h *Handle, id int64) []int64 {
	if h.ranker == nil {
		return nil
	}
	u, ok := h.ranker.net.Find(id)
	if !ok {
		return nil
	}
	ids, _ := h.ranker.candidates(context.Background(), u) // Score reports what can fail
	return ids
}
