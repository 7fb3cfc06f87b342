package graphio

import (
	"bytes"
	"strconv"
	"strings"
)

// cutWord splits off the first blank-separated word.
func cutWord(text []byte) (word, rest []byte) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}

// nextDataLine returns the next line of Pajek or Matrix Market that is neither
// blank nor a comment, without padding.
func (s *source) nextDataLine() (line []byte, ok bool) {
	for {
		if line, ok = s.nextLine(); !ok {
			return nil, false
		}
		line = bytes.TrimSpace(line)
		if text := view(line); text != "" && text != "\x1a" && !hasCommentMark(text) && !strings.HasPrefix(text, codeFence) {
			return line, true
		}
	}
}

// parseCount parses a non-negative integer.
func parseCount(word []byte) (int64, bool) {
	if n, ok := parseID(word); ok {
		return n, true
	}
	n, err := strconv.ParseInt(view(word), 10, 64)
	return n, err == nil && n >= 0
}

// parseNodeNumber parses the number of one of the nodes 1 to n.
func parseNodeNumber(word []byte, n int64, line int) (int64, error) {
	id, ok := parseCount(word)
	switch {
	case len(word) == 0:
		return 0, errorAt(line, "a link needs two node numbers; the line is cut off")
	case !ok:
		return 0, errorAt(line, "expected a node number, found %s", excerpt(word))
	case id < 1 || id > n:
		return 0, errorAt(line, "node %d is outside the declared range, 1 to %d", id, n)
	}
	return id, nil
}

// parseEnds parses the two node numbers at the start of a line.
func parseEnds(text []byte, n int64, line int) (u, v int64, rest []byte, err error) {
	word, rest := cutWord(text)
	if u, err = parseNodeNumber(word, n, line); err != nil {
		return 0, 0, nil, err
	}
	word, rest = cutWord(rest)
	v, err = parseNodeNumber(word, n, line)
	return u, v, rest, err
}

// parseValue parses a matrix entry. Fortran writes its exponents with D.
func parseValue(word []byte, line int) (float64, error) {
	if n, ok := parseID(word); ok {
		return float64(n), nil
	}
	x, err := strconv.ParseFloat(view(word), 64)
	if err != nil {
		x, err = strconv.ParseFloat(strings.NewReplacer("D", "e", "d", "e", ",", ".").Replace(view(word)), 64)
	}
	if err != nil || x != x {
		return 0, errorAt(line, "expected a number as the entry's value, found %s", excerpt(word))
	}
	return x, nil
}

// checkPlainValues refuses the columns that Pajek and Matrix Market cannot have.
func checkPlainValues(in *input) error {
	if in.time != "" {
		return errNoTimes(in)
	} else if in.usesWeights() && !listed(" weight value 3 ", strings.ToLower(in.weight)) {
		return ask(0, formatTitle(in.format)+" has no column "+excerpt(in.weight), fix("Weight", "weight", ""))
	}
	return nil
}
