package graphio

import (
	"errors"
	"math"
	"strings"
	"time"
)

// timeRules turn the cells of one column into times.
type timeRules struct {
	column  string // as an option would name it; empty if the file has no times
	compact bool   // numbers such as 20240131 are dates
	serial  bool   // numbers are a spreadsheet's days

	numbers, dates bool
	layout         string // that fitted last
	order          string // "dmy" or "mdy", once a date has shown it
}

// errEitherOrder is for a date such as 01/02/2024, until another settles the order.
var errEitherOrder = errors.New("the day and month could be either way round")

// parse returns a number as it is, and a date in Unix seconds. A date without a zone is UTC.
func (t *timeRules) parse(text string) (float64, error) {
	x, isNumber := parseNumber(text)
	if isNumber && t.serial {
		const unixDay = 25569
		t.dates, x = true, math.Round((x-unixDay)*86400)
	} else if isNumber && !t.compact {
		t.numbers = true
	} else {
		date, err := t.parseDate(text)
		if err != nil {
			return 0, err
		}
		t.dates, x = true, float64(date.Unix())+float64(date.Nanosecond())/1e9
	}
	if t.numbers && t.dates {
		return 0, errors.New("the column mixes numbers and dates")
	}
	return x, nil
}

func (t *timeRules) parseDate(text string) (time.Time, error) {
	if !strings.ContainsAny(text, "bcdefghijklnoqrsuvwxy") { // am and pm, but no month's name
		text = strings.ToUpper(text)
	}
	if at := strings.Index(text, " ("); at > 5 && strings.ContainsAny(text[at-5:at-4], "+-") { // mail names the zone after its offset
		text = text[:at]
	}
	text = strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(text, " UTC"), " GMT"), "\u202f", " ")
	if date, err := time.Parse(t.layout, text); err == nil && t.layout != "" {
		return date, nil
	}
	if date, layout := parseAny(text, plainDates); layout != "" {
		t.layout = layout
		return date, nil
	}
	dmy, dmyLayout := parseAny(text, "2/1/2006|2.1.2006|2-1-2006|2/1/06|2.1.06|2-1-06")
	mdy, mdyLayout := parseAny(text, "1/2/2006|1.2.2006|1-2-2006|1/2/06|1.2.06|1-2-06")
	switch {
	case dmyLayout == "" && mdyLayout == "":
		return dmy, errors.New("it is neither a number nor a date such as 2024-01-31 or 2024-01-31T09:30:00Z")
	case t.order == "" && dmy.Equal(mdy):
		return dmy, nil
	case t.order == "" && dmyLayout != "" && mdyLayout != "":
		return dmy, errEitherOrder
	case t.order != "mdy" && dmyLayout != "":
		t.order, t.layout = "dmy", dmyLayout
		return dmy, nil
	case t.order != "dmy" && mdyLayout != "":
		t.order, t.layout = "mdy", mdyLayout
		return mdy, nil
	}
	return dmy, errors.New("its day and month are not in the order of the other dates, " + t.order)
}

// The layouts of package time, with bars between them.
const (
	plainDates = "2006-1-2|2006/1/2|2006.1.2|20060102|2006-01|2 Jan 2006|2-Jan-2006|2-Jan-06|2 January 2006|Jan 2, 2006|January 2, 2006|Jan 2 2006|Mon, 2 Jan 2006|" +
		"Mon Jan 2 15:04:05 2006|Mon Jan 2 15:04:05 -0700 2006|2/Jan/2006:15:04:05 -0700"
	clocks = "T15:04:05|T15:04|T150405| 15:04:05| 15:04| 3:04:05 PM| 3:04 PM| 3:04PM|, 15:04:05|, 15:04|, 3:04:05 PM|, 3:04 PM"
	zones  = "|Z07:00|Z0700|Z07| Z07:00| Z0700"
)

// parseAny returns the first layout that fits: one of dates, with any clock and zone.
func parseAny(text, dates string) (time.Time, string) {
	for date := range strings.SplitSeq(dates, "|") {
		parsed, err := time.Parse(date, text)
		if err == nil {
			return parsed, date
		} else if fault := (*time.ParseError)(nil); !errors.As(err, &fault) || !strings.HasPrefix(fault.Message, ": extra text") {
			continue
		}
		for clock := range strings.SplitSeq(clocks, "|") {
			for zone := range strings.SplitSeq(zones, "|") {
				if parsed, err := time.Parse(date+clock+zone, text); err == nil {
					return parsed, date + clock + zone
				}
			}
		}
	}
	return time.Time{}, ""
}

func isDate(cell string) bool {
	if len(cell) < 6 || len(cell) > 40 || isNumber(cell) || !strings.ContainsAny(cell, "0123456789") || !strings.ContainsAny(cell, "-/. T") {
		return false
	}
	_, err := new(timeRules).parseDate(cell)
	return err == nil || err == errEitherOrder
}

func isCompactDate(cell string) bool {
	_, err := time.Parse("20060102", cell)
	return err == nil && startsWithAny(cell, "19", "20")
}

func isYear(cell string) bool {
	return len(cell) == 4 && isDigits(cell) && cell >= "1500" && cell < "2100"
}

// isSerialDate recognises the years 1954 to 2064 as a spreadsheet counts days.
func isSerialDate(cell string) bool {
	x, _ := parseNumber(cell)
	return x > 20000 && x < 60000
}

// isUnixTime recognises the years 1980 to 2100, in seconds or thousandths, millionths or billionths of them.
func isUnixTime(cell string) bool {
	x, _ := parseDecimal(cell)
	for range 4 {
		if x >= 3.2e8 && x <= 4.1e9 {
			return true
		}
		x /= 1000
	}
	return false
}
