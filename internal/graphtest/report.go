package graphtest

import (
	"math/rand/v2"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/gravlink/gravlink"
)

// Groups returns a network of tight groups of ten, whose links come in random order.
func Groups(nodes int, layers gravlink.Layers, name func(int) string) *gravlink.Graph {
	b, random := gravlink.Builder{Layers: layers}, rand.New(rand.NewPCG(1, 2))
	for i := range 5 * nodes {
		u := random.IntN(nodes)
		var values gravlink.Values
		if layers&gravlink.Weighted != 0 {
			values.Weight = 2.5
		}
		if layers&gravlink.Timed != 0 {
			values.Time = float64(86400 * i)
		}
		b.AddNamedLinkWith(name(u), name(u/10*10+random.IntN(10)), values)
	}
	return Must(b.Graph())
}

// CheckPage fails the test if a report has a botched value or an outside address.
func CheckPage(t *testing.T, page string) {
	t.Helper()
	text := regexp.MustCompile(`base64,[^"]*`).ReplaceAllString(page, "")
	// ZgotmplZ is what html/template writes for a value that it refuses.
	bad := regexp.MustCompile(`NaN|[-+]Inf|%!|ZgotmplZ|https?://`).FindString(text)
	if bad != "" || !utf8.ValidString(page) {
		t.Errorf("the page has %q, or is not UTF-8", bad)
	}
}
