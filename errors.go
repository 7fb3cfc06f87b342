package gravlink

import "errors"

// Errors for bad input wrap one of these, for use with [errors.Is].
var (
	ErrUnknownNode = errors.New("unknown node")
	ErrSameNode    = errors.New("a pair needs two different nodes")
	ErrLinked      = errors.New("the nodes are already linked")
	ErrNotLinked   = errors.New("the nodes are not linked")
	ErrMatrix      = errors.New("not an adjacency matrix")
	ErrPartition   = errors.New("not a partition of the nodes")
	ErrArgument    = errors.New("invalid argument") // such as a negative k, or a parameter out of range
	ErrNotFinite   = errors.New("score is not finite")
)
