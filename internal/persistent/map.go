// Package persistent has a map whose versions share what did not change.
package persistent

import "github.com/gravlink/gravlink/internal/keyed"

// Map is immutable, and its zero value is empty. It is a digital search tree on the hash of the key,
// so a lookup or a change takes about log₄ n steps.
type Map[V any] struct{ root *node[V] }

type node[V any] struct {
	key   uint64
	below [4]*node[V]
	value V
}

// Get returns the value under a key.
func (m Map[V]) Get(key uint64) (value V, ok bool) {
	for n, path := m.root, keyed.Hash(0).With(key); n != nil; n, path = n.below[path%4], path/4 {
		if n.key == key {
			return n.value, true
		}
	}
	return value, false
}

// With returns the map with value under key.
func (m Map[V]) With(key uint64, value V) Map[V] {
	at := &m.root
	for path := keyed.Hash(0).With(key); *at != nil && (*at).key != key; path /= 4 {
		passed := **at
		*at, at = &passed, &passed.below[path%4]
	}
	changed := &node[V]{key: key, value: value}
	if *at != nil {
		changed.below = (*at).below
	}
	*at = changed
	return m
}

// List is immutable, and nil is empty.
type List[V any] struct {
	Last V
	Rest *List[V]
}

// With returns the list with one more value.
func (l *List[V]) With(value V) *List[V] { return &List[V]{value, l} }
