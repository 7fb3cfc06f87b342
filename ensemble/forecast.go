package ensemble

// Horizon sets how far past its last event a graph with times is forecast, in the
// units of those times: seconds, if they were dates. The default is until the log
// has grown by a quarter. On a graph without times, [Fit] fails.
func Horizon(span float64) Option { return Option{func(s *settings) { s.horizon = &span }} }

// Forecasts reports whether the score of an unlinked pair is the chance of a first
// link within the [Horizon]. That takes a graph with times, and a log long enough to
// look back on. [MissingShare] then has no effect.
func (m *Model) Forecasts() bool { return m.check() == nil && m.learned.FirstLinks != nil }
