package graphio

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A preamble is what the lines above an edge list say about it.
type preamble struct {
	separator    separator // from Excel's sep= line
	lastComment  string    // may name the columns
	directed     bool
	declaredRows int // as declared by SNAP or KONECT

	konect               bool
	symmetric, bipartite bool
	dynamic              bool     // a weight of -1 removes a link
	nodes                [2]int64 // in each column, numbered from 1
}

// readPreamble consumes the comments and blank lines at the start.
func readPreamble(in *input) (p preamble, err error) {
	defer func() { p.separator = cmp.Or(in.separator, p.separator) }()
	for src := in.source; ; {
		raw, ok := src.peekLine()
		if !ok {
			return p, nil
		}
		line := view(bytes.TrimSpace(raw))
		hint, isHint := strings.CutPrefix(strings.Trim(view(raw), `"`), "sep=")
		switch {
		case isHint && hint != "" && strings.Trim(hint, hint[:1]+",; ") == "" && p.separator == "":
			if p.separator, ok = parseSeparator(hint[:1]); !ok {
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
		p.konect, p.dynamic = true, slices.Contains(words, "dynamic")
		p.directed, p.symmetric, p.bipartite = words[0] == "asym", words[0] == "sym", words[0] == "bip"
	case p.konect && len(words) == 3 && p.declaredRows == 0:
		p.declaredRows, _ = strconv.Atoi(words[0])
		p.nodes[0], _ = parseCount([]byte(words[1]))
		p.nodes[1], _ = parseCount([]byte(words[2]))
	case words[0] == "nodes:" && edges > 0 && edges+1 < len(words):
		p.declaredRows, _ = strconv.Atoi(words[edges+1])
	case slices.Contains(words, "directed") && !slices.Contains(words, "not"):
		p.directed = true
	}
}
