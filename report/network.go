package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
)

// A network is what the page says of the network itself.
type network struct {
	Size                    string
	Shape, Reading, Scoring []fact
	Notices                 []string // of the reader
	summary                 gravlink.Summary
}

type fact struct{ Name, Value string }

// facts pairs names with values, and leaves out those with no value.
func facts(pairs ...string) (list []fact) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			list = append(list, fact{pairs[i], pairs[i+1]})
		}
	}
	return list
}

func (s *analysis) title() string {
	if s.Title == "" && s.Source != nil && s.Source.File != "" {
		return plain(filepath.Base(s.Source.File), maxName)
	}
	return plain(cmp.Or(s.Title, "Network report"), maxName)
}

func (s *analysis) describe(ctx context.Context) (n network, err error) {
	g := s.g
	if n.summary, err = gravlink.Summarize(ctx, g, gravlink.Workers(s.job.Workers)); err != nil {
		return n, err
	}
	n.Size = count(g.NumNodes(), "node") + " and " + count(g.NumLinks(), "link")
	kind, triangles := "Undirected", ""
	if g.TwoSided() {
		first, second := (*csr.Network)(g).Flat().Sides()
		ends := s.endTitles()
		kind = fmt.Sprintf("Two sides: %s (%s) and %s (%s)",
			inline(ends[0]), number(len(first)), inline(ends[1]), number(len(second)))
	} else {
		triangles = fmt.Sprintf("%s; on average, %s of the pairs of a node’s neighbours are linked",
			number(n.summary.Triangles), percent(n.summary.Clustering))
	}
	if g.Directed() {
		kind = "Directed"
	}
	if g.Weighted() {
		kind += ", with weights"
	}
	pieces := "One, in which every node can be reached"
	if n.summary.Components != 1 {
		pieces = fmt.Sprintf("%s; the largest has %s",
			number(n.summary.Components), count(n.summary.LargestComponent, "node"))
	}
	n.Shape = facts("Size", n.Size, "Kind", kind, "Times", s.period(), "Pieces", pieces,
		"Neighbours", fmt.Sprintf("From %s to %s for a node; the median is %s",
			number(n.summary.MinDegree), number(n.summary.MaxDegree), decimal(n.summary.MedianDegree)),
		"Density", percent(n.summary.Density)+" of the possible pairs are linked", "Triangles", triangles)
	n.Scoring = s.scoring()
	if s.Source != nil {
		n.Reading, n.Notices = reading(*s.Source)
	}
	return n, nil
}

// endTitles names the two ends of a pair: two sides go by their columns, if those have names.
func (s *analysis) endTitles() [2]string {
	switch {
	case s.g.TwoSided() && s.Source != nil && s.Source.Header:
		return [2]string{plain(s.Source.Columns[0], 30), plain(s.Source.Columns[1], 30)}
	case s.g.TwoSided():
		return [2]string{"First side", "Second side"}
	case s.g.Directed():
		return [2]string{"From", "To"}
	}
	return [2]string{"Node", "Other\u00a0node"}
}

func (s *analysis) period() string {
	events := (*csr.Network)(s.g).Flat().Events()
	if len(events) == 0 {
		return ""
	}
	first, last, size := events[0].Time, events[len(events)-1].Time, count(len(events), "event")
	date := func(t float64) string { return time.Unix(int64(t), 0).UTC().Format("2 January 2006") }
	switch dates := fmt.Sprintf("%s, from %s to %s", size, date(first), date(last)); {
	case s.Source != nil && s.Source.Dates:
		return dates
	case csr.LooksLikeUnixTime(events, 1):
		return dates + " if the times are Unix seconds"
	}
	return fmt.Sprintf("%s, from %.15g to %.15g", size, first, last)
}

// horizon says how far a forecast looks.
func (s *analysis) horizon() string {
	const day = 24 * 60 * 60
	switch span := s.Config.Horizon; {
	case span == 0:
		return "before the log has grown by a quarter"
	case s.Source == nil || !s.Source.Dates:
		return "within " + strconv.FormatFloat(span, 'f', -1, 64) + " units of time from the log’s end"
	case math.Mod(span, day) == 0:
		return "within " + count(int(span/day), "day") + " of the log’s end"
	default:
		return fmt.Sprintf("within %.4g hours of the log’s end", span/3600)
	}
}

func (s *analysis) scoring() []fact {
	var params []string
	for i, value := range s.method.Values(s.Config) {
		params = append(params, fmt.Sprint(s.method.Params()[i].Name, " = ", value))
	}
	assumed := ""
	if s.model != nil {
		assumed = percent(s.Config.FalseShare) + " of the links are false"
		if !s.forecasts() {
			assumed += ", and " + percent(s.Config.MissingShare) + " of the true links are missing"
		}
		assumed += ". A network does not reveal this: if it is cleaner, the probabilities are too high"
	}
	return facts("Method", s.method.Name+": "+s.method.Description, "Parameters", strings.Join(params, ", "),
		"Assumed", assumed, "Seed", strconv.FormatUint(s.Config.Seed, 10))
}

// reading describes a file without its folder, which is no business of whoever gets the page.
func reading(r graphio.Report) (list []fact, notices []string) {
	const most = 12
	path := r.File
	if path != "" {
		r.File = filepath.Base(path)
	}
	for _, notice := range r.Notices[:min(len(r.Notices), most)] {
		notices = append(notices, plain(strings.ReplaceAll(notice, path, r.File), maxSentence))
	}
	if len(r.Notices) > most {
		notices = append(notices, fmt.Sprintf("and %d more", len(r.Notices)-most))
	}
	if r.Format == "" && r.Roles == nil { // not from a reader
		return nil, notices
	}
	skipped := ""
	if r.SkippedRows > 0 {
		skipped = count(r.SkippedRows, "row")
	}
	return facts("File", plain(r.File, maxName), "Read as", plain(r.ReadAs(), maxSentence),
		"Left out", plain(r.LeftOut(), maxSentence), "Skipped", skipped), notices
}
