package ensemble

import "encoding/json"

// Refitted reports whether the call that returned m had to fit it again, with its seed, shares and
// horizon. [Load] does so for a file of an earlier format, whose scores can then differ: save the model
// to spare later loads the fit. [Model.On] and [Model.Apply] do so for a network that has drifted.
func (m *Model) Refitted() bool { return m != nil && m.refitted }

// decodeVersion1 takes from the JSON of that format what the user chose, and nothing that was learned.
func (l *learned) decodeVersion1(text []byte) error {
	var old struct {
		Evidence                 struct{ Seed uint64 }
		Forecast                 struct{ Horizon float64 }
		MissingShare, FalseShare float64
		Notes                    map[string]string
	}
	err := json.Unmarshal(text, &old)
	l.Evidence.Seed, l.Horizon, l.Notes = old.Evidence.Seed, old.Forecast.Horizon, old.Notes
	l.MissingShare, l.FalseShare = old.MissingShare, old.FalseShare
	return err
}
