package report

import (
	"encoding/base64"
	"html/template"
	"image/color"
	"strings"

	"github.com/gravlink/gravlink/internal/chart"
)

// A figure is a chart as the address of an image, or empty.
type figure = template.URL

// newFigure draws a method's own line over others. page.css has the same colours for the legend.
func newFigure(xLabel, yLabel string, reference, rule, own chart.Series) (figure, error) {
	reference.Colour, reference.Dashed = color.RGBA{0x6b, 0x74, 0x80, 0xff}, true
	rule.Colour, own.Colour = color.RGBA{0xe6, 0x9f, 0x00, 0xff}, color.RGBA{0x15, 0x57, 0xb0, 0xff}
	c := chart.Compact{XLabel: xLabel, YLabel: yLabel, Series: []chart.Series{reference, own}}
	if rule.X != nil {
		c.Series = []chart.Series{reference, rule, own}
	}
	svg, err := c.SVG()
	return figure("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), err
}

// hitsFigure plots hits against the length of the list.
func (t holdout) hitsFigure(q question) (figure, error) {
	const points = 100
	longest := max(len(t.own.listed), len(t.rule.listed))
	curve := func(of hitCounts) (s chart.Series) {
		for i := 0; i <= points && of.listed != nil; i++ {
			n := i * len(of.listed) / points
			s.X, s.Y = append(s.X, float64(n)), append(s.Y, upTo(of.found, n)/float64(t.repeats))
		}
		return s
	}
	guessing := chart.Series{X: []float64{0, float64(longest)}, Y: []float64{0, t.chance * float64(longest)}}
	found := strings.TrimSuffix(sentence(q.Planted), ".") + " found"
	return newFigure("Length of the list", found, guessing, curve(t.rule), curve(t.own))
}

// calibrationFigure plots the share that was right against the mean probability, for
// stretches of the list. They grow, since probabilities fall fastest at the top.
func (t holdout) calibrationFigure() (figure, error) {
	stretches, start, most := chart.Series{Dots: true}, 0, 0.0
	for _, share := range []float64{0.1, 0.25, 0.45, 0.7, 1} {
		end := int(share * float64(len(t.own.listed)))
		if listed := upTo(t.own.listed[start:], end-start); listed > 0 {
			promised := 100 * upTo(t.own.promised[start:], end-start) / listed
			found := 100 * upTo(t.own.found[start:], end-start) / listed
			stretches.X, stretches.Y = append(stretches.X, promised), append(stretches.Y, found)
			start, most = end, max(most, promised, found)
		}
	}
	diagonal := chart.Series{X: []float64{0, most}, Y: []float64{0, most}}
	return newFigure("Promised (%)", "Found (%)", diagonal, chart.Series{}, stretches)
}
