package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// A Preamble is what the lines above a table declare.
type Preamble struct {
	Hint         Separator // from Excel's sep= line
	Comment      string    // the last, which may name the columns
	Directed     bool
	DeclaredRows int // by SNAP or KONECT

	KONECT        string   // "sym", "asym" or "bip"
	Dynamic       bool     // a weight of -1 removes a link
	DeclaredNodes [2]int64 // in each column, numbered from 1
}

// ReadPreamble consumes the comments and blank lines at the start.
func ReadPreamble(src *scan.Source) (p Preamble) {
	for raw, ok := src.PeekLine(); ok; raw, ok = src.PeekLine() {
		line := strings.TrimSpace(raw)
		hint, isHint := strings.CutPrefix(strings.Trim(raw, `"`), "sep=")
		switch {
		case isHint && hint != "" && strings.Trim(hint, hint[:1]+",; ") == "" && p.Hint == "":
			if p.Hint, ok = ParseSeparator(hint[:1]); !ok {
				src.Failf(src.Line+1, "the separator in %s is not supported", diag.Excerpt(line))
			}
		case scan.IsComment(line) || cell.StartsWith(line, "%sym ", "%asym ", "%bip "):
			p.readComment(line)
		case line != "":
			return p
		}
		src.NextLine()
	}
	return p
}

func (p *Preamble) readComment(line string) {
	text := strings.TrimLeft(line, "#% \t")
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 0 {
		return
	}
	switch edges := slices.Index(words, "edges:"); {
	case p.Comment == "" && line[0] == '%' && cell.IsOneOf(words[0], "sym", "asym", "bip"):
		p.KONECT, p.Directed, p.Dynamic = words[0], words[0] == "asym", slices.Contains(words, "dynamic")
	case p.KONECT != "" && len(words) == 3 && p.DeclaredRows == 0:
		p.DeclaredRows, _ = strconv.Atoi(words[0])
		p.DeclaredNodes[0], _ = cell.ParseCount(words[1])
		p.DeclaredNodes[1], _ = cell.ParseCount(words[2])
	case words[0] == "nodes:" && edges > 0 && edges+1 < len(words):
		p.DeclaredRows, _ = strconv.Atoi(words[edges+1])
	case slices.Contains(words, "directed") && !slices.Contains(words, "not"):
		p.Directed = true
	}
	p.Comment = text
}

// A Separator is the text between cells.
type Separator string

// Blanks stands for any run of spaces and tabs.
const Blanks Separator = " "

// UsualSeparators are in order of preference. The first is Hive's.
var UsualSeparators = [...]Separator{"\x01", "\t", ";", ",", "|", "::", Blanks}

// String returns the separator's name.
func (s Separator) String() string {
	if i := slices.Index(UsualSeparators[:], s); i >= 0 {
		return [...]string{"ctrl-a", "tab", "semicolon", "comma", "bar", "::", "blanks"}[i]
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
