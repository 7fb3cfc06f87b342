package ensemble

// Fitting is what [Fit] was told, or assumed.
type Fitting struct {
	Seed                     uint64
	MissingShare, FalseShare float64
	Horizon                  float64 // 0 for the default, and unless the model [Model.Forecasts]
}

// Fitting returns the settings that the model was fitted with, which a saved one keeps.
func (m *Model) Fitting() Fitting {
	if m.check() != nil {
		return Fitting{}
	}
	f := m.learned.fitting()
	if m.Forecasts() {
		f.Horizon = m.learned.Horizon
	}
	return f
}

// Fitting returns the settings that the model was fitted with, which a saved one keeps.
func (t *Typed) Fitting() Fitting {
	if t.check() != nil {
		return Fitting{}
	}
	return t.learned.fitting()
}

func (l *learned) fitting() Fitting {
	return Fitting{Seed: l.Evidence.Seed, MissingShare: l.MissingShare, FalseShare: l.FalseShare}
}

// TableColumns returns the names of the columns of the node table that the model
// uses, in order. The others say little or nothing about the links, or were computed
// from them, as a degree or a community is.
func (m *Model) TableColumns() []string {
	if m.check() != nil || m.learned.mainTask() == nil {
		return nil
	}
	return m.learned.Evidence.Table.Used()
}

// UsesWeights reports whether the model reads the weights of links. It leaves out those that
// depend on each other, as shares of a node's total do.
func (m *Model) UsesWeights() bool { return m.check() == nil && m.learned.Evidence.WeightUnit > 0 }
