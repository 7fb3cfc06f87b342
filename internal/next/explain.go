package next

import (
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
)

// Reasons returns one for each family, the pair's own events first. It reads the whole log.
func (f Forecast) Reasons(p csr.Pair, name evidence.Namer) []evidence.Statement {
	u, v := name(p.U), name(p.V)
	flat := f.net.Flat()
	q, _ := flat.Ends(f.net.ID(p.U), f.net.ID(p.V)) // as it has them
	c := newCalendar(flat)
	var own, back, source, target record
	for _, e := range flat.Events() {
		ends := []csr.Pair{e.Pair(), {U: e.V, V: e.U}}[:2-csr.One(f.ordered())]
		for _, x := range ends {
			own.add(x == q, e.Time, c)
			back.add(x.U == q.V && x.V == q.U, e.Time, c)
			source.add(x.U == q.U, e.Time, c)
			target.add(x.V == q.V, e.Time, c)
		}
	}
	sent, received := "had", "had"
	if f.net.Directed() {
		sent, received = "sent", "received"
	}
	d := f.newDescriber()
	row, effects := d.appendRow(nil, p.U, p.V), make([]float64, d.starts[families])
	if f.Partner != nil {
		effects = f.Partner.Effects(row, f.example(p.U, p.V))
		if intercepts := f.Partner.Averaged.Intercepts; own.events > 0 {
			effects[d.starts[ofPair]] += intercepts[1] - intercepts[0]
		}
	}
	if f.Active != nil {
		floats.Add(effects[:d.starts[ofTarget]], f.Active.Effects(row[:d.starts[ofTarget]], learn.Example{}))
	}
	var list []evidence.Statement
	say := func(family int, name, text string, values map[string]float64) {
		if part := effects[d.starts[family]:d.starts[family+1]]; len(part) > 0 {
			list = append(list, evidence.Statement{
				Family: name, Text: text, Nodes: []int32{p.U, p.V}, Values: values,
				Effect: floats.Sum(part),
			})
		}
	}
	say(ofPair, "own events", "together they "+own.describe("had", c), own.values(c))
	say(ofSource, "first end's activity", u+" "+source.describe(sent, c), source.values(c))
	say(ofTarget, "second end's activity", v+" "+target.describe(received, c), target.values(c))
	say(ofReplies, "replies", "to "+u+", "+v+" "+back.describe("sent", c), back.values(c))
	paths := int(row[d.starts[ofPaths]])
	say(ofPaths, "recent paths", "their latest partners join them by "+diag.Count(paths, "short path"),
		map[string]float64{"count": float64(paths)})
	say(ofTable, "table", "the node table says how like each other, and each other's latest partners, they are", nil)
	return list
}

// A calendar divides the end of a log into periods.
type calendar struct {
	end, period float64
	perSecond   float64 // 0 unless the times look like Unix times
}

const periods = 12

type unit struct {
	name    string
	seconds float64
}

var units = [...]unit{{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86400}, {"week", 7 * 86400},
	{"month", 30.436875 * 86400}, {"year", 365.2425 * 86400}}

// unitOf returns the longest that is at most so many seconds, or else the shortest.
func unitOf(seconds float64) unit {
	at := 0
	for at+1 < len(units) && units[at+1].seconds <= seconds {
		at++
	}
	return units[at]
}

func newCalendar(net *csr.Network) (c calendar) {
	if events := net.RegularEvents(); len(events) > 0 {
		c.perSecond, _ = csr.UnixUnit(events)
		c.end = events[len(events)-1].Time
		c.period = (c.end - events[0].Time) / 2 / periods
	}
	if c.perSecond > 0 {
		c.period = unitOf(c.period/c.perSecond).seconds * c.perSecond
	}
	return c
}

// A record sums up some events for a sentence.
type record struct {
	events int
	last   float64
	active uint // a bit for each of the last periods
}

func (r *record) add(counts bool, time float64, c calendar) {
	if counts {
		r.events, r.last = r.events+1, time
		if back := max(c.end-time, 0) / c.period; back < periods {
			r.active |= 1 << int(back)
		}
	}
}

func (r *record) describe(verb string, c calendar) string {
	if r.events == 0 {
		return verb + " no event yet"
	}
	idle, name := max(c.end-r.last, 0), fmt.Sprintf("spans of %.3g", c.period)
	ago := fmt.Sprintf("%.3g", idle)
	if c.perSecond > 0 {
		u := unitOf(idle / c.perSecond / 2)
		name = unitOf(c.period/c.perSecond).name + "s"
		ago = diag.Count(int(math.Round(idle/c.perSecond/u.seconds)), u.name)
	}
	if ago += " before the log ends"; idle == 0 {
		ago = "as the log ends"
	}
	return fmt.Sprintf("%s %s, in %d of the last %d %s; the latest came %s",
		verb, diag.Count(r.events, "event"), bits.OnesCount(r.active), periods, name, ago)
}

func (r *record) values(c calendar) map[string]float64 {
	values := map[string]float64{"events": float64(r.events), "active periods": float64(bits.OnesCount(r.active))}
	if r.events > 0 {
		values["since the last"] = max(c.end-r.last, 0)
	}
	return values
}
