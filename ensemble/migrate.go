package ensemble

import (
	"encoding/json"

	"github.com/gravlink/gravlink/internal/csr"
)

// Refitted reports whether [Load] found a file of an earlier format, and so fitted the
// model again: on the stored network, with the stored seed, shares and horizon. Its
// scores can differ from the saved model's. Save it to spare later loads the fit.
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

func (l *learned) migrate(net *csr.Network) (*Model, error) {
	m, err := l.refit(net)
	if err == nil {
		m.refitted = true
	}
	return m, err
}
