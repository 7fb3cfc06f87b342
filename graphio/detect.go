package graphio

import (
	"bytes"
	"encoding/json"
	"io"
	"path"
	"slices"
	"strings"
)

const (
	formatWindow = 60 << 10
	formatLines  = 40
)

// detectFormat tells the format from the start of the text. File names are no
// guide, since pipes have none and .txt and .net hold anything; but SIF has no other mark.
func detectFormat(head []byte, name string) (string, error) {
	if name = strings.ToLower(name); listed(" .gz .bz2 .xz .zst ", path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if path.Ext(name) == ".sif" {
		return formatSIF, nil
	}
	var lines []string // lower case, without comments
	for text := sourceOf(head, 0); len(lines) < formatLines; {
		raw, ok := text.nextLine()
		if !ok {
			break
		}
		line := strings.ToLower(string(bytes.TrimSpace(raw[:min(len(raw), 4096)])))
		switch {
		case len(lines) == 0 && strings.HasPrefix(line, "%") && strings.HasPrefix(strings.TrimLeft(line, "% "), "matrixmarket"):
			return formatMatrixMarket, nil
		case isPajekStart(line):
			return formatPajek, nil
		case len(lines) == 0 && !hasCommentMark(line) && isTableHeader(line):
			return formatEdgeList, nil // whatever the names below resemble
		case line != "" && line[0] != '#' && line[0] != '%' && !strings.HasPrefix(line, codeFence):
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return formatEdgeList, nil
	}
	if startsWithAny(lines[0], "<?xml", "<!--", "<!doctype", "<graphml", "<gexf", "<html", "<graph ", "<table") {
		return formatGraphML, nil // its reader tells the kinds of XML apart
	}
	switch name := foreignFormat(head, lines); name {
	case "":
		if isGMLStart(lines) {
			return formatGML, nil
		}
	case formatJSON, formatDOT:
		return name, nil
	default:
		return "", ask(0, "this looks like "+name+", which is not read; export the network as CSV, GML or GraphML", fix("Format", "", "if it is one of those"))
	}
	return formatEdgeList, nil
}

func startsWithAny(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

func isTableHeader(line string) bool {
	return namedEnds(strings.Split(line, ",")) != nil && !strings.ContainsAny(line, "<[{:")
}

func isPajekStart(line string) bool {
	rest, ok := strings.CutPrefix(line, "*vertices")
	return ok && (rest == "" || isBlank(rest[0]))
}

// isGMLStart looks for "graph [" outside a string.
func isGMLStart(lines []string) bool {
	for i, line := range lines {
		before, after, found := strings.Cut(line, "graph")
		if strings.Count(before, `"`)%2 == 1 {
			_, after, _ = strings.Cut(after, `"`)
			before, after, found = strings.Cut(after, "graph")
		}
		if !found || before != "" && !isBlank(before[len(before)-1]) {
			continue
		}
		if after == "" && i+1 < len(lines) {
			after = lines[i+1]
		}
		if strings.HasPrefix(strings.TrimSpace(after), "[") && !strings.ContainsAny(before, ",;") {
			return true
		}
	}
	return false
}

func foreignFormat(head []byte, lines []string) string {
	first, words := lines[0], strings.Fields(lines[0])
	switch {
	case isJSON(head):
		return formatJSON
	case startsWithAny(first, "nodedef>"):
		return "GDF"
	case words[0] == "dl" && (len(lines) > 1 && startsWithAny(lines[1], "n=", "n =", "format") || strings.Contains(first, "=")):
		return "UCINET DL"
	case startsWithAny(first, "(tlp "):
		return "Tulip TLP"
	case isTGF(head):
		return "Trivial Graph Format"
	case first == "leda.graph":
		return "a LEDA graph"
	}
	for len(lines) > 1 && (startsWithAny(lines[0], "//", "/*", "*", "c ") || lines[0] == "c") {
		closes := max(0, slices.IndexFunc(lines[:len(lines)-1], func(line string) bool { return strings.Contains(line, "*/") }))
		if lines = lines[1:]; closes > 0 && strings.HasPrefix(first, "/*") { // the comments of DOT and DIMACS
			lines = lines[closes:]
		}
	}
	switch line := lines[0]; {
	case line == "graph" || startsWithAny(line, "graph ", "graph{", "digraph", "strict graph", "strict digraph"):
		_, body, opens := strings.Cut(line, "{")
		isDictionary := startsWithAny(body, "}", "'") || strings.HasSuffix(body, "}") && strings.Contains(body, `":`) // after a node called graph
		if opens && !isDictionary || len(lines) > 1 && lines[1][0] == '{' && !strings.Contains(line, "[") {
			return formatDOT
		}
	case startsWithAny(line, "p edge ", "p sp ", "p col ") && len(strings.Fields(line)) == 4:
		return "DIMACS"
	}
	return ""
}

// isTGF looks for rows of a number and a label, and then a lone #.
func isTGF(head []byte) bool {
	for text := sourceOf(head, 0); ; {
		line, _ := text.nextLine()
		id, rest := cutWord(line)
		if label, _ := cutWord(rest); !isDigits(view(id)) || !isWord(view(label)) {
			return text.line > 2 && view(line) == "#"
		}
	}
}

// isJSON reports whether the text opens with an array or object that is more
// than a bracketed name, such as [1] or {}, at the start of a row.
func isJSON(head []byte) bool {
	for head = bytes.TrimSpace(head); startsWithAny(view(head), codeFence, "//", "# "); head = bytes.TrimSpace(head) {
		_, head, _ = bytes.Cut(head, []byte("\n"))
	}
	if len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	if key, _, found := bytes.Cut(head[:min(len(head), 200)], []byte(`":`)); found && bytes.HasPrefix(bytes.TrimLeft(key, "[{ \t\r\n"), []byte(`"`)) {
		return true // even if it is malformed further on
	}
	var value json.RawMessage
	err := json.NewDecoder(bytes.NewReader(head)).Decode(&value)
	return err == io.ErrUnexpectedEOF || err == nil && (bytes.ContainsAny(value, ",:") || len(value) == len(head))
}
