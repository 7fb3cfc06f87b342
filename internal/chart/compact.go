package chart

import (
	"bytes"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Compact is one small pair of axes that start at 0, for a page that supplies the
// title and the legend.
type Compact struct {
	XLabel, YLabel string
	Series         []Series // later ones are drawn on top
}

// Series is a line through points, in the look that its page's legend gives it.
type Series struct {
	X, Y         []float64
	Colour       color.Color
	Dashed, Dots bool
}

// Len implements plotter.XYer.
func (s Series) Len() int { return len(s.X) }

// XY implements plotter.XYer.
func (s Series) XY(i int) (x, y float64) { return s.X[i], s.Y[i] }

// SVG draws the chart.
func (c Compact) SVG() ([]byte, error) {
	const width, height, margin = 300, 200, 6
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = c.XLabel, c.YLabel
	setFont(10, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label)
	rules := plotter.NewGrid()
	rules.Vertical.Color, rules.Horizontal.Color = nil, color.Gray{Y: 228}
	p.Add(rules)
	for _, s := range c.Series {
		line, dots, err := plotter.NewLinePoints(s)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = s.Colour, 1.8
		if p.Add(line); s.Dashed {
			line.Width, line.Dashes = 1.2, []vg.Length{4, 3}
		}
		if s.Dots {
			dots.GlyphStyle = draw.GlyphStyle{Color: s.Colour, Radius: 3, Shape: draw.CircleGlyph{}}
			p.Add(dots)
		}
	}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max = widen(0, max(axis.Max, 0))
		axis.Tick.Marker, axis.Padding, axis.Label.Padding = plot.TickerFunc(roundTicks), 0, 4
		axis.Color, axis.Tick.Color, axis.Tick.Length = color.Gray{Y: 150}, color.Gray{Y: 150}, 4
	}
	canvas := vgsvg.New(width, height)
	p.Draw(draw.Crop(draw.New(canvas), 0, -margin, margin, -margin))
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	// Arial has the same widths, and a browser with neither would fall back to a serif.
	const family = "font-family:Liberation Sans"
	return bytes.ReplaceAll(svg.Bytes(), []byte(family), []byte(family+",Arial,sans-serif")), err
}
