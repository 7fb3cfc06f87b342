package excel

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/gravlink/gravlink/graphio"
)

// saved returns a workbook that has the rows on each of the sheets, and an empty Sheet1.
func saved(t testing.TB, rows [][]any, sheets ...string) []byte {
	f := excelize.NewFile()
	thousands, _ := f.NewStyle(&excelize.Style{NumFmt: 3})
	for _, sheet := range sheets {
		f.NewSheet(sheet)
		for i, row := range rows {
			corner, _ := excelize.CoordinatesToCellName(2, i+2)
			f.SetSheetRow(sheet, corner, &row)
		}
		f.SetCellStyle(sheet, "B3", "B9", thousands)
	}
	file, err := f.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// withSheet changes the XML of the second sheet.
func withSheet(file []byte, change func(string) string) []byte {
	var out bytes.Buffer
	r, _ := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	w := zip.NewWriter(&out)
	for _, part := range r.File {
		if !strings.HasSuffix(part.Name, "sheet2.xml") {
			w.Copy(part)
			continue
		}
		old, _ := part.Open()
		text, _ := io.ReadAll(old)
		changed, _ := w.Create(part.Name)
		io.WriteString(changed, change(string(text)))
	}
	w.Close()
	return out.Bytes()
}

func TestDatesAreToldFromNumbers(t *testing.T) {
	const date, number = "1709285400", "45352.39583333333"
	for code, want := range map[string]string{
		"mm-dd-yy": date, "d-mmm": date, "yyyy-mm": date, "[$-407]d. mmmm yyyy": date, "mmmm": date,
		"#,##0": number, "000-00-0000": number, `#,##0.00 "kr."`: number, `0 "days";[Red]0\d`: number, "[h]:mm": number,
	} {
		f := excelize.NewFile()
		style, _ := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
		f.SetSheetRow("Sheet1", "A1", &[]any{"from", "to", "when"})
		f.SetSheetRow("Sheet1", "A2", &[]any{"a", "b", 45352.39583333333})
		f.SetCellStyle("Sheet1", "C2", "C2", style)
		file, _ := f.WriteToBuffer()
		g, _, err := graphio.Read(file, graphio.Options{Time: "when", Extensions: []graphio.Extension{Extension()}})
		var got strings.Builder
		if err != nil || graphio.WriteEdgeList(&got, g) != nil || !strings.HasSuffix(got.String(), ","+want+"\n") {
			t.Errorf("%s: got %q, %v", code, &got, err)
		}
	}
}

// FuzzSheet changes the XML itself, which a change to the archive's bytes would hardly reach.
func FuzzSheet(f *testing.F) {
	file := saved(f, [][]any{{"from", "to"}, {"a", 2}, {true, 2.5}}, "links")
	withSheet(file, func(sheet string) string { f.Add(sheet); return sheet })
	f.Add(`<row r="2"><c r="A2" t="inlineStr"><is><t>_x0041_</t></is></c><c><f>1</f></c></row><mergeCell ref="A2:A9"/>`)
	f.Fuzz(func(t *testing.T, sheet string) {
		changed := bytes.NewReader(withSheet(file, func(string) string { return sheet }))
		g, _, err := graphio.Read(changed, graphio.Options{Extensions: []graphio.Extension{Extension()}})
		if (g == nil) != errors.As(err, new(*graphio.Error)) {
			t.Fatalf("got graph %v and error %v", g != nil, err)
		}
	})
}

func TestWorkbooks(t *testing.T) {
	day := time.Date(1970, 1, 2, 0, 0, 30, 0, time.UTC)
	rows := [][]any{{"from", "to", "when"}, {1234567, 2, day}, {2, 3, day}, {4}}
	plain, two := saved(t, rows, "Data"), saved(t, rows, "A", "B")
	const links = "source,target\n2,3\n2,1234567\n4,\n"
	for name, c := range map[string]struct {
		file []byte
		opt  graphio.Options
		want string
	}{
		"values, not as shown": {plain, graphio.Options{}, links},
		"dates": {plain, graphio.Options{Time: "when"},
			"source,target,time\n2,3,86430\n2,1234567,86430\n4,,\n"},
		"two sheets":    {two, graphio.Options{}, `the workbook has 2 sheets: "A", "B"; use Options.Sheet`},
		"chosen":        {two, graphio.Options{Sheet: "b"}, links},
		"no such sheet": {two, graphio.Options{Sheet: "c"}, `no sheet "c"`},
		"empty":         {saved(t, nil), graphio.Options{}, "every sheet is empty"},
		"the row of a fault": {saved(t, append(rows, []any{5, 6, "soon"}), "Data"), graphio.Options{Time: "when"},
			"row 6: cannot read the time"},
		"a date above the ids": {saved(t, append([][]any{{"Saved", day}, {}}, rows...), "Data"), graphio.Options{},
			links},
		"merged cells": {withSheet(saved(t, [][]any{{"from", "to", "size"}, {nil, nil, "(kg)"}, {"a", "b", 1},
			{nil, "c", 1}, {nil, "d", 1}}, "Data"), func(s string) string {
			return strings.Replace(s, "</sheetData>",
				`</sheetData><mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="C2:C3"/><mergeCell ref="B4:B5"/></mergeCells>`, 1)
		}), graphio.Options{}, "source,target\na,b\na,c\nd,\n"},
		"broken sheet": {withSheet(plain, func(s string) string {
			return s[:strings.LastIndex(s, "<row")]
		}), graphio.Options{}, "is damaged"},
		"too far down": {withSheet(plain, func(s string) string {
			return strings.Replace(s, `<row r="5"`, `<row r="2000000000"`, 1)
		}), graphio.Options{}, "exceeds"},
		"deep": {withSheet(plain, func(string) string {
			return strings.Repeat("<a>", 1000)
		}), graphio.Options{}, "limit"},
	} {
		c.opt.Extensions = []graphio.Extension{Extension()}
		var got strings.Builder
		if g, _, err := graphio.Read(bytes.NewReader(c.file), c.opt); err != nil {
			got.WriteString(err.Error())
		} else {
			graphio.WriteEdgeList(&got, g)
		}
		if !strings.Contains(got.String(), c.want) {
			t.Errorf("%s: got %q, want %q", name, &got, c.want)
		}
	}
}
