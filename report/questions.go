package report

import (
	"context"

	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/methods"
)

// A question is what one list answers, and how it is tested.
type question struct {
	wording
	columns []column
	fitted  scorer
	rows    func(ctx context.Context, job par.Job, k int) ([]row, error)

	task       eval.Task
	share      float64 // of the links that a test hides or adds
	contenders []contender
	ofNode     bool
}

func (q question) looksAhead() bool { return q.task == eval.Future || q.task == eval.Next }

// answer returns a method's first k findings.
func (q question) answer(ctx context.Context, job par.Job, s scorer, k int) ([]finding, error) {
	if !q.ofNode {
		return top(ctx, job, s, q.task, k)
	}
	suspects, err := s.(model).Suspects(ctx, k, ensemble.Workers(job.Workers), ensemble.Progress(job.Progress))
	return csr.Map(suspects, func(x ensemble.Suspect) finding {
		return finding{subject{U: x.Node, V: x.Node}, x.Score, x.Score}
	}), err
}

// wording is how the page speaks of a list.
type wording struct {
	ID, Title string // ID is also the name of its download
	About     string // under the title
	When      string // the time that a forecast covers
	Claim     string // what a row says, after "that"
	Likely    string // what a row with a high probability is
	Planted   string // what a test looks for, in the plural
	Caveat    string // what the test cannot show
	command   string // gives the whole list
}

// noun is what the network is made of.
func (s *analysis) noun() string {
	if s.ofFacts {
		return "fact"
	}
	return "link"
}

const steadyGrowth = "The test holds only while the network goes on growing as it did. Newcomers cannot be foreseen."

func (s *analysis) missingLinks() question {
	link := s.noun()
	q := question{task: eval.Missing, share: hiddenShare, wording: wording{
		ID: "missing", Title: "Missing " + link + "s", command: "missing",
		About:   "Pairs that are not linked, though the rest of the network says that they should be.",
		Claim:   "this " + link + " is missing",
		Likely:  "missing",
		Planted: "hidden " + link + "s",
		Caveat:  "They were hidden at random. Those that your data really lacks may be fewer, or harder to find.",
	}}
	if s.ofFacts {
		q.About = "Facts that are not stated, though the others say that they hold."
	} else if s.g.Timed() {
		q.task, q.Planted, q.Caveat = eval.Future, "later links", steadyGrowth
	}
	if s.forecasts() {
		q.About, q.When = "Pairs that are not linked yet, and are the most likely to link in that time.", s.horizon()
		q.Title, q.Claim, q.Likely = "Missing links: a forecast", "this link will form", "to form"
	}
	return s.aboutPairs(q, s.fitted, s.contenders())
}

func (s *analysis) forecasts() bool {
	m, learns := s.model.(*ensemble.Model)
	return s.g.Timed() && (!learns || m.Forecasts())
}

func (s *analysis) nextEvents(forecast *ensemble.Next) question {
	return s.aboutPairs(question{task: eval.Next, wording: wording{
		ID: "next", Title: "Next events", command: "next", When: s.horizon(),
		About:   "Pairs that are the most likely to have an event in that time, whether they have had one or not.",
		Claim:   "they will have an event",
		Likely:  "to happen",
		Planted: "later events",
		Caveat:  steadyGrowth,
	}}, forecast, csr.Map(methods.ForNext(), newContender))
}

func (s *analysis) doubtfulLinks() question {
	link := s.noun()
	q := s.aboutPairs(question{task: eval.Spurious, share: plantedShare, wording: wording{
		ID: "doubtful", Title: "Doubtful " + link + "s", command: "spurious",
		About: "The " + link + "s that the rest of the network supports least. A true one can be unusual too, " +
			"so check before you remove it.",
		Claim:   "this " + link + " is false",
		Likely:  "false",
		Planted: "false " + link + "s",
		Caveat: "The false links joined random pairs, the easiest kind to catch. " +
			"Mistakes between nodes that are close are much harder.",
	}}, s.fitted, s.contenders())
	links := s.g.NumLinks()
	if s.ofFacts {
		links, q.Caveat = s.g.NumFacts(), "Each false fact was a true one with an end of another of its relation."
	}
	// A hundred rows could call half of a small network doubtful.
	if most, rows := max(links/10, 10), q.rows; most < min(s.Rows, links) {
		q.About += " The list ends at the weakest " + number(most) + "."
		q.rows = func(ctx context.Context, job par.Job, k int) ([]row, error) { return rows(ctx, job, min(k, most)) }
	}
	return q
}
