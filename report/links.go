package report

import (
	"context"
	"fmt"
	"strconv"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/par"
)

// A question is what one list answers, and how it is tested.
type question struct {
	wording
	columns []column
	rows    func(ctx context.Context, job par.Job, k int) ([]row, error)

	task  eval.Task
	split []eval.Option
	// answer returns a method's first k findings; a node is a link with itself.
	answer func(ctx context.Context, s gravlink.Scorer, k int, job par.Job) ([]gravlink.Link, error)
	ofNode bool
}

// wording is how the page speaks of a list.
type wording struct {
	ID, Title string
	About     string // under the title
	Claim     string // what a row says, after "that"
	Likely    string // what a row with a high probability is
	Planted   string // what a test looks for, in the plural
	Caveat    string // what the test cannot show
	Command   string // gives the whole list
}

func (s *analysis) missingLinks() question {
	q := question{task: eval.Missing, split: []eval.Option{eval.Share(hiddenShare)}, wording: wording{
		ID: "missing", Title: "Missing links", Command: "missing",
		About:   "Pairs that are not linked, though the rest of the network says that they should be.",
		Claim:   "this link is missing",
		Likely:  "missing",
		Planted: "hidden links",
		Caveat:  "Links were hidden at random. Those that your data really lacks may be fewer, or harder to find.",
	}}
	if s.g.Timed() {
		q.task, q.split = eval.Future, nil
		if q.Planted = "later links"; s.Config.Horizon > 0 {
			q.split = []eval.Option{eval.Horizon(s.Config.Horizon)}
		}
		q.Caveat = "The test holds only while the network goes on growing as it did. Newcomers cannot be foreseen."
	}
	if s.forecasts() {
		q.About = "Pairs that are not linked yet, and are the most likely to link " + s.horizon() + "."
		q.Title, q.Claim, q.Likely = "Missing links: a forecast", "this link will form", "to form"
	}
	return s.aboutLinks(q, gravlink.TopMissing)
}

func (s *analysis) forecasts() bool { return s.g.Timed() && (s.model == nil || s.model.Forecasts()) }

func (s *analysis) doubtfulLinks() question {
	q := s.aboutLinks(question{task: eval.Spurious, split: []eval.Option{eval.Share(plantedShare)}, wording: wording{
		ID: "doubtful", Title: "Doubtful links", Command: "spurious",
		About: "Links that the rest of the network supports least. A true link can be unusual too, " +
			"so check before you remove one.",
		Claim:   "this link is false",
		Likely:  "false",
		Planted: "false links",
		Caveat: "The false links joined random pairs, the easiest kind to catch. " +
			"Mistakes between nodes that are close are much harder.",
	}}, gravlink.TopSpurious)
	// A hundred rows could call half of a small network doubtful.
	if most, rows := max(s.g.NumLinks()/10, 10), q.rows; most < min(s.Rows, s.g.NumLinks()) {
		q.About += " The list ends at the weakest " + number(most) + "."
		q.rows = func(ctx context.Context, job par.Job, k int) ([]row, error) { return rows(ctx, job, min(k, most)) }
	}
	return q
}

type ranking func(context.Context, gravlink.Scorer, int, ...gravlink.Option) ([]gravlink.Link, error)

// aboutLinks completes a question that top answers.
func (s *analysis) aboutLinks(q question, top ranking) question {
	linked, ends := q.task == eval.Spurious, s.endTitles()
	q.columns = []column{{Title: ends[0]}, {Title: ends[1]}}
	if linked && s.g.Weighted() {
		q.columns = append(q.columns, column{"Weight", true})
	} else if !s.g.TwoSided() {
		q.columns = append(q.columns, column{"Shared", true})
	}
	if q.columns = append(q.columns, column{"Score", true}); s.model != nil {
		q.columns[len(q.columns)-1].Title = "Probability"
	}
	q.answer = func(ctx context.Context, scorer gravlink.Scorer, k int, job par.Job) ([]gravlink.Link, error) {
		links, err := top(ctx, scorer, k, gravlink.Workers(job.Workers), gravlink.Progress(job.Progress))
		for i := 0; i < len(links) && linked && s.model != nil; i++ {
			links[i].Score = 1 - links[i].Score // the probability that the finding is right
		}
		return links, err
	}
	q.rows = func(ctx context.Context, job par.Job, k int) ([]row, error) {
		links, err := q.answer(ctx, s.Scorer, k, job)
		rows := make([]row, len(links))
		for i := 0; i < len(links) && err == nil; i++ {
			rows[i], err = s.linkRow(ctx, q, links[i])
		}
		return rows, err
	}
	return q
}

func (s *analysis) linkRow(ctx context.Context, q question, l gravlink.Link) (r row, err error) {
	shared, err := s.g.CommonNeighbours(l.U, l.V)
	if err != nil {
		return r, err
	}
	r.Names = []string{plain(s.g.Name(l.U), maxName), plain(s.g.Name(l.V), maxName)}
	if r.Joint = "and"; s.g.Directed() {
		r.Joint = "→"
	}
	r.Cells = []cell{{Text: r.Names[0]}, {Text: r.Names[1]}}
	if weight, linked := s.g.LinkWeight(l.U, l.V); linked && s.g.Weighted() {
		r.Cells = append(r.Cells, cell{Text: strconv.FormatFloat(weight, 'g', 6, 32), Value: weight})
	} else if !s.g.TwoSided() {
		r.Cells = append(r.Cells, countCell(len(shared)))
	}
	r.Facts, r.Sketch = s.pairFacts(l, shared), s.sketchPair(l.U, l.V)
	if s.model != nil {
		r.setChance(l.Score, q.Claim)
	} else {
		score := strconv.FormatFloat(l.Score, 'g', 4, 64)
		r.Cells = append(r.Cells, cell{Text: score, Value: l.Score})
		r.Lead = fmt.Sprintf("Its score by %s is %s. The higher a score, the more the network supports the link.",
			s.method.Name, score)
	}
	err = s.addReasons(ctx, &r, l, q.Claim)
	return r, err
}

func countCell(n int) cell { return cell{Text: number(n), Value: float64(n)} }

func (r *row) setChance(chance float64, claim string) {
	r.chance, r.Lead = chance, fmt.Sprintf("The probability that %s is %s.", claim, percent(chance))
	r.Cells = append(r.Cells, cell{Text: percent(chance), Value: chance, Bar: fmt.Sprintf("%.0f%%", 100*chance)})
}
