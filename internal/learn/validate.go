package learn

import (
	"errors"
	"slices"

	"github.com/gravlink/gravlink/internal/simd"
	"github.com/gravlink/gravlink/internal/stored"
)

// Validate refuses a loaded Model that could not score rows of this width.
func (m *Model) Validate(width int) error {
	const mostMembers = 32 // in a memberSet
	badMember := func(member Member) bool {
		first := m.Members[0]
		return !member.valid(width) || member.learners() != first.learners() ||
			(member.MLP == nil) != (first.MLP == nil)
	}
	badScale := func(s simd.Scales) bool {
		return !stored.Moderate(slices.Concat(s.PerBit[:], s.Gain[:], s.Offset[:])...) || slices.Min(s.Floor[:]) < 0
	}
	switch {
	case m == nil || len(m.Scales)*simd.Lanes != paddedWidth(width) || len(m.Baseline) != paddedWidth(width):
		return errors.New("its parts disagree on the number of columns")
	case len(m.Members) == 0 || len(m.Members) > mostMembers || slices.ContainsFunc(m.Members, badMember):
		return errors.New("its trees or neural networks are impossible")
	case !stored.Moderate(m.Baseline...) || slices.ContainsFunc(m.Scales, badScale):
		return errors.New("its scales are impossible")
	case !m.OutOfFold.valid() || !m.Averaged.valid() || !(m.Check.AUC >= 0 && m.Check.AUC <= 1 && m.Check.Noise >= 0):
		return errors.New("its calibration is impossible")
	}
	return nil
}

func (m Member) valid(width int) bool {
	return m.learners() > 0 && (m.Forest == nil || m.Forest.Valid(width)) && (m.MLP == nil || m.MLP.valid(width))
}

func (n *MLP) valid(width int) bool {
	const mostUnits = 1024
	units := len(n.Out)
	return units > 0 && units <= mostUnits && units%simd.Lanes == 0 && len(n.Weights) == units*paddedWidth(width) &&
		stored.Moderate(n.Weights...) && stored.Moderate(n.Out...)
}

func (c Calibration) valid() bool {
	return stored.Moderate(c.Logit, c.BaseMargin) && stored.Moderate(c.Intercepts[:]...)
}
