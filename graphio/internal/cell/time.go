package cell

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Clock turns the cells of one column into times: a number as it is, and a date in Unix seconds.
type Clock struct {
	Compact bool           // numbers such as 20240131 are dates
	Serial  bool           // numbers are a spreadsheet's days
	Zone    *time.Location // of dates that have none; nil for UTC
	Order   string         // "dmy", "mdy" or "ymd", if the user said

	Dates  bool     // some time was a date
	Orders []string // those that fit every date so far; nil before the first that needs one

	numbers bool
	layout  string // that fitted last
}

var (
	// ErrOrder is for a date such as 01/02/2024, until another settles the order.
	ErrOrder = errors.New("the day and month could be either way round")
	// ErrCentury is for a year such as 68, unless the Clock has an Order.
	ErrCentury = errors.New("its year of two digits could be in either century")

	errNoDate = errors.New("it is neither a number nor a date such as 2024-01-31 or 2024-01-31T09:30:00Z")
	zoneName  = regexp.MustCompile(`:\d\d(?:\.\d+)?(?: [AP]M)? ([A-Z]{3,5}|\w+/\w+)\b`)
	shortDate = regexp.MustCompile(`^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)($|[ ,T].*)`)
)

// Parse returns the time in a cell.
func (k *Clock) Parse(c *Cell) (x float64, err error) {
	x, isNumber, isDate := c.Float(), c.IsNumber(), c.kind == Time
	if c.IsText() && !isISO(c.text) {
		x, isNumber = ParseNumber(c.text)
	}
	switch {
	case isDate:
	case isNumber && k.Serial:
		x, isDate = math.Round(SerialToUnix(x)), true
	case !isNumber || k.Compact || math.IsInf(x, 0):
		var date time.Time
		if date, err = k.parseDate(c.String()); err != nil {
			return 0, err
		}
		x, isDate = float64(date.Unix())+float64(date.Nanosecond())/1e9, true
	}
	k.Dates, k.numbers = k.Dates || isDate, k.numbers || !isDate
	if k.Dates && k.numbers {
		return 0, errors.New("the column mixes numbers and dates")
	}
	return x, nil
}

// SerialToUnix converts a spreadsheet's days since 1900 to Unix seconds.
func SerialToUnix(days float64) float64 { return (days - 25569) * 86400 }

func isISO(text string) bool { return len(text) >= 10 && text[4] == '-' && text[7] == '-' }

func (k *Clock) parseDate(text string) (date time.Time, err error) {
	if date, ok := parseISO(text); ok && k.Zone == nil {
		return date, nil
	}
	if k.Compact {
		text = strings.TrimSuffix(text, ".0")
	}
	if !strings.ContainsAny(text, "bcdefghijklnoqrsuvwxy") { // am and pm, but no month's name
		text = strings.ToUpper(text)
	}
	if at := strings.Index(text, " ("); at > 5 && strings.ContainsAny(text[at-5:at-4], "+-") {
		text = text[:at] // mail and JavaScript name the zone after its offset
	}
	text = strings.ReplaceAll(text, "\u202f", " ")
	if parts := shortDate.FindStringSubmatch(text); parts != nil {
		return k.parseShort(parts[1:4], parts[4])
	}
	return k.parseLong(text)
}

// parseISO completes a date to RFC 3339, for which package time has a quick parser.
func parseISO(text string) (date time.Time, ok bool) {
	const midnight = "2006-01-02T00:00:00Z"
	if !isISO(text) || len(text) > 10 && (len(text) < 19 || text[10] != ' ' && text[10] != 'T') {
		return date, false
	}
	full := append(make([]byte, 0, 48), text...)
	if len(text) < 19 || !strings.ContainsAny(text[19:], "Z+-") {
		full = append(full, midnight[min(len(text), 19):]...)
	}
	full[10] = 'T'
	return date, date.UnmarshalText(full) == nil
}

// parseShort reads three numbers in each order that is still possible, and rules out those that make no date.
func (k *Clock) parseShort(numbers []string, clock string) (date time.Time, err error) {
	orders := k.Orders
	if k.Order != "" {
		orders = []string{k.Order}
	} else if orders == nil {
		orders = []string{"dmy", "mdy", "ymd"}
	}
	var fitting []string
	fault, agree := errNoDate, true
	for _, order := range orders {
		part := func(letter byte) string { return numbers[strings.IndexByte(order, letter)] }
		year := part('y')
		if len(year) == 2 {
			year = "20" + year // a leap year if the other century's is
		}
		parsed, err := k.parseLong(year + "-" + part('m') + "-" + part('d') + clock)
		if err == nil {
			agree = agree && (fitting == nil || parsed.Equal(date))
			date, fitting = parsed, append(fitting, order)
		} else if err != errNoDate {
			fault = err
		}
	}
	if fitting == nil && len(orders) < 3 && fault == errNoDate {
		return date, fmt.Errorf("it is no date in the order of the others, %s", strings.Join(orders, " or "))
	} else if fitting == nil {
		return date, fault
	}
	if k.Orders = fitting; !agree {
		return date, ErrOrder
	} else if len(numbers[2]) == 2 {
		return k.inCentury(date)
	}
	return date, nil
}

