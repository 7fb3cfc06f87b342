package main

import (
	"strings"
	"testing"
)

func TestTheFalseFactIsFound(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil || strings.Count(out.String(), "missing: ") != 3 ||
		!strings.Contains(out.String(), "doubtful: person7 born_in language0") {
		t.Errorf("got %v and\n%s", err, &out)
	}
}
