package graphio

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// A preamble is what the lines above an edge list say about it.
type preamble struct {
	separator   separator // from Excel's sep= line
	lastComment string    // may name the columns
	konect      bool
	bipartite   bool // each column numbers its own nodes
	directed    bool
	rows        int // as declared by SNAP or KONECT
}

// readPreamble consumes the comments and blank lines at the start.
func readPreamble(src *source) (p preamble, err error) {
	for {
		raw, ok := src.peekLine()
		if !ok {
			return p, nil
		}
		line := view(bytes.TrimSpace(raw))
		hint, isHint := strings.CutPrefix(strings.Trim(view(raw), `"`), "sep=")
		switch {
		case isHint && hint != "" && strings.Trim(hint, hint[:1]+",; ") == "" && p.separator == 0:
			if p.separator, err = parseSeparator(hint[:1]); err != nil {
				return p, errorAt(src.line+1, "the separator in %s is not supported", excerpt(line))
			}
		case isComment(line) || strings.HasPrefix(line, "%sym ") || strings.HasPrefix(line, "%asym ") || strings.HasPrefix(line, "%bip "):
			p.readComment(line)
		case line != "":
			return p, nil
		}
		src.nextLine()
	}
}

func (p *preamble) readComment(line string) {
	text := strings.TrimLeft(line, "#% \t")
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 0 {
		return
	}
	isFirst := p.lastComment == ""
	p.lastComment = strings.Clone(text)
	switch edges := slices.Index(words, "edges:"); {
	case isFirst && line[0] == '%' && slices.Contains([]string{"sym", "asym", "bip"}, words[0]):
		p.konect, p.directed, p.bipartite = true, words[0] == "asym", words[0] == "bip"
	case p.konect && len(words) == 3 && p.rows == 0:
		p.rows, _ = strconv.Atoi(words[0])
	case words[0] == "nodes:" && edges > 0 && edges+1 < len(words):
		p.rows, _ = strconv.Atoi(words[edges+1])
	case slices.Contains(words, "directed") && !slices.Contains(words, "not"):
		p.directed = true
	}
}
