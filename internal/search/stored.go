package search

import (
	"encoding/json"
	"errors"

	"github.com/gravlink/gravlink/internal/stored"
)

type storedScreen struct {
	Slope  float32
	Tables stored.Packed[float32]
}

// MarshalJSON implements json.Marshaler.
func (s *Screen) MarshalJSON() ([]byte, error) {
	form := storedScreen{Slope: s.Slope}
	for t := range s.Tables {
		for row := range levels {
			form.Tables = append(form.Tables, s.Tables[t][row][:]...)
		}
	}
	return json.Marshal(form)
}

// UnmarshalJSON implements json.Unmarshaler. Since it refuses a Screen without
// its tables, a few bytes cannot ask for many Screens.
func (s *Screen) UnmarshalJSON(text []byte) error {
	var form storedScreen
	if err := stored.Decode(text, &form); err != nil {
		return err
	}
	if len(form.Tables) != len(s.Tables)*levels*levels || !stored.Moderate(append(form.Tables, form.Slope)...) {
		return errors.New("a screen is impossible")
	}
	s.Slope = form.Slope
	for t := range s.Tables {
		for row := range levels {
			copy(s.Tables[t][row][:], form.Tables[(t*levels+row)*levels:])
		}
	}
	return nil
}
