package chart

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"io"
	"math"
	"slices"
	"testing"
)

func figure(name string, y ...float64) Figure {
	return Figure{XLabel: "share", YLabel: "AUC", X: []float64{0.1, 0.2},
		Panels: []Panel{{Title: "title", Lines: []Line{{name, y}}}}}
}

func TestSVGKeepsNamesAsText(t *testing.T) {
	const name = `<b>&"x"</b>`
	var svg bytes.Buffer
	if err := figure(name, 0.5, 0.5).Write(&svg, "svg"); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			texts = append(texts, string(data))
		}
	}
	for _, want := range []string{name, "title", "AUC", "0.10", "0.20"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no text %q in %q", want, texts)
		}
	}
}

func TestPNGOfAnUnevenGrid(t *testing.T) {
	f := figure("ra", 0.9, 0.8)
	f.Panels = slices.Repeat(f.Panels, 4)
	var file bytes.Buffer
	if err := f.Write(&file, "png"); err != nil {
		t.Fatal(err)
	}
	if _, err := png.Decode(&file); err != nil {
		t.Error(err)
	}
}

func TestBadFigures(t *testing.T) {
	for name, f := range map[string]Figure{"empty": {}, "short": figure("a", 1), "NaN": figure("a", 1, math.NaN())} {
		if f.Write(io.Discard, "svg") == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestFormatOf(t *testing.T) {
	for path, want := range map[string]Format{"a.svg": "svg", "A.PNG": "png", "a.pdf": "", "svg": ""} {
		if got, err := FormatOf(path); got != want || (err != nil) != (want == "") {
			t.Errorf("FormatOf(%q) = %q, %v", path, got, err)
		}
	}
}

func TestFlatLinesGetRoomWithinZeroAndOne(t *testing.T) {
	for _, y := range []float64{0, 0.001, 0.5, 0.999, 1} {
		if low, high := widen(y, y); low > y || high < y || low < 0 || high > 1 || high-low < 0.019 {
			t.Errorf("a flat line at %v gets the range %v to %v", y, low, high)
		}
	}
}
