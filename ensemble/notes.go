package ensemble

import (
	"maps"
	"strings"
)

// WithNote returns the model with a short text under a name, such as the place in a
// log up to which its graph is current. Notes are saved, and stay through
// [Model.Apply] and [Model.On]. Bytes that are not UTF-8 become U+FFFD.
func (m *Model) WithNote(name, text string) *Model {
	if m.check() != nil {
		return m
	}
	l := *m.learned
	l.Notes = map[string]string{}
	maps.Copy(l.Notes, m.learned.Notes)
	l.Notes[validText(name)] = validText(text)
	return newModel(&l, m.source)
}

// Note returns the text that [Model.WithNote] put under a name, or the empty string.
func (m *Model) Note(name string) string {
	if m.check() != nil {
		return ""
	}
	return m.learned.Notes[validText(name)]
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
