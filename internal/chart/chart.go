// Package chart draws line charts. It is the only user of gonum/plot, which the
// library's core packages must not depend on.
package chart

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Figure is a grid of panels that share their axis labels and one legend.
type Figure struct {
	Title          string // may be empty
	XLabel, YLabel string
	X              []float64 // ascending
	Panels         []Panel
}

// Panel is one pair of axes.
type Panel struct {
	Title string
	Lines []Line
}

// Line has one Y for each X of its Figure. Lines of the same name look alike in all panels.
type Line struct {
	Name string
	Y    []float64
}

// Format is a kind of image.
type Format string

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".svg" && extension != ".png" {
		return "", fmt.Errorf("a plot's name must end in .svg or .png, and %q does not", path)
	}
	return Format(extension[1:]), nil
}

// Write draws the figure to w.
func (f Figure) Write(w io.Writer, format Format) error {
	const margin, maxColumns = 8, 3
	if len(f.Panels) == 0 || len(f.X) == 0 {
		return errors.New("there is nothing to plot")
	}
	key := newKey()
	columns := min(len(f.Panels), maxColumns)
	grid := make([][]*plot.Plot, (len(f.Panels)+columns-1)/columns)
	for row := range grid {
		grid[row] = make([]*plot.Plot, columns)
	}
	for i, panel := range f.Panels {
		p, err := f.plot(panel, key)
		if err != nil {
			return err
		}
		grid[i/columns][i%columns] = p
	}

	width, height := vg.Length(480), vg.Length(380)
	if len(grid) == 1 && columns > 1 {
		width, height = 320*vg.Length(columns), 320
	} else if len(grid) > 1 {
		width, height = 240*vg.Length(columns), 200*vg.Length(len(grid))
	}
	keySize := key.Rectangle(draw.Canvas{}).Size()
	keyWidth := keySize.X + 2*margin
	image, err := draw.NewFormattedCanvas(width+keyWidth, max(height, keySize.Y+7*margin), string(format))
	if err != nil {
		return err
	}
	page := draw.New(image)
	page.SetColor(color.White) // or an SVG is unreadable on a dark page
	page.Fill(page.Rectangle.Path())
	if f.Title != "" {
		style := plot.New().Title.TextStyle
		setFont(14, &style)
		page.FillText(style, vg.Point{X: width / 2, Y: page.Max.Y - margin}, f.Title)
		page = draw.Crop(page, 0, 0, 0, -3*margin)
	}
	tiles := draw.Tiles{Rows: len(grid), Cols: columns, PadX: 2 * margin, PadY: 2 * margin,
		PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: margin}
	areas := plot.Align(grid, tiles, draw.Crop(page, 0, -keyWidth, 0, 0))
	for i := range f.Panels {
		grid[i/columns][i%columns].Draw(areas[i/columns][i%columns])
	}
	key.Draw(draw.Crop(page, width+margin, 0, 0, -3*margin))
	_, err = image.WriteTo(w)
	return err
}

func (f Figure) plot(panel Panel, key *key) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = panel.Title, f.XLabel, f.YLabel
	setFont(12, &p.Title.TextStyle)
	setFont(10, &p.X.Label.TextStyle, &p.Y.Label.TextStyle)
	setFont(9, &p.X.Tick.Label, &p.Y.Tick.Label)
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	rules := plotter.NewGrid()
	rules.Vertical.Color, rules.Horizontal.Color = nil, color.Gray{Y: 225}
	p.Add(rules)
	for _, line := range panel.Lines {
		if len(line.Y) != len(f.X) {
			return nil, fmt.Errorf("line %q has %d values for %d positions", line.Name, len(line.Y), len(f.X))
		}
		stroke, marks, err := plotter.NewLinePoints(Series{X: f.X, Y: line.Y})
		if err != nil {
			return nil, fmt.Errorf("line %q: %w", line.Name, err)
		}
		key.style(line.Name, stroke, marks)
		p.Add(stroke, marks)
	}
	p.Y.Min, p.Y.Max = widen(p.Y.Min, p.Y.Max)
	return p, nil
}

func setFont(size font.Length, styles ...*text.Style) {
	for _, style := range styles {
		style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	}
}

// key is the legend, and remembers which look each name has.
type key struct {
	plot.Legend
	names []string
}

func newKey() *key {
	k := &key{Legend: plot.NewLegend()}
	k.Top, k.Left, k.Padding, k.ThumbnailWidth = true, true, 4, 28
	setFont(10, &k.TextStyle)
	return k
}

// Colours is how many lines get a colour of their own. Further ones are dashed.
const Colours = len(palette)

// palette is Okabe and Ito's, which colour-blind readers can tell apart, less its yellow.
var palette = [...]color.RGBA{
	{0, 0, 0, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 158, 115, 255},
	{0, 114, 178, 255}, {213, 94, 0, 255}, {204, 121, 167, 255},
}

func (k *key) style(name string, stroke *plotter.Line, marks *plotter.Scatter) {
	i := slices.Index(k.names, name)
	if i < 0 {
		i, k.names = len(k.names), append(k.names, name)
		k.Add(name, stroke, marks)
	}
	colour, round := palette[i%len(palette)], i/len(palette)
	stroke.Color, stroke.Width, stroke.Dashes = colour, 1.2, plotutil.Dashes(round)
	marks.Color, marks.Radius, marks.Shape = colour, 2.5, plotutil.Shape(i%len(palette)+round)
}
