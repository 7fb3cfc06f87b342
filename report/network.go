package report

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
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
		first, second := s.net.Sides()
		ends := s.endTitles()
		kind = fmt.Sprintf("Two sides: %s (%s) and %s (%s)",
			inline(ends[0]), number(len(first)), inline(ends[1]), number(len(second)))
	} else {
		triangles = fmt.Sprintf("%s; on average, %s of the pairs of a node’s neighbours are linked",
			number(n.summary.Triangles), diag.Percent(n.summary.Clustering))
	}
	if g.Typed() {
		kind = "Facts of " + count(len(g.Relations()), "relation")
		n.Size = count(g.NumNodes(), "node") + " and " + count(g.NumFacts(), "fact")
	} else if g.Directed() {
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
	n.Shape = facts("Size", n.Size, "Kind", kind, "Times", s.period(), "Known", s.known(), "Pieces", pieces,
		"Neighbours", fmt.Sprintf("From %s to %s for a node; the median is %s",
			number(n.summary.MinDegree), number(n.summary.MaxDegree), decimal(n.summary.MedianDegree)),
		"Density", diag.Percent(n.summary.Density)+" of the possible pairs are linked", "Triangles", triangles)
	n.Scoring = s.scoring()
	if s.Source != nil {
		n.Reading, n.Notices = reading(*s.Source)
	}
	return n, nil
}

// known describes the labels and the known non-links.
func (s *analysis) known() string {
	var parts []string
	if labels := s.g.Labels(); len(labels) > 0 {
		all := len(labels)
		refuted := len(slices.DeleteFunc(labels, func(l gravlink.Label) bool { return l.Confirmed }))
		parts = append(parts, fmt.Sprintf("%s: %s confirmed and %s refuted",
			count(all, "label"), number(all-refuted), number(refuted)))
	}
	if pairs := s.g.NumNonLinks(); pairs > 0 {
		parts = append(parts, count(pairs, "pair")+" known not to be linked")
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, "; ") + ". No list has these"
}

func (s *analysis) scoring() []fact {
	var params []string
	for i, value := range s.method.Values(s.Config) {
		params = append(params, fmt.Sprint(s.method.Params()[i].Name, " = ", value))
	}
	assumed := ""
	if s.model != nil {
		assumed = diag.Percent(s.Config.FalseShare) + " of the " + s.noun() + "s are false"
		if !s.forecasts() {
			assumed += ", and " + diag.Percent(s.Config.MissingShare) + " of the true ones are missing"
		}
		assumed += ". A network does not reveal this: if it is cleaner, the probabilities are too high"
		if s.net.Verdicts() != nil {
			assumed += ". Labels with both verdicts take the place of these shares"
		}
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
