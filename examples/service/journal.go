package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gravlink/gravlink/graphio"
)

// A journal is an append-only file with a line of JSON for each batch of links.
type journal struct {
	path   string
	failed error // a failed write may leave half a line, which no other may follow
}

// replay returns all the links, and leaves the file ready for append.
func (j *journal) replay() (links []row, err error) {
	file, err := os.OpenFile(j.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	if file.Close(); err != nil {
		return nil, err
	}
	if len(data) == 0 { // ReplaceFile puts the new file's name on disk too
		return nil, graphio.ReplaceFile(j.path, func(io.Writer) error { return nil })
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var batch []row
		end := decoder.InputOffset()
		switch err := decoder.Decode(&batch); {
		case err == io.EOF:
			return links, nil
		case err == io.ErrUnexpectedEOF: // a torn last line was never acknowledged
			return links, os.Truncate(j.path, int64(len(data)-len(bytes.TrimLeft(data[end:], "\r\n"))))
		case err != nil:
			return nil, fmt.Errorf("%s:%d: %w", j.path, 1+bytes.Count(data[:end+1], []byte("\n")), err)
		}
		links = append(links, batch...)
	}
}

// append returns nil only once the links are on disk.
func (j *journal) append(links []row) error {
	if j.failed != nil {
		return fmt.Errorf("no links are taken until a restart: %w", j.failed)
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0) // anew, so that a removed journal is noticed
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(links), file.Sync(), file.Close())
	}
	j.failed = err
	return err
}
