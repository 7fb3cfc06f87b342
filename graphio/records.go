package graphio

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
)

// jsonKind tells a graph from records: JSON Lines, or an array of objects or arrays.
func jsonKind(head []byte) string {
	j := newJSONReader(sourceOf(head, 0))
	open, _ := j.token()
	inArray := open == json.Delim('[')
	if inArray {
		open, _ = j.token()
	}
	nested, plain := false, true
	j.members(open, 0, func(key string) error { // the head may end anywhere
		token, err := j.token()
		if _, opens := token.(json.Delim); opens {
			nested = nested || inArray && key == "data" || !inArray && listed(" nodes links edges elements adjacency graph ", key)
			plain = false
			return j.members(token, 1, func(string) error { return j.skip(2) })
		}
		return err
	})
	if nested || open == json.Delim('{') && !inArray && !j.More() && !plain {
		return formatJSON
	}
	return formatRecords
}

// openRecords makes a table of JSON records. Its columns are the keys of the first rows.
func (in *input) openRecords() error {
	src := in.source
	j := newJSONReader(src)
	head := bytes.TrimSpace(src.peek(magicBytes))
	inArray := bytes.HasPrefix(head, []byte("[")) && bytes.IndexAny(bytes.TrimSpace(head[1:]), "[{]") == 0
	if inArray {
		j.token() // it was just seen
	}
	read := func() (fields []field, err error) {
		if !j.More() {
			if inArray {
				_, err = j.token()
			}
			if _, end := j.Token(); err == nil && end != io.EOF {
				err = errorAt(src.line+1, "more text follows the JSON")
			} else if err == nil {
				err = io.EOF
			}
		} else if open, tokenErr := j.token(); tokenErr != nil {
			err = tokenErr
		} else {
			fields, err = j.fields(open, 1)
		}
		if fault := src.fault(); err != nil && fault != nil {
			return nil, fault
		}
		return fields, err
	}

	var ahead [][]field
	var columns []string
	var err error
	for at := map[string]bool{"": true}; len(ahead) < deepLines && j.InputOffset() < sampleBytes && err == nil; {
		var fields []field
		if fields, err = read(); err == nil {
			ahead = append(ahead, fields)
		}
		for _, f := range fields {
			if !at[f.key] && len(columns) < 1000 {
				at[f.key], columns = true, append(columns, f.key)
			}
		}
	}
	if err != nil && err != io.EOF {
		return err
	}
	var cells []Cell
	in.useRows(columns, func() ([]Cell, error) {
		var fields []field
		if len(ahead) > 0 {
			fields, ahead = ahead[0], ahead[1:]
		} else if err == nil {
			fields, err = read()
		}
		if fields == nil && err != nil && len(ahead) == 0 {
			return nil, err
		}
		cells = append(cells[:0], make([]Cell, len(columns))...)
		for _, f := range fields {
			if i := slices.Index(columns, f.key); columns == nil {
				cells = append(cells, Name(f.value))
			} else if i >= 0 {
				cells[i] = Name(f.value)
			} else if names(weightWords+labelWords, f.key) {
				return nil, errorAt(0, "the key %s first appears on line %d, too far down to be a column; give it in the first record", excerpt(f.key), src.line+1)
			}
		}
		return cells, nil
	})
	in.report.inRows = false
	return nil
}
