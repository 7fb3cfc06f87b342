package gravlink

import (
	"errors"

	"github.com/gravlink/gravlink/internal/csr"
)

// Errors for bad input wrap one of these, for use with [errors.Is].
var (
	ErrUnknownNode  = csr.ErrUnknownNode
	ErrSameNode     = csr.ErrSameNode
	ErrSameSide     = csr.ErrSameSide
	ErrAmbiguous    = errors.New("the side is ambiguous")
	ErrNoMatch      = errors.New("the table matches no node")
	ErrLinked       = errors.New("the nodes are already linked")
	ErrNotLinked    = errors.New("the nodes are not linked")
	ErrInapplicable = errors.New("the method does not apply to this kind of network")
	ErrMatrix       = errors.New("not an adjacency matrix")
	ErrPartition    = errors.New("not a partition of the nodes")
	ErrArgument     = csr.ErrArgument // such as a negative k, or a parameter out of range
	ErrNotFinite    = csr.ErrNotFinite
)
