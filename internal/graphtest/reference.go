package graphtest

import (
	_ "embed"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// All 561 karate pairs under every method, from a separate naive implementation.
//
//go:embed karate-pairs.csv
var karatePairs string

// KarateReference returns the pairs that have a value in one column of the reference table.
func KarateReference(column string) (links []gravlink.Link) {
	rows := Must(csv.NewReader(strings.NewReader(karatePairs)).ReadAll())
	at := slices.Index(rows[0], column)
	for _, row := range rows[1:] {
		if row[at] != "" {
			links = append(links, gravlink.Link{
				U:     Must(strconv.ParseInt(row[0], 10, 64)),
				V:     Must(strconv.ParseInt(row[1], 10, 64)),
				Score: Must(strconv.ParseFloat(row[at], 64)),
			})
		}
	}
	return links
}

// Close reports whether two values agree to ten digits.
func Close(a, b float64) bool { return math.Abs(a-b) <= 1e-10*max(math.Abs(a), math.Abs(b)) }
