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
	f := Fitting{Seed: m.learned.Evidence.Seed, MissingShare: m.learned.MissingShare, FalseShare: m.learned.FalseShare}
	if m.Forecasts() {
		f.Horizon = m.learned.Horizon
	}
	return f
}
