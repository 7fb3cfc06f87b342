package learn

import (
	"errors"
	"slices"

	"github.com/gravlink/gravlink/internal/stored"
)

// Validate refuses a loaded Model that could not score rows of this width.
func (m *Model) Validate(width int) error {
	const mostMembers = 32 // judges are bits
	switch {
	case m.Bins.Width() != width || len(m.Scales) != width || len(m.Usual) != ScaledWidth(width):
		return errors.New("its parts disagree on the number of columns")
	case len(m.Members) == 0 || len(m.Members) > mostMembers || slices.ContainsFunc(m.Members, func(member Member) bool { return !member.valid(width) || member.voices() != m.Members[0].voices() }):
		return errors.New("its trees or trends are impossible")
	case !stored.Moderate(m.Usual...) || slices.ContainsFunc(m.Scales, func(s Scale) bool { return !stored.Moderate(s.Mean, s.Gain) }):
		return errors.New("its scales are impossible")
	case !m.Linked.valid() || !m.Unlinked.valid() || !(m.Check.AUC >= 0 && m.Check.AUC <= 1 && m.Check.Noise >= 0):
		return errors.New("its calibration is impossible")
	}
	return m.Sampling.Validate()
}

func (m Member) valid(width int) bool {
	const mostUnits = 1024
	units := len(m.Trend.Out)
	return (m.Forest == nil || m.Forest.Width() == width) && units > 0 && units <= mostUnits && len(m.Trend.Weights) == units*ScaledWidth(width) &&
		stored.Moderate(m.Trend.Weights...) && stored.Moderate(m.Trend.Out...)
}

func (b Blend) valid() bool {
	return stored.Moderate(b.Verdict, b.Draws) && stored.Moderate(b.Constant[:]...)
}

// Validate refuses a loaded Sampling under which some pair has no chance.
func (d *Sampling) Validate() error {
	const leastRate = 1e-30
	if !(d.LinkShare > 0 && d.LinkShare <= 1) || d.Rates[uniformly] < leastRate || slices.Min(d.Rates[:]) < 0 || !stored.Moderate(d.Rates[:]...) || !(d.Alike >= 0 && d.Alike <= 1e6) {
		return errors.New("its sampling is impossible")
	}
	return nil
}
