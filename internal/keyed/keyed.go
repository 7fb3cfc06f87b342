// Package keyed makes random choices that follow a node's key, not its position,
// so that a new node or link leaves the other choices as they were.
package keyed

import "math"

// Hash is a random number that stands for everything mixed into it.
type Hash uint64

// New returns the hash of a seed and of a word that says what it is used for.
func New(seed uint64, purpose string) Hash {
	h := Hash(0).With(seed)
	for _, letter := range purpose {
		h = h.With(uint64(letter))
	}
	return h
}

// With mixes in one key, by a step of SplitMix64.
func (h Hash) With(key uint64) Hash {
	x := uint64(h) + 0x9e3779b97f4a7c15 ^ key
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return Hash(x ^ x>>31)
}

// Pair mixes in two keys, whatever their order.
func (h Hash) Pair(a, b uint64) Hash { return h.With(min(a, b)).With(max(a, b)) }

// Share returns the hash as a number in [0, 1).
func (h Hash) Share() float64 { return float64(h>>11) / (1 << 53) }

// Below returns the hash as a whole number in [0, n).
func (h Hash) Below(n int) int { return int(h.Share() * float64(n)) }

// Normal returns a number with mean 0 and variance 1: a sum of four uniform ones.
func (h Hash) Normal() float32 {
	const mean, deviation = 4 * 32767.5, 37837.2
	return (float32(h&0xffff+h>>16&0xffff+h>>32&0xffff+h>>48) - mean) / deviation
}

// Poisson returns a count with the given mean, in time proportional to it.
func (h Hash) Poisson(mean float64) (count int) {
	if h.Share() < 1-mean { // spares most logarithms, as 1 − mean < e^−mean
		return 0
	}
	for ; ; count++ {
		if mean += math.Log(h.Share()); mean <= 0 {
			return count
		}
		h = h.With(0)
	}
}
