package search

import (
	"encoding/json"
	"errors"

	"github.com/gravlink/gravlink/internal/stored"
)

// plainScreen is a Screen without its methods.
type plainScreen Screen

// storedScreen saves every field of a Screen as it is, but the tables packed.
type storedScreen struct {
	*plainScreen
	Tables stored.Packed[float32]
}

// MarshalJSON implements json.Marshaler.
func (s *Screen) MarshalJSON() ([]byte, error) {
	form := storedScreen{plainScreen: (*plainScreen)(s)}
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
	form := storedScreen{plainScreen: (*plainScreen)(s)}
	if err := stored.Decode(text, &form); err != nil {
		return err
	}
	if len(form.Tables) != len(s.Tables)*levels*levels || !stored.Moderate(form.Tables...) || !stored.Moderate(s.Slope) {
		return errors.New("a screen is impossible")
	}
	for t := range s.Tables {
		for row := range levels {
			copy(s.Tables[t][row][:], form.Tables[(t*levels+row)*levels:])
		}
	}
	return nil
}
