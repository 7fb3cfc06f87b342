package table

import "strings"

// A Separator is the text between cells.
type Separator string

// Blanks stands for any run of spaces and tabs.
const Blanks Separator = " "

// UsualSeparators are in order of preference. The first is Hive's.
var UsualSeparators = [...]Separator{"\x01", "\t", ";", ",", "|", "::", Blanks}

// String returns the separator's name.
func (s Separator) String() string {
	names := map[Separator]string{"\x01": "ctrl-a", "\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", Blanks: "blanks"}
	if name, ok := names[s]; ok {
		return name
	}
	return string(s)
}

// ParseSeparator takes a name in lower case, or up to four punctuation characters.
func ParseSeparator(word string) (Separator, bool) {
	aliases := map[string]Separator{`\t`: "\t", "space": Blanks, "spaces": Blanks, "blank": Blanks, "pipe": "|"}
	for _, s := range UsualSeparators {
		if word == s.String() || word == string(s) || aliases[word] == s {
			return s, true
		}
	}
	return Separator(word), len(word) <= 4 && strings.Trim(word, "!$&*+,-./:;<=>?@\\^_|~") == ""
}
