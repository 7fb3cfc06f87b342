package learn

import "math"

// StandsFor returns how many unlinked pairs an unlinked example stands for.
func (l *Lesson) StandsFor(example int) float64 {
	return math.Exp(-l.logChance(example, l.logDraws(l.Clues[example])))
}