// inCentury places a year of two digits between 1940 and 2039.
func (k *Clock) inCentury(date time.Time) (time.Time, error) {
	if year := date.Year() % 100; year >= 40 && year < 70 && k.Order == "" {
		return date, ErrCentury
	} else if date.Year() >= 2040 {
		return date.AddDate(-100, 0, 0), nil
	}
	return date, nil
}

// The layouts of package time, with bars between them.
const (
	dates = "2006-1-2|2006/1/2|2006.1.2|20060102|2006-01|2 Jan 2006|2-Jan-2006|2-Jan-06|2 January 2006|Jan 2, 2006|" +
		"January 2, 2006|Jan 2 2006|Mon, 2 Jan 2006|Mon Jan 2 2006|Mon Jan 2 15:04:05 2006|" +
		"Mon Jan 2 15:04:05 -0700 2006|2/Jan/2006:15:04:05 -0700"
	clocks = "T15:04:05|T15:04|T150405| 15:04:05| 15:04| 3:04:05 PM| 3:04 PM| 3:04PM|" +
		", 15:04:05|, 15:04|, 3:04:05 PM|, 3:04 PM"
	zones = "|Z07:00|Z0700|Z07| Z07:00| Z0700| GMTZ0700"
)

// parseLong reads a date whose order is plain, with any clock and offset.
func (k *Clock) parseLong(text string) (time.Time, error) {
	zone := cmp.Or(k.Zone, time.UTC)
	if strings.HasSuffix(text, " UTC") || strings.HasSuffix(text, " GMT") {
		text, zone = text[:len(text)-4], time.UTC
	}
	date, err := time.ParseInLocation(k.layout, text, zone)
	if err != nil || k.layout == "" {
		layout := findLayout(text)
		if name := zoneName.FindStringSubmatch(text); layout == "" && name != nil {
			return date, fmt.Errorf("it names its zone, %s; write an offset such as -05:00 in its place", name[1])
		} else if layout == "" {
			return date, errNoDate
		}
		k.layout = layout
		date, _ = time.ParseInLocation(layout, text, zone)
	}
	if strings.HasPrefix(k.layout, "2-Jan-06") {
		return k.inCentury(date)
	}
	return date, nil
}

func findLayout(text string) string {
	for date := range strings.SplitSeq(dates, "|") {
		_, err := time.Parse(date, text)
		if err == nil {
			return date
		} else if e, _ := err.(*time.ParseError); e == nil || !strings.HasPrefix(e.Message, ": extra text") {
			continue
		}
		for clock := range strings.SplitSeq(clocks, "|") {
			for zone := range strings.SplitSeq(zones, "|") {
				if _, err := time.Parse(date+clock+zone, text); err == nil {
					return date + clock + zone
				}
			}
		}
	}
	return ""
}

// IsDate reports whether text is a date, in any order and zone.
func IsDate(text string) bool {
	if len(text) < 6 || len(text) > 80 || IsNumber(text) ||
		!strings.ContainsAny(text, "0123456789") || !strings.ContainsAny(text, "-/. T") {
		return false
	}
	_, err := new(Clock).parseDate(text)
	return err != errNoDate
}

// IsCompactDate recognises a date such as 20240131.
func IsCompactDate(text string) bool {
	_, err := time.Parse("20060102", strings.TrimSuffix(text, ".0"))
	return err == nil && StartsWith(text, "19", "20")
}

// IsUnixTime recognises the years 1980 to 2100, in seconds or thousandths, millionths or billionths of them.
func IsUnixTime(text string) bool {
	x, _ := ParseDecimal(text)
	return slices.ContainsFunc([]float64{1, 1e3, 1e6, 1e9}, func(unit float64) bool {
		return x >= 3.2e8*unit && x <= 4.1e9*unit
	})
}

// LoadZone returns the zone of an offset such as +09:00, or of a name such as Asia/Tokyo.
func LoadZone(name string) (*time.Location, error) {
	if at, err := time.Parse("Z07:00", strings.TrimLeft(name, "UTCGM")); err == nil {
		_, offset := at.Zone()
		return time.FixedZone(name, offset), nil
	}
	return time.LoadLocation(name)
}
