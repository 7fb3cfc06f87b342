package datasets

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// Rows returns those of a CSV file, which may be gzipped, without its header.
func Rows(name string) ([][]string, error) {
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return nil, err
		}
	}
	rows, err := csv.NewReader(text).ReadAll()
	return rows[min(1, len(rows)):], err
}

// PairOf returns the pair whose IDs are in two cells.
func PairOf(u, v string) (p gravlink.Pair, err error) {
	if p.U, err = strconv.ParseInt(u, 10, 64); err == nil {
		p.V, err = strconv.ParseInt(v, 10, 64)
	}
	return p, err
}
